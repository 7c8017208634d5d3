"""A goodwill gesture: only staff make one, and it comes out of what was paid."""

import pytest

from assistant.customers.presentation.timeline import Timeline
from assistant.gate.rules import change_rules
from assistant.models import Conversation, Request
from assistant.request_kinds.goodwill.kind import TOOL
from assistant.request_kinds.goodwill.limit import most_goodwill_cents
from assistant.request_kinds.returns.settling import record_settlement
from orders.actions.settlements import receive_goods
from orders.actors import SYSTEM
from orders.balances import balance_of
from orders.dues import due_on
from orders.models import Voucher
from tests.orders.shop import give_back
from tests.support.forms import open_form, refusal_in
from tests.support.jobs import run_jobs
from tests.support.scripted import call, say
from tests.support.shop import add_order

GESTURE = {"amount": "10", "reason": "Sorry for the delay."}


@pytest.fixture
def form_for(agent, signed_in):
    client = signed_in(agent)
    return lambda order, query="": open_form(
        client, f"/admin/orders/order/{order.pk}/request/make_goodwill_gesture/{query}"
    )


def test_the_customer_gets_a_card_and_a_mail_once_for_a_double_click(chat, form_for, mailbox):
    form = form_for(add_order("1", 79_00), f"?conversation={chat.id}&list=%3Ftab%3Dmine")
    assert form.send(**GESTURE).url == f"/admin/assistant/conversation/{chat.id}/change/?tab=mine"
    assert refusal_in(form.send(**GESTURE))

    [card] = chat.read()["requests"]
    assert [card[name] for name in ("kind", "state", "amount", "items")] == [
        "goodwill",
        "completed",
        "10.00",
        [],
    ]
    assert "€10.00 as a goodwill gesture" in chat.texts("notice")[-1]
    timeline = Timeline(Conversation.objects.get(pk=chat.id))
    assert [bool(each.card) for each in timeline.items()] == [False, True]  # The takeover, then it, once.
    [step] = chat.send("GET", f"/vouchers/{card['voucher_code']}/receipt").json()["steps"]
    assert (step["by"], step["reason"]) == ("staff", GESTURE["reason"])
    run_jobs()
    [letter], [body] = mailbox.messages, mailbox.texts
    assert GESTURE["reason"] in body
    assert "return" not in f"{letter['subject']} {body}".lower()


def test_no_model_can_make_one(chat, model):
    add_order("1", 79_00)
    model.will(call(TOOL, order_number="1", cents=100), say("I cannot."))
    chat.say("Give me something.")
    assert model.results[-1]["error"] == "unknown_tool"
    assert TOOL not in model.results[-1]["message"]


def test_it_never_exceeds_what_is_left_or_the_supervisors_limit(chat, model, form_for):
    change_rules(actor=SYSTEM, supervisor_above_cents=260_00)
    order = add_order("1", 250_00, 50_00)
    assert chat.claim(model, "1", {1: 1})["state"] == "awaiting_approval"
    for amount, error in [("50.01", "€50.00 at most"), ("0", "Above zero"), ("10.01", "Only a supervisor")]:
        assert error in form_for(order).send(**GESTURE | {"amount": amount}).text
    assert Request.objects.count() == 1
    form_for(order).send(**GESTURE)
    assert Voucher.objects.get().amount_cents == 10_00


def test_it_counts_towards_the_threshold(chat, model, form_for):
    form_for(add_order("1", 79_00)).send(**GESTURE)
    add_order("2", 190_01)
    assert chat.claim(model, "2", {1: 1})["state"] == "awaiting_approval"


@pytest.mark.parametrize("named", [None, [[1, 10_00]]])
def test_its_refund_is_no_doubt_and_comes_off_the_last_return(chat, model, form_for, named):
    order = add_order("1", 50_00, 29_00)
    form_for(order).send(**GESTURE)
    record_settlement(Voucher.objects.get(), seen_cents=10_00, actor=SYSTEM)
    order.shop_refunds_cents, order.named_refunds = 10_00, named
    order.save()

    returns = [chat.claim(model, "1", {line: 1}) for line in (1, 2)]
    assert [(each["state"], each["amount"]) for each in returns] == [
        ("completed", "50.00"),
        ("completed", "19.00"),
    ]
    assert Request.objects.get(pk=returns[1]["id"]).calculation["goodwill_cents"] == 10_00
    assert balance_of(order).remaining_cents == 0


def test_a_cancellation_gives_back_the_rest_and_leaves_it_owed(chat, model, form_for):
    order = add_order("1", 79_00, status="pending", delivered_on=None)
    form_for(order).send(**GESTURE)
    model.will(call("cancel_order", order_number="1"), say("See the card."))
    [card] = chat.say("Cancel it.")["requests"]
    done = chat.send("POST", f"/requests/{card['id']}/confirm", {}).json()
    assert (done["state"], done["amount"]) == ("awaiting_approval", "69.00")
    assert Request.objects.get(pk=card["id"]).calculation["goodwill_cents"] == 10_00

    order.shop_refunds_cents = 69_00
    order.save()
    assert due_on(Voucher.objects.get()).left_cents == 10_00


def test_it_can_give_back_a_fee_that_was_kept_but_only_once(form_for):
    order = add_order("1", 79_00)
    returned = give_back(order, {1: 1}, reason="changed_mind", fee_cents=4_90)
    assert most_goodwill_cents(order) == 0  # Until it is settled, staff waive it.
    record_settlement(receive_goods(returned, {1: 1}, actor=SYSTEM), seen_cents=74_10, actor=SYSTEM)
    order.shop_refunds_cents = 79_00
    assert most_goodwill_cents(order) == 0  # The shop has refunded it.

    order.shop_refunds_cents = 74_10
    order.save()
    form_for(order).send(**GESTURE | {"amount": "4.90"})
    assert (due_on(Voucher.objects.latest("pk")).left_cents, most_goodwill_cents(order)) == (4_90, 0)
