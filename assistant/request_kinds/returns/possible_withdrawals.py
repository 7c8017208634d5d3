"""A change of mind that the customer neither confirmed nor declined waits for staff, until it is settled."""

from collections import Counter
from collections.abc import Iterator

from assistant.conversations.withdrawals import mark_handled, record_possible_withdrawal
from assistant.gate.origins import is_unasked
from assistant.models import Request, Withdrawal
from assistant.request_kinds.returns.reasons import is_late
from assistant.request_kinds.returns.statements import was_only_sent
from assistant.request_kinds.returns.terms import returnable_units
from assistant.tools import Caller
from assistant.tools.kinds import is_withdrawal
from orders.actors import SYSTEM


def keep_expired(card: Request) -> None:
    if _may_be_a_withdrawal(card):
        record_possible_withdrawal(card)


def keep_replaced(card: Request, successor: Request, caller: Caller) -> None:
    if _may_be_a_withdrawal(card) and not _is_answered_by(successor, card, caller):
        record_possible_withdrawal(card)
        card.withdrawals.filter(is_possible=False).update(request=None)  # One with a receipt waits too.


def close_returned(confirmed: Request) -> None:
    """After a confirmation or an approval. A return for another reason may be of other units of a line."""
    taken = Counter(confirmed.quantities)
    is_held_as_late = confirmed.is_open and is_late(confirmed)
    for withdrawal, units, left in _sharing_a_line(confirmed):
        if is_held_as_late and withdrawal.stated_at < confirmed.asked_at:
            continue  # Whoever decides must know that part of it was asked for earlier.
        if not units & left or (is_withdrawal(confirmed) and units & (left + taken) <= taken):
            mark_handled(withdrawal, actor=SYSTEM)


def close_declined(card: Request) -> None:
    """The customer has dropped this card, and with it what they had left open on the same units."""
    if is_withdrawal(card):
        for withdrawal, units, left in _sharing_a_line(card):
            if units & left <= Counter(card.quantities) and not was_only_sent(card):
                mark_handled(withdrawal, actor=SYSTEM)


def _may_be_a_withdrawal(card: Request) -> bool:
    if not (is_withdrawal(card) and card.order and card.order.customer_id == card.customer_id):
        return False
    return bool(Counter(card.quantities) & _left(card)) and not (was_only_sent(card) or is_unasked(card))


def _is_answered_by(successor: Request, card: Request, caller: Caller) -> bool:
    """Whether the new card carries on all that the old one said, or the customer has dropped the rest."""
    units, taken = Counter(card.quantities), Counter(successor.quantities)
    has_lost_its_day = is_withdrawal(successor) and is_late(successor) and not is_late(card)
    if caller.has_token or (has_lost_its_day and units & taken):
        return False
    if caller.actor.kind == "staff":
        return is_withdrawal(successor) and units <= taken
    is_reworded = card == caller.corrected if caller.corrected else is_withdrawal(successor)
    return is_reworded or not units & (_left(card) - taken)


def _sharing_a_line(request: Request) -> Iterator[tuple[Withdrawal, Counter[int], Counter[int]]]:
    """Each that waits, with its units and those that are left to return of the order."""
    possible = Withdrawal.objects.filter(order=request.order_id, is_possible=True, handled_at=None)
    for withdrawal in possible.select_related("request"):
        units = Counter(withdrawal.request.quantities if withdrawal.request else {})
        if units.keys() & request.quantities.keys():
            yield withdrawal, units, _left(request)


def _left(request: Request) -> Counter[int]:
    assert request.order
    return Counter(returnable_units(request.order))
