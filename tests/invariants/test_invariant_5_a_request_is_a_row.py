from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from assistant import gate
from assistant.models import Request
from orders.models import Voucher
from tests.support.customers import Chat, run_due_turns
from tests.support.shop import add_order, add_staff
from tests.support.waiting import at_once


def row(request):
    return Request.objects.get(pk=request["id"])


def states(chat):
    return [request["state"] for request in chat.read()["requests"]]


def test_confirmation_runs_the_request_with_no_model_involved(chat, model):
    add_order("1", 80_00)
    request = chat.propose(model, "1")
    model_calls = len(model.requests)

    confirmed = chat.confirm(request, "replacement").json()
    run_due_turns()

    voucher = Voucher.objects.get()
    assert (voucher.code, voucher.amount_cents, voucher.remedy) == (
        confirmed["voucher_code"],
        80_00,
        "replacement",
    )
    assert len(model.requests) == model_calls


def test_a_double_click_gives_one_voucher(chat, model):
    add_order("1", (5, 10_00))
    request = chat.propose(model, "1")
    responses = at_once(*[partial(chat.confirm, request)] * 4)
    assert {(r.status_code, r.json()["voucher_code"]) for r in responses} == {
        (200, Voucher.objects.get().code)
    }


def test_two_agents_at_once_give_one_voucher(chat, model, agent):
    add_order("1", (5, 240_00))
    request = row(chat.claim(model, "1"))
    colleague = add_staff("colleague", "Agents")
    outcomes = at_once(
        partial(gate.approve, request, seen_cents=240_00, staff=agent),
        partial(gate.reduce, request, 100_00, "Used.", staff=colleague),
    )
    assert {type(outcome) for outcome in outcomes} == {Request, gate.Conflict}
    assert Voucher.objects.count() == 1


def test_the_customer_goes_on_chatting_while_a_request_waits(chat, model):
    add_order("1", 240_00)
    chat.claim(model, "1")
    conversation = chat.say("How long will it take?")
    assert conversation["state"] == "idle"
    assert conversation["messages"][-1]["text"] == "You said: How long will it take?"
    assert states(chat) == ["awaiting_approval"]
    assert '"state":"awaiting_approval"' in model.last_messages[-2]["content"]


def test_another_remedy_after_confirmation_is_a_conflict(chat, model):
    add_order("1", 80_00)
    request = chat.claim(model, "1")
    assert chat.confirm(request, "store_credit").status_code == 409
    assert chat.cancel(request).status_code == 409


@pytest.mark.parametrize("remedy", [None, "", "cash"])
def test_no_remedy_is_ever_assumed(chat, model, remedy):
    add_order("1", 80_00)
    assert chat.confirm(chat.propose(model, "1"), remedy).status_code == 422
    assert states(chat) == ["proposed"]


def test_a_cancelled_request_cannot_be_confirmed_or_approved(chat, model, agent):
    add_order("1", 240_00)
    request = chat.claim(model, "1")
    assert [chat.cancel(request).json()["state"] for _ in range(2)] == ["cancelled"] * 2
    assert chat.confirm(request).status_code == 409
    with pytest.raises(gate.Conflict):
        gate.approve(row(request), seen_cents=240_00, staff=agent)


@pytest.mark.parametrize("is_confirmed", [False, True])
def test_asking_again_for_what_is_open_returns_it(chat, model, is_confirmed):
    add_order("1042", 240_00)
    request = chat.propose(model, "1042")
    if is_confirmed:
        chat.confirm(request)
    assert Chat().propose(model, "#1042")["id"] == request["id"]
    assert Request.objects.count() == 1


def test_a_card_shown_in_two_conversations_changes_in_both(chat, model):
    add_order("1", 80_00)
    chat.propose(model, "1")
    later = Chat()
    code = later.claim(model, "1")["voucher_code"]
    assert code in chat.texts("notice")[-1]
    assert code in later.texts("notice")[-1]


