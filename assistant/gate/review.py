"""Decides whether a request needs a person. Call it under the customer's lock, so that no sum is stale."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from assistant import Json
from assistant.gate.photos import lacks_photo
from assistant.models import Autonomy, Permission, Request, ReviewReason, Rules
from assistant.tools import Terms, Tool, find_tool
from orders.models import Remedy, Voucher


def review(request: Request, terms: Terms, rules: Rules) -> Json:
    """The reasons to wait for staff, none if it can run at once, and the figures behind them."""
    waiting_or_turned_down = Request.objects.filter(
        Q(state__in=[Request.State.AWAITING_APPROVAL, Request.State.REFUSED])
        | Q(reduced_from_cents__isnull=False)
        | Q(voucher__state=Voucher.State.CANCELLED),
        customer=request.customer_id,
    )
    others = [each for each in waiting_or_turned_down if each != request]
    reasons, figures = list(terms.doubts), Json()
    if request.amount_cents is not None:
        vouchers = live_vouchers([request], rules.threshold_days)
        amounts = amounts_in_play(request, others, vouchers, rules)
        reason, figures = _check_threshold(amounts, rules)
        reasons += [reason] if reason else []
        if lacks_photo(request, amounts, rules):
            reasons.append(ReviewReason.NO_PHOTO)
    if terms.calculation.get("credit_cents") and request.remedy in ("", Remedy.REFUND):
        reasons.append(ReviewReason.PAID_WITH_CREDIT)
    if any(not other.is_open and overlaps(request, other) for other in others):
        reasons.append(ReviewReason.DECIDED_BEFORE)
    if any(other.is_outcome_unknown and other.tool == request.tool for other in others):
        reasons.append(ReviewReason.EARLIER_UNKNOWN)  # Other words for the same wish are still a retry.
    if (tool := find_tool(request.tool)) is None or is_always_reviewed(tool, rules):
        reasons.append(ReviewReason.ALWAYS_REVIEWED)
    return {"reasons": [reason.value for reason in reasons], **figures}


def is_always_reviewed(tool: Tool, rules: Rules) -> bool:
    return tool.permission(rules) == Permission.APPROVE or rules.autonomy != Autonomy.NORMAL


def overlaps(one: Request, other: Request) -> bool:
    share_a_line = one.order_id == other.order_id and bool(one.quantities.keys() & other.quantities.keys())
    return share_a_line or one.fingerprint == other.fingerprint


def live_vouchers(requests: Sequence[Request], days: int) -> list[Voucher]:
    """All that may count towards any of these requests, in one query."""
    counted = Q(order_id__in={each.order_id for each in requests})
    if days:
        counted |= Q(customer_id__in={each.customer_id for each in requests}, issued_at__gte=_ago(days))
    return list(Voucher.objects.live().filter(counted))


def amounts_in_play(
    request: Request, others: list[Request], vouchers: list[Voucher], rules: Rules
) -> list[tuple[int, str]]:
    """This request, those that wait and the live vouchers, so that splitting a claim gains nothing."""
    since = _ago(rules.threshold_days)

    def counts(other: Request | Voucher) -> bool:
        is_recent = isinstance(other, Request) or other.issued_at >= since
        if rules.threshold_days and other.customer_id == request.customer_id and is_recent:
            return True
        return other.order_id == request.order_id

    waiting = [other for other in others if other.state == Request.State.AWAITING_APPROVAL]
    counted: list[Request | Voucher] = [request, *filter(counts, waiting), *filter(counts, vouchers)]
    return [(each.amount_cents, each.currency) for each in counted if each.amount_cents is not None]


def _ago(days: int) -> datetime:
    return timezone.now() - timedelta(days=days)


def _check_threshold(amounts: list[tuple[int, str]], rules: Rules) -> tuple[ReviewReason | None, Json]:
    currency, *other_currencies = {currency for _cents, currency in amounts}
    if other_currencies or currency not in rules.thresholds:
        return ReviewReason.OTHER_CURRENCY, {}
    total, threshold = sum(cents for cents, _currency in amounts), rules.thresholds[currency]
    reason = ReviewReason.OVER_THRESHOLD if total > threshold else None
    return reason, {"sum_cents": total, "threshold_cents": threshold}
