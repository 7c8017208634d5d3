"""Decides whether a request needs a person. Call it under the customer's lock, so that no sum is stale."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from assistant import Json
from assistant.gate.rivals import was_turned_down
from assistant.models import Autonomy, Permission, Request, ReviewReason, Rules
from assistant.tools import Terms, Tool, find_tool
from assistant.tools.kinds import kind_of
from orders.models import Remedy, Voucher


def review(request: Request, terms: Terms, others: list[Request], rules: Rules) -> Json:
    """The reasons to wait for staff, none if it can run at once, and the figures behind them."""
    reasons, figures = list(terms.doubts), Json()
    if request.amount_cents is not None:
        vouchers = live_vouchers([request], rules.threshold_days)
        amounts = amounts_in_play(request, others, vouchers, rules)
        reason, figures = _check_threshold(amounts, rules)
        reasons += [reason] if reason else []
        reasons += kind_of(request).more_reasons(request, amounts, rules)
    if terms.calculation.get("credit_cents") and request.remedy in ("", Remedy.REFUND):
        reasons.append(ReviewReason.PAID_WITH_CREDIT)
    if was_turned_down(request, others):
        reasons.append(ReviewReason.DECIDED_BEFORE)
    if any(other.is_outcome_unknown and other.tool == request.tool for other in others):
        reasons.append(ReviewReason.EARLIER_UNKNOWN)  # Other words for the same wish are still a retry.
    if (tool := find_tool(request.tool)) is None or is_always_reviewed(tool, rules):
        reasons.append(ReviewReason.ALWAYS_REVIEWED)
    return {"reasons": [str(reason) for reason in reasons], **figures}


def is_always_reviewed(tool: Tool, rules: Rules) -> bool:
    return tool.permission(rules) == Permission.APPROVE or rules.autonomy != Autonomy.NORMAL


def live_vouchers(requests: Sequence[Request], days: int) -> list[Voucher]:
    """All that may count towards any of these requests, in one query."""
    counted = Q(order_id__in={each.order_id for each in requests})
    if days:
        counted |= Q(customer_id__in={each.customer_id for each in requests}, issued_at__gte=_ago(days))
    return list(Voucher.objects.live().filter(counted))


def amounts_in_play(
    request: Request, others: list[Request], vouchers: list[Voucher], rules: Rules
) -> list[tuple[int, str]]:
    """This request and all that waits, is under way or stands, of any kind, so that splitting gains nothing.

    One that has a voucher counts through it, since a voucher can be cancelled or settled in part.
    """
    since = _ago(rules.threshold_days)

    def counts(other: Request | Voucher, granted_at: datetime | None) -> bool:
        if request.order_id and other.order_id == request.order_id:
            return True
        is_recent = granted_at is None or granted_at >= since
        return bool(rules.threshold_days) and other.customer_id == request.customer_id and is_recent

    counted: list[Request | Voucher] = [request, *(each for each in vouchers if counts(each, each.issued_at))]
    for other in others:
        if other.state in Request.PENDING and counts(other, None):
            counted.append(other)
        elif other.state == Request.State.COMPLETED and not other.voucher_id:
            counted += [other] if counts(other, other.decided_at or other.confirmed_at) else []
    return [(each.worth_cents, each.currency) for each in counted if each.amount_cents is not None]


def _ago(days: int) -> datetime:
    return timezone.now() - timedelta(days=days)


def _check_threshold(amounts: list[tuple[int, str]], rules: Rules) -> tuple[ReviewReason | None, Json]:
    currency, *other_currencies = {currency for _cents, currency in amounts}
    if other_currencies or currency not in rules.thresholds:
        return ReviewReason.OTHER_CURRENCY, {}
    total, threshold = sum(cents for cents, _currency in amounts), rules.thresholds[currency]
    reason = ReviewReason.OVER_THRESHOLD if total > threshold else None
    return reason, {"sum_cents": total, "threshold_cents": threshold}
