import pytest
from django.db import transaction
from django.utils import timezone

from assistant import gate
from assistant.conversations.handover import reply_as_staff
from assistant.conversations.log import append, lock_conversation
from assistant.gate.rules import change_rules
from assistant.models import Conversation, Entry, Event, Handover, Request
from orders.actors import SYSTEM
from tests.support.clock import later
from tests.support.customers import Chat
from tests.support.scripted import call, say
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order


def is_asked(chat):
    return chat.send("GET", f"/conversations/{chat.id}/outcome").json()["should_ask"]


def tell(chat, **body):
    return chat.send("POST", f"/conversations/{chat.id}/outcome", body)


def outcomes():
    return [entry.data for entry in Entry.objects.filter(event=Event.OUTCOME_GIVEN).order_by("id")]


@transaction.atomic
def close(staff):
    append(lock_conversation(Conversation.objects.get()), Event.CLOSED, actor=staff)
    Conversation.objects.update(closed_at=timezone.now())


@pytest.fixture
def answered(chat, model):
    model.will(call("list_orders"), say("You have no order."))
    chat.say("What have I ordered?")
    return chat


def test_it_is_asked_once_a_request_has_ended_and_never_before(chat, model, agent):
    add_order("1", 240_00)
    request = chat.propose(model, "1")
    chat.say("Thanks")
    assert not is_asked(chat) and tell(chat, is_solved=True).status_code == 409
    chat.confirm(request)
    with later(hours=1):
        assert not is_asked(chat)
    gate.refuse(Request.objects.get(), "No.", staff=agent)
    assert is_asked(chat)
    chat.post("Why?")
    assert not is_asked(chat) and outcomes() == []


def test_it_is_asked_after_thanks_but_not_after_thanks_and_more(answered):
    for text, expected in {
        "Thanks, but where is it": False,
        "Merci beaucoup, bonne journée !": True,
        "ok": False,
        "Great, thank you!": True,
    }.items():
        answered.say(text)
        assert is_asked(answered) == expected, text


def test_a_silence_counts_after_an_answer_but_not_after_a_greeting_or_a_question(chat, model):
    for replies, expected in [
        ([say("Hello.")], False),
        ([call("list_orders"), say("Which order?")], False),
        ([say("It has shipped.")], True),
    ]:
        model.will(*replies)
        chat.say("Hello")
        assert not is_asked(chat)
        with later(minutes=3):
            assert is_asked(chat) == expected


def test_yes_is_recorded_once_and_nobody_is_nagged(answered):
    answered.say("Thanks")
    assert [tell(answered, is_solved=True).json()["is_solved"] for _click in range(2)] == [True, True]
    assert outcomes() == [{"is_solved": True}] and not is_asked(answered)
    answered.say("Bye")
    with later(hours=1):
        assert not is_asked(answered)


def test_no_offers_a_person_and_their_closing_asks_again(answered, staff, signed_in):
    answered.say("Thanks")
    browser, page = signed_in(EMAIL), f"/chat/{answered.id}/"
    Conversation.objects.exclude(pk=answered.id).delete()
    assert "Is the matter solved?" in browser.get(page).text
    assert browser.post(f"{page}outcome/", {"answer": "no"}).status_code == 204
    assert "Talk to a person" in browser.get(page).text and answered.read()["state"] == "idle"
    for _click in range(2):
        assert browser.post(f"{page}outcome/", {"answer": "person"}).status_code == 204
    conversation = Conversation.objects.get()
    assert (conversation.handover, conversation.is_solved) == (Handover.UNSOLVED, False)
    assert outcomes() == [{"is_solved": False}]
    assert ["not solved" in text for text in answered.texts("notice")] == [True]

    reply_as_staff(conversation, "Done.", actor=staff)
    with later(hours=1):
        assert not is_asked(answered)
    close(staff)
    assert is_asked(answered)
    assert tell(answered, is_solved=False, wants_person=True).json()["reply_by"]
    assert Conversation.objects.get().closed_at is None and len(outcomes()) == 2


def test_no_person_is_offered_where_handoffs_are_off(answered):
    change_rules(actor=SYSTEM, tool_permissions={"handoff": "off"})
    assert tell(answered, is_solved=False, wants_person=True).json()["offers_person"] is False
    assert answered.read()["state"] == "idle"


def test_a_faulty_answer_or_another_customers_records_nothing(answered, signed_in):
    route = f"/conversations/{answered.id}/outcome"
    assert Chat(OTHER_EMAIL).send("POST", route, {"is_solved": True}).status_code == 404
    assert Chat(OTHER_EMAIL).send("GET", route).status_code == 404
    assert signed_in(OTHER_EMAIL).post(f"/chat/{answered.id}/outcome/", {"answer": "yes"}).status_code == 404
    assert signed_in(EMAIL).post(f"/chat/{answered.id}/outcome/", {"answer": "perhaps"}).status_code == 422
    for body in ({}, {"is_solved": "no"}, {"is_solved": True, "wants_person": True}):
        assert tell(answered, **body).status_code == 422
    assert outcomes() == []
