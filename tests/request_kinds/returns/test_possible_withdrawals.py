"""No change of mind is lost between cards, and none is dated from a message that cannot have said it."""

import pytest

from assistant import gate
from assistant.models import Conversation, Entry, Event, Request, Withdrawal
from tests.support.clock import later
from tests.support.customers import run_due_turns
from tests.support.scripted import call, say
from tests.support.shop import add_order
from tests.support.staff_requests import staff_return

pytestmark = pytest.mark.django_db(transaction=True)


def waiting():
    return [each.items for each in Withdrawal.objects.waiting()]


def staff_card(agent, order, quantities, reason):
    asked_in = Entry.objects.filter(event=Event.MESSAGE_RECEIVED).latest("pk")
    made = staff_return(order, quantities, reason, agent, Conversation.objects.get(), asked_in)
    return {"id": made.send_card().pk}


@pytest.mark.parametrize("days", [13, 60])
@pytest.mark.parametrize(
    ("first", "ticks", "state"),
    [
        ("damaged", {1: 1}, "awaiting_approval"),
        ("changed_mind", {1: 2, 2: 1}, "awaiting_approval"),
        ("changed_mind", {1: 1}, "completed"),
    ],
)
def test_an_old_message_dates_nothing_that_a_correction_adds(chat, agent, days, first, ticks, state):
    order = add_order("1", (2, 10_00), 150_00, days_ago=8)
    chat.say("About the mugs")
    sent_at = Entry.objects.get(event=Event.MESSAGE_RECEIVED).at
    with later(days=days):
        corrected = chat.correct(staff_card(agent, order, {1: 2}, first), ticks, reason="changed_mind").json()
        assert chat.confirm(corrected).json()["state"] == state
    assert (Withdrawal.objects.get(is_possible=False).stated_at == sent_at) is (state == "completed")
    assert len(waiting()) == (2 in ticks)  # The mugs were asked for in time.


def test_staff_see_the_part_of_a_late_return_that_was_in_time(chat, model, agent, signed_in):
    add_order("1", 80_00, 5_00, days_ago=13)
    chat.propose(model, "1", reason="changed_mind")
    with later(days=8):
        run_due_turns()
        card = chat.correct(chat.start_return("1", {1: 1}).json(), {1: 1, 2: 1}).json()
        assert chat.confirm(card).json()["state"] == "awaiting_approval"
        assert waiting() == ["1 × Item 1"]
        page = signed_in(agent).get(f"/admin/assistant/request/{card['id']}/change/").text
        assert page.count("Asked for earlier") == 1 and "1 × Item 1" in page
        gate.approve(Request.objects.get(pk=card["id"]), seen_cents=85_00, staff=agent)
    assert not waiting()


@pytest.mark.parametrize("by", ["staff", "ticks", "assistant"])
def test_a_claim_on_one_item_leaves_the_rest_of_a_change_of_mind_its_day(chat, model, agent, by):
    order = add_order("1", 10_00, 150_00, days_ago=13)
    chat.propose(model, "1", {1: 1, 2: 1}, reason="changed_mind")
    claim = {
        "staff": lambda: staff_card(agent, order, {1: 1}, "damaged"),
        "ticks": lambda: chat.start_return("1", {1: 1}, reason="damaged").json(),
        "assistant": lambda: chat.propose(model, "1", {1: 1}),
    }
    assert chat.confirm(claim[by]()).json()["state"] == "completed"
    assert waiting() == ["1 × Item 1\n1 × Item 2"]
    with later(days=10):
        assert chat.confirm(chat.start_return("1", {2: 1}).json()).json()["state"] == "completed"
    assert not waiting()


def test_a_change_of_mind_that_the_customer_narrows_leaves_nothing_behind(chat, model):
    add_order("1", 10_00, 20_00, 30_00)
    chat.propose(model, "1", {1: 1, 2: 1, 3: 1}, reason="changed_mind")
    chat.correct(chat.propose(model, "1", {1: 1, 2: 1}, reason="changed_mind"), {1: 1})
    assert not Withdrawal.objects.exists()


@pytest.mark.parametrize(("broken", "left"), [(2, ["2 × Item 1"]), (4, [])])
def test_a_claim_closes_a_possible_withdrawal_only_if_it_leaves_no_unit(chat, model, broken, left):
    add_order("1", (4, 20_00))
    chat.propose(model, "1", {1: 2}, reason="changed_mind")
    with later(days=2):
        run_due_turns()
        chat.claim(model, "1", {1: broken})
    assert waiting() == left


@pytest.mark.parametrize("how", ["button", "assistant"])
@pytest.mark.parametrize(("count", "left"), [(2, []), (1, ["2 × Item 1"])])
def test_dropping_the_reopened_card_closes_its_possible_withdrawal(chat, model, how, count, left):
    add_order("1", (2, 20_00))
    chat.propose(model, "1", {1: 2}, reason="changed_mind")
    with later(days=2):
        run_due_turns()
        card = chat.propose(model, "1", {1: count}, reason="changed_mind")
        if how == "button":
            chat.cancel(card)
        else:
            model.will(call("withdraw_proposal"), say("Very well."))
            chat.say("I will keep them.")
    assert waiting() == left


def test_staff_see_the_words_and_the_counts_of_the_open_card(chat, model, agent, signed_in):
    add_order("1", (3, 20_00), 10_00)
    chat.propose(model, "1", {1: 2}, reason="changed_mind")
    model.will(say("As you wish."))
    chat.say("I may <b>keep</b> them")
    with later(days=2):
        run_due_turns()
        page = signed_in(agent).get(f"/admin/assistant/withdrawal/{Withdrawal.objects.get().pk}/change/")
    assert "I may &lt;b&gt;keep&lt;/b&gt; them" in page.text
    assert [field.value() for field in page.context["units"]] == [2, 0]
