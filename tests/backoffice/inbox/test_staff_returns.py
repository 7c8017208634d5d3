import pytest
from django.db import transaction

from assistant.conversations.log import append, lock_conversation
from assistant.customers.mail.work import waiting_work
from assistant.dashboard.episodes import stories_in
from assistant.gate.rules import change_rules
from assistant.models import Conversation, Entry, Event, Request, Rules
from orders.actors import ASSISTANT, SYSTEM
from orders.models import Voucher
from tests.support.forms import open_form, refusal_in
from tests.support.scripted import call
from tests.support.shop import OTHER_EMAIL, add_order


def address_of(order, chat):
    return f"/admin/orders/order/{order.pk}/request/create_return_voucher/?conversation={chat.id}"


@pytest.fixture
def returning(chat, desk):
    """The page's form, with these units chosen in its address."""
    order = add_order("1", (4, 12_00), 240_00)
    chat.say("Something is broken.")

    def form(glasses=1, mirrors=0):
        chosen = f"line_1={glasses}&line_2={mirrors}&reason=damaged"
        return open_form(desk, f"{address_of(order, chat)}&{chosen}")

    return form


def test_a_card_leaves_the_remedy_to_the_customer(returning, chat, desk, agent):
    form = returning()
    assert "€12.00" in form.markup.text and " · Arrived damaged" in form.markup.text
    assert not Request.objects.exists()
    for _click in range(2):
        form.send(step="card")
    (card,) = chat.read()["requests"]
    assert (card["state"], Conversation.objects.get().assignee) == ("proposed", agent)

    chat.confirm(card, "store_credit")
    assert Voucher.objects.get().remedy == "store_credit"


def test_a_refund_is_issued_once_and_never_as_credit(returning, chat, desk, agent):
    form = returning()
    form.send(step="now", remedy="store_credit")
    assert "Return (granted)" in refusal_in(form.send(step="now"))
    assert list(Voucher.objects.values_list("remedy", "amount_cents")) == [("refund", 12_00)]
    assert Entry.objects.get(event="tool.called").actor_id == agent.pk
    assert "Your choice" not in chat.texts("notice")[-1]


def test_over_the_threshold_it_waits_like_any_other(returning, desk):
    assert "It will wait" in returning(0, 1).markup.text
    returning(0, 1).send(step="now")
    assert (Request.objects.get().state, Voucher.objects.count()) == ("awaiting_approval", 0)


def test_a_faulty_return_changes_nothing(chat, returning, desk, operator):
    form = returning()
    changed = form.send(step="now", line_1=2)
    assert "not what the page showed" in changed.text and form.in_answer(changed)["line_1"] == "2"
    assert "less than or equal to 4" in form.send(step="now", line_1=5).text
    assert "at least one unit" in form.send(step="now", line_1=0).text
    anothers = add_order("2", 12_00, email=OTHER_EMAIL)
    assert desk.post(address_of(anothers, chat)).status_code == 404
    assert operator.post(form.address, form.values | {"step": "now"}).status_code == 403
    change_rules(actor=SYSTEM, tool_permissions={"create_return_voucher": "off"})
    assert "switched off" in form.send(step="now").text
    assert not Request.objects.exists() and not Conversation.objects.get().is_with_staff


def test_the_model_learns_of_it_and_never_takes_it_for_the_answer_to_its_call(
    returning, chat, model, page, desk
):
    with transaction.atomic():  # As a turn leaves the log when staff take over between a call and its result.
        calls = [{"id": "call_1", "name": "list_orders", "arguments": "{}"}]
        locked = lock_conversation(Conversation.objects.get())
        append(locked, Event.MODEL_REPLIED, actor=ASSISTANT, data={"model": "m"}, content={"calls": calls})
    returning().send(step="now")
    desk.post(page, {"hand_back": 1})

    chat.say("What is my code?")
    assert [result.get("error") for result in model.results] == ["not_run"]
    assert Voucher.objects.get().code in str(model.last_messages)


@pytest.mark.parametrize("step", ["card", "now"])
def test_a_return_is_staffs_answer(returning, chat, model, page, desk, step):
    model.will(call("handoff", reason="Broken."))
    chat.say("A person, please.")
    assert waiting_work(Rules.current())
    returning().send(step=step)

    assert Conversation.objects.get().waiting_since is None and not waiting_work(Rules.current())
    (story,) = stories_in(list(Conversation.objects.get().entries), {})
    assert "staff" in story.first_replies
    calls = len(model.requests)
    desk.post(page, {"hand_back": 1})
    assert chat.wait()["state"] == "idle" and len(model.requests) == calls


def test_a_card_answers_no_message_that_came_after_its_page_was_opened(returning, chat, page, desk):
    desk.post(page, {"text": "One moment."})
    form = returning()
    chat.say("And where is my other order?")
    form.in_answer(form.send(step="check")).send(step="card")
    assert Conversation.objects.get().waiting_since


def test_a_card_stays_staffs_once_they_send_it_again_or_the_customer_corrects_it(
    returning, chat, model, page, desk
):
    card = chat.propose(model, "1")
    returning().send(step="card")
    desk.post(page, {"hand_back": 1})
    assert chat.correct(card, {1: 2}).json()["amount"] == "24.00"

    assert chat.propose(model, "1", {1: 3}) is None
    assert model.results[-1]["error"] == "staff_card_stands"
