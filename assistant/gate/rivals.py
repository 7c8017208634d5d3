"""A customer's other requests, and how they bear on this one. Read them under the customer's lock."""

from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.models import Event, Request
from assistant.tools import Caller, Refusal
from assistant.tools.kinds import kind_of
from orders.actions.changes import Change, changed
from orders.actions.settlements import VoucherConflict
from orders.models import Order, Voucher

State = Request.State
_IN_THE_WAY = "Another request on this order excludes this one. Tell the customer so, and offer a person."


def others_of(caller: Caller, order: Order | None) -> list[Request]:
    """In one query: those that are open, that staff turned down, or that were done and may still count."""
    relevant = Q(state__in=[*Request.OPEN, State.REFUSED]) | done_without_voucher(caller.rules.threshold_days)
    relevant |= Q(reduced_from_cents__isnull=False) | Q(voucher__state=Voucher.State.CANCELLED)
    relevant &= Q(customer=caller.customer)
    if order:  # What waits or was done there stands, even if the shop has since given it to someone else.
        relevant |= Q(order=order, state__in=[*Request.PENDING, State.COMPLETED])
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


def gives_way(earlier: Request, request: Request) -> bool:
    """Only while nothing can have been sent for it, and to a later wish of the same customer."""
    if not earlier.awaits_staff or earlier.is_outcome_unknown or earlier.customer_id != request.customer_id:
        return False
    is_earlier = (
        not (request.confirmed_at and earlier.confirmed_at) or earlier.confirmed_at <= request.confirmed_at
    )
    return is_earlier and kind_of(request).supersedes(request, earlier)


def blocker_of(request: Request, others: list[Request]) -> Request | None:
    """What waits, is under way or stands excludes what conflicts with it. A mere card does not."""
    rivals = (each for each in others if each.stands and conflict(request, each))
    return next((each for each in rivals if not gives_way(each, request)), None)


def check_unblocked(request: Request, others: list[Request]) -> None:
    if other := blocker_of(request, others):
        told = {"kind": kind_of(other).public_name(other), "state": other.state}
        is_theirs = other.customer_id == request.customer_id
        raise Refusal("conflicting_request", _IN_THE_WAY, **({"other": told} if is_theirs else {}))


def was_turned_down(request: Request, others: list[Request]) -> bool:
    """Whether staff have refused, reduced or cancelled the same wish, in these words or in others."""

    def is_same_wish(other: Request) -> bool:
        if other.tool == request.tool:
            return overlaps(request, other) or conflict(request, other)
        return overlaps(request, other) and not other.is_whole_order  # Too late to cancel is time to return.

    return any(
        is_same_wish(other)
        for other in others
        if other.customer_id == request.customer_id
        and (
            other.state == State.REFUSED
            or other.reduced_from_cents
            or (other.voucher and other.voucher.state == Voucher.State.CANCELLED)
        )
    )


@receiver(changed)
def _check_reinstated(change: Change, **_kwargs: Any) -> None:
    """While a voucher was void, another request may have taken its place. Raising undoes the change."""
    if change.event != Event.VOUCHER_REINSTATED:
        return
    requests = list(change.order.requests.prefetch_related("voucher"))
    for revived in (each for each in requests if each.voucher_id == change.data["voucher"]):
        others = [each for each in requests if each != revived]
        is_being_cancelled = any(each.is_whole_order and each.stands for each in others)
        if is_being_cancelled or blocker_of(revived, others):
            raise VoucherConflict(_("Another request on this order excludes this one, so nothing was done."))
