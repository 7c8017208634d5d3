"""Staff turn a statement from the withdrawal page into a return, through the same gate as a chat."""

import json
from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext as _

from assistant.conversations.withdrawals import lock_withdrawal, mark_handled
from assistant.gate.calls import call_tool
from assistant.gate.confirmations import confirm
from assistant.gate.requests import Conflict
from assistant.integrations.shop.refresh import refresh_order
from assistant.language.llm.types import ToolCall
from assistant.models import Request, Rules, Withdrawal
from assistant.request_kinds.returns.reasons import TOOL
from assistant.request_kinds.returns.terms import arguments_for
from assistant.tools import Caller
from orders.actions.customers import lock_customer
from orders.actors import Actor
from orders.models import Order, Reason, Remedy


def return_for_withdrawal(
    withdrawal: Withdrawal,
    order: Order,
    quantities: Mapping[int, int],
    *,
    actor: Actor,
    is_refreshed: bool | None = None,
) -> Request:
    """The remedy is a refund: only the customer can choose another."""
    assert order.customer, "A statement is matched to an order by its customer's address."
    caller = Caller(order.customer, actor, Rules.current(), stated_at=withdrawal.stated_at)
    arguments = arguments_for(order, quantities, Reason.CHANGED_MIND)
    if is_refreshed is None:  # A caller that holds a transaction has asked the shop before.
        is_refreshed = refresh_order(order)
    with transaction.atomic():
        lock_customer(order.customer.pk)
        if not lock_withdrawal(withdrawal).is_waiting:
            raise Conflict(_("A colleague has handled this statement meanwhile, so nothing was done."))
        result = call_tool(caller, ToolCall("withdrawal", TOOL, json.dumps(arguments)))
        if result.is_error or result.content["state"] != Request.State.PROPOSED:
            raise Conflict(_("Another request covers these items, or returns are switched off."))
        request = Request.objects.get(pk=result.content["request_id"])
        mark_handled(withdrawal, actor=actor, request=request)
        return confirm(request, Remedy.REFUND, actor=actor, is_refreshed=is_refreshed)
