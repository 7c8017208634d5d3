"""Requests that staff make for a customer."""

from assistant.gate.staff_requests import StaffRequest
from assistant.request_kinds.returns.terms import arguments_for
from assistant.tools.kinds import KINDS
from tests.support.forms import open_form


def staff_return(order, quantities, reason, staff, conversation=None, message=None):
    arguments = arguments_for(order, quantities, reason)
    return StaffRequest(KINDS["create_return_voucher"], order, arguments, staff, conversation, message)


def make_gesture(order, cents, remedy, reason, *, staff):
    return StaffRequest(KINDS["make_goodwill_gesture"], order, {"cents": cents}, staff).grant(remedy, reason)


def priced(client, order, tool, query="", **typed):
    """The page's form, filled in and calculated."""
    form = open_form(client, f"/admin/orders/order/{order.pk}/request/{tool}/{query}")
    return form.in_answer(form.send(step="check", **typed))
