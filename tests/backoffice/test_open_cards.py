"""A staff request beside the cards that the customer has not confirmed."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from assistant import gate
from assistant.customers.presentation.timeline import Timeline
from assistant.gate.calls import call_tool
from assistant.language.llm.types import ToolCall
from assistant.models import Conversation, Request, Rules, Withdrawal
from assistant.request_kinds.returns.sheets import VoucherSheet
from assistant.tools import Caller
from orders.postal_addresses import Address
from tests.support.forms import open_form, refusal_in
from tests.support.shop import add_order
from tests.support.staff_requests import staff_return

pytestmark = pytest.mark.django_db
RETURN, GOODWILL = "create_return_voucher", "make_goodwill_gesture"
HOME = {"name": "Ana", "address_1": "1 rue des Lilas", "postcode": "69001", "city": "Lyon", "country": "FR"}
ONE = {"items": [{"line": 1, "quantity": 1}], "reason": "changed_mind"}


def card_on(order, tool, arguments):
    talk = Conversation.objects.create(customer=order.customer, language="en")
    caller = Caller(order.customer, order.customer.actor, Rules.current(), talk)
    call = ToolCall("1", tool, json.dumps({"order_number": order.number, **arguments}))
    result = call_tool(caller, call)
    assert not result.is_error, result.content
    return Request.objects.get(pk=result.content["request_id"])


def form_for(client, order, tool):
    return open_form(client, f"/admin/orders/order/{order.pk}/request/{tool}/")


@pytest.mark.parametrize(("box", "state"), [({}, "cancelled"), ({"withdraw": None}, "proposed")])
def test_an_open_card_is_withdrawn_unless_unticked(agent, signed_in, box, state):
    order = add_order("1", (1, 39_00))
    card = card_on(order, RETURN, ONE)
    form = form_for(signed_in(agent), order, GOODWILL)
    assert "€39.00" in form.markup.select_one("[name=withdraw]").parent.text
    form = form.in_answer(form.send(amount="0", reason="A cup", **box))  # A slip keeps the box as it was.
    assert form.send(amount="9.75").status_code == 302
    card.refresh_from_db()
    assert card.state == state


def test_a_card_that_was_confirmed_meanwhile_stays(agent, signed_in):
    order = add_order("1", (2, 300_00))
    card = card_on(order, RETURN, ONE)
    form = form_for(signed_in(agent), order, GOODWILL)
    gate.confirm(card, "refund", actor=order.customer.actor)
    assert refusal_in(form.send(amount="9.75", reason="A cup"))
    assert Request.objects.get().state == "awaiting_approval"


@pytest.mark.parametrize(
    ("tool", "arguments", "field", "value"),
    [
        (RETURN, ONE, "reason", "changed_mind"),
        ("exchange_items", {"items": [{"line": 1, "quantity": 1, "sku": "Blue"}]}, "sku_1", "Blue"),
        ("change_address", {"address": HOME | {"address_1": "2 rue Neuve"}}, "address_1", "2 rue Neuve"),
    ],
)
def test_the_form_opens_on_the_card_and_counts_from_today(agent, signed_in, tool, arguments, field, value):
    order = add_order("1", (2, 20_00), status="pending", delivered_on=None, address=Address(**HOME))
    card_on(order, tool, arguments)
    Request.objects.update(asked_at=timezone.now() - timedelta(days=3))
    form = form_for(signed_in(agent), order, tool)
    assert form[field] == value and "Filled in from the card" in form.markup.text
    assert form.send(step="now").status_code == 302
    made = Request.objects.get(confirmed_at__isnull=False)
    assert made.stands and timezone.localdate(made.asked_at) == timezone.localdate()
    assert not Request.objects.filter(state="proposed") and not Withdrawal.objects.filter(is_possible=False)


def test_a_refund_that_staff_chose_is_not_called_the_customers_choice(agent):
    waiting = staff_return(add_order("1", (1, 300_00)), {1: 1}, "damaged", agent).confirm(is_refreshed=True)
    made = gate.approve(waiting, seen_cents=waiting.amount_cents, staff=agent)
    notices = [each.said.text for each in Timeline(made.conversation).items() if each.said]
    assert notices[-1].endswith("Remedy: refund.")
    assert ("Remedy", "Refund") in VoucherSheet(made.voucher, Rules.current()).facts
