"""Bounds what one bad day can cost, whichever customers ask and whatever the model does."""

from django.utils import timezone

from assistant.models import AutomaticVouchers, Request, Rules


def fits_daily_cap(request: Request, rules: Rules) -> bool:
    """Count the request if it fits. This is the last lock taken, since all customers share it."""
    if not _is_counted(request):
        return True
    today, _ = AutomaticVouchers.objects.select_for_update().get_or_create(day=timezone.localdate())
    if fits := _add(request, today, rules):
        today.save()
    return fits


def would_fit_daily_cap(request: Request, rules: Rules) -> bool:
    """A forecast, which counts and locks nothing."""
    today = AutomaticVouchers.objects.filter(day=timezone.localdate()).first() or AutomaticVouchers()
    return not _is_counted(request) or _add(request, today, rules)


def _is_counted(request: Request) -> bool:
    return request.amount_cents is not None and not request.customer.is_trial


def _add(request: Request, today: AutomaticVouchers, rules: Rules) -> bool:
    """Whether the day is then within the cap. It is not saved."""
    today.count += 1
    today.cents[request.currency] = today.cents.get(request.currency, 0) + (request.amount_cents or 0)
    is_too_much = (
        request.currency == rules.currency and today.cents[rules.currency] > rules.daily_voucher_cents
    )
    return today.count <= rules.daily_voucher_count and not is_too_much
