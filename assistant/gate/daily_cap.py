"""Bounds what one bad day can cost, whichever customers ask and whatever the model does."""

from django.utils import timezone

from assistant.models import AutomaticVouchers, Request, Rules


def fits_daily_cap(request: Request, rules: Rules) -> bool:
    """Count the request if it fits. This is the last lock taken, since all customers share it."""
    if request.amount_cents is None or request.customer.is_trial:
        return True
    today, _ = AutomaticVouchers.objects.select_for_update().get_or_create(day=timezone.localdate())
    today.count += 1
    today.cents[request.currency] = today.cents.get(request.currency, 0) + request.amount_cents
    is_main_currency = request.currency == rules.currency
    if today.count > rules.daily_voucher_count:
        return False
    if is_main_currency and today.cents[request.currency] > rules.daily_voucher_cents:
        return False
    today.save()
    return True
