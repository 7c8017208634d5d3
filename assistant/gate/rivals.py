"""A customer's other requests, and how they bear on this one. Read them under the customer's lock."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from assistant.models import Request
from assistant.tools import Caller, Refusal
from assistant.tools.kinds import kind_of
from orders.models import Order, Voucher

State = Request.State
_IN_THE_WAY = "Another request on this order excludes this one. Tell the customer so, and offer a person."


def others_of(caller: Caller, order: Order | None) -> list[Request]:
    """In one query: those that are open, that staff turned down, or that were done and may still count."""
    relevant = Q(state__in=[*Request.OPEN, State.REFUSED]) | done_without_voucher(caller.rules.threshold_days)
    relevant |= Q(reduced_from_cents__isnull=False) | Q(voucher__state=Voucher.State.CANCELLED)
    relevant &= Q(customer=caller.customer)
    if order:  # What was done to it stands, even if the shop has since given it to another customer.
        relevant |= Q(Q(customer=caller.customer) | Q(voucher=None), order=order, state=State.COMPLETED)
    found = Request.objects.filter(relevant).prefetch_related("voucher")
    return [each for each in found if each != caller.request]


def done_without_voucher(days: int) -> Q:
    since = timezone.now() - timedelta(days=days)
    is_recent = Q(confirmed_at__gte=since) | Q(decided_at__gte=since)
    return Q(is_recent, state=State.COMPLETED, voucher=None, amount_cents__isnull=False)


def overlaps(one: Request, other: Request) -> bool:
    """Whether both ask for the same thing, or are about the same line of an order."""
    share_a_line = one.order_id == other.order_id and bool(one.quantities.keys() & other.quantities.keys())
    return share_a_line or one.fingerprint == other.fingerprint


def conflict(one: Request, other: Request) -> bool:
    if one.order_id is None or one.order_id != other.order_id:
        return False
    return kind_of(one).conflicts_with(one, other) or kind_of(other).conflicts_with(other, one)


def check_unblocked(request: Request, others: list[Request]) -> None:
    """What waits, is under way or stands excludes what conflicts with it. A mere card does not."""
    for other in others:
        if _holds(other) and conflict(request, other):
            name = kind_of(other).public_name(other)
            raise Refusal("conflicting_request", _IN_THE_WAY, other={"kind": name, "state": other.state})


def was_turned_down(request: Request, others: list[Request]) -> bool:
    """Whether staff have refused, reduced or cancelled the same wish, in these words or in others."""
    return any(
        overlaps(request, other) or (other.tool == request.tool and conflict(request, other))
        for other in others
        if other.state == State.REFUSED
        or other.reduced_from_cents
        or (other.voucher and other.voucher.state == Voucher.State.CANCELLED)
    )


def _holds(request: Request) -> bool:
    if request.voucher:
        return request.voucher.state not in Voucher.VOID
    return request.state in (State.AWAITING_APPROVAL, State.UNDER_WAY, State.COMPLETED)
