"""Cancelling a voucher does not cancel the customer's withdrawal, so that is work for staff again."""

from typing import Any

from django.dispatch import receiver

from assistant.conversations.withdrawals import close_statements, mark_handled, reopen
from assistant.models import Event, Request, Withdrawal
from assistant.request_kinds.returns.terms import returnable_units
from assistant.tools.kinds import is_withdrawal
from orders.actions.changes import Change, changed
from orders.actors import SYSTEM
from orders.balances import balance_of
from orders.models import Order
from orders.rules.pricing import ImpossibleReturn, price_return


@receiver(changed)
def follow_voucher(change: Change, **_: Any) -> None:
    if change.event not in (Event.VOUCHER_CANCELLED, Event.VOUCHER_REINSTATED):
        return
    request, order = Request.objects.filter(voucher=change.data["voucher"]).first(), change.order
    if not (request and is_withdrawal(request)):
        return
    if change.event == Event.VOUCHER_REINSTATED:
        if not returnable_units(order):
            close_statements(order)
        return
    is_owed = _is_still_owed(request, order)
    for withdrawal in (each for each in Withdrawal.about(order) if not each.is_possible):
        is_its_own = withdrawal.request_id == request.pk
        was_closed_by_code = not (withdrawal.request_id or withdrawal.handled_by_id)
        if is_owed and (is_its_own or was_closed_by_code or withdrawal.stated_at == request.asked_at):
            reopen(withdrawal, actor=SYSTEM)
        elif is_its_own:
            mark_handled(withdrawal, actor=SYSTEM)


def _is_still_owed(request: Request, order: Order) -> bool:
    """Staff also cancel a voucher because the shop has refunded its items by itself."""
    try:
        return price_return(balance_of(order), request.quantities).total_cents > 0
    except ImpossibleReturn:
        return False
