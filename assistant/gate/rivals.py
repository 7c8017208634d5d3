"""A customer's other requests, and how they bear on this one. Read them under the customer's lock."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from assistant.models import Request
from assistant.tools import Caller, Refusal
from assistant.tools.kinds import kind_of
from orders import sql
from orders.models import Order, Voucher

State = Request.State
_IN_THE_WAY = "Another request on this order excludes this one. Tell the customer so, and offer a person."
_OTHERS = f"""LEFT JOIN orders_voucher ON orders_voucher.id = voucher_id
    WHERE assistant_request.customer_id = %s AND (
        assistant_request.state IN {tuple(map(str, [*Request.OPEN, State.REFUSED]))}
        OR reduced_from_cents IS NOT NULL
        OR orders_voucher.state = '{Voucher.State.CANCELLED}'
        OR assistant_request.state = '{State.COMPLETED}' AND (
            assistant_request.order_id = %s
            OR voucher_id IS NULL AND assistant_request.amount_cents IS NOT NULL
                AND (confirmed_at >= %s OR decided_at >= %s)))
    -- What was done to the order stands, even if the shop has since given it to another customer.
    OR assistant_request.order_id = %s AND assistant_request.state = '{State.COMPLETED}'
        AND voucher_id IS NULL"""


def others_of(caller: Caller, order: Order | None) -> list[Request]:
    """In one query: those that are open, that staff turned down, or that were done and may still count."""
    since = timezone.now() - timedelta(days=caller.rules.threshold_days)
    order_id = order.pk if order else None
    values = (caller.customer.pk, order_id, since, since, order_id)
    found = sql.select_joined([Request, Voucher], _OTHERS, *values)
    for request, voucher in found:
        request.voucher = voucher
    return [request for request, _voucher in found if request != caller.request]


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
        return request.voucher.state not in (Voucher.State.CANCELLED, Voucher.State.EXPIRED)
    return request.state in (State.AWAITING_APPROVAL, State.UNDER_WAY, State.COMPLETED)