def test_a_different_overlapping_proposal_cancels_the_older_one(chat, model):
    add_order("1", (3, 10_00), 5_00)
    for quantities in ({1: 1}, {2: 1}, {1: 2}):
        chat.propose(model, "1", quantities)
    assert states(chat) == ["cancelled", "proposed", "proposed"]


def test_a_waiting_request_reserves_its_units(chat, model):
    add_order("1", (3, 150_00))
    chat.claim(model, "1", {1: 2})
    assert chat.propose(model, "1", {1: 3}) is None
    assert model.results[-1]["error"] == "already_waiting"
    assert chat.propose(model, "1", {1: 1})["amount"] == "150.00"


def test_a_proposal_expires_in_24_hours_and_a_waiting_request_never(chat, model):
    add_order("1", 240_00, 10_00, 10_00)
    chat.claim(model, "1")
    unswept = chat.propose(model, "1", {2: 1})
    chat.propose(model, "1", {3: 1})
    assert (row(unswept).expires_at - timezone.now()).total_seconds() == pytest.approx(24 * 3600, abs=600)
    Request.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    assert chat.confirm(unswept).status_code == 409
    run_due_turns()

    assert states(chat) == ["awaiting_approval", "expired", "expired"]


def test_a_changed_price_expires_the_card_and_proposes_a_new_one(chat, model):
    add_order("1", 80_00, 20_00, shipping_cents=5_00)
    first = chat.propose(model, "1")
    chat.claim(model, "1", {2: 1})  # The first now completes the order, and so gains the delivery.

    assert chat.confirm(first).status_code == 409

    stale, _, fresh = chat.read()["requests"]
    assert (stale["state"], fresh["state"], fresh["amount"]) == ("expired", "proposed", "85.00")
    assert chat.confirm(fresh).json()["state"] == "completed"


def test_staff_approve_only_the_amount_that_they_saw(chat, model, agent):
    add_order("1", 240_00)
    request = row(chat.claim(model, "1"))
    add_order("1", 400_00)
    with pytest.raises(gate.Conflict):
        gate.approve(request, seen_cents=240_00, staff=agent)
    assert gate.approve(request, seen_cents=400_00, staff=agent).voucher.amount_cents == 400_00


@pytest.mark.parametrize("order_of_approval", [(0, 1), (1, 0)])
def test_two_waiting_halves_add_up_to_what_was_paid(chat, model, agent, order_of_approval):
    order = add_order("1", 240_00, 30_00, shipping_cents=5_00, discount_cents=10_01)
    requests = [row(chat.claim(model, "1", {line: 1})) for line in (1, 2)]
    for request in (requests[index] for index in order_of_approval):
        gate.approve(request, seen_cents=gate.current_terms(request).amount_cents, staff=agent)
    assert sum(voucher.amount_cents for voucher in Voucher.objects.all()) == order.total_cents


@pytest.mark.parametrize("decision", ["refuse", "reduce"])
def test_what_staff_turned_down_goes_back_to_staff(chat, model, agent, decision):
    add_order("1", (4, 70_00))
    request = row(chat.claim(model, "1", {1: 3}))
    if decision == "refuse":
        gate.refuse(request, "They were used.", staff=agent)
    else:
        gate.reduce(request, 10_00, "They were used.", staff=agent)

    again = Chat().claim(model, "1", {1: 1}, reason="defective")

    assert again["state"] == "awaiting_approval"
    assert row(again).review["reasons"] == ["decided_before"]


@pytest.mark.parametrize("cents", [0, 240_00, 240_01])
def test_a_reduction_is_a_reduction(chat, model, agent, cents):
    add_order("1", 240_00)
    with pytest.raises(gate.InvalidDecision):
        gate.reduce(row(chat.claim(model, "1")), cents, "Why not.", staff=agent)
    assert states(chat) == ["awaiting_approval"]
