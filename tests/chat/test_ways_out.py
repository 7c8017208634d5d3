"""A person is always within reach, the assistant still is while one waits, and cards follow the customer."""

import pytest

from assistant.conversations.handover import reply_as_staff
from assistant.gate.rules import change_rules
from assistant.models import Conversation, Handover
from orders.actors import SYSTEM, Actor
from tests.support.customers import Chat
from tests.support.scripted import say, voucher_call
from tests.support.shop import EMAIL, add_order


def test_the_button_reaches_a_person_with_no_model(chat, model, signed_in):
    browser = signed_in(EMAIL)
    assert f"/chat/{chat.id}/person/" in browser.get(f"/chat/{chat.id}/").text
    for _click in range(2):
        assert browser.post(f"/chat/{chat.id}/person/").status_code == 204

    assert chat.wait()["state"] == "with_staff"
    assert chat.texts("customer") == ["Talk to a person"]
    assert chat.texts("notice") == ["This conversation has gone to our team. A person will reply here."]
    assert Conversation.objects.get().handover == Handover.WANTED
    assert not model.requests


def test_a_program_can_ask_for_a_person_unless_the_shop_has_none(chat):
    assert chat.send("POST", f"/conversations/{chat.id}/person").json()["reply_by"]
    change_rules(tool_permissions={"handoff": "off"}, actor=SYSTEM)
    other = Chat()
    assert other.send("POST", f"/conversations/{other.id}/person").status_code == 409
    assert other.read()["messages"] == []


def test_another_conversation_costs_no_place_in_the_queue(chat, signed_in, agent):
    browser = signed_in(EMAIL)
    browser.post(f"/chat/{chat.id}/person/")
    waiting = Conversation.objects.get()
    other = browser.post("/chat/new/").url
    browser.post(f"{other}messages/", {"text": "Hello"})
    chat.wait()

    page = browser.get(other).text
    assert "You said: Hello" in page
    assert "keeps its place" in page
    assert Conversation.objects.get(pk=chat.id).waiting_since == waiting.waiting_since
    reply_as_staff(waiting, "Here I am.", actor=Actor("staff", agent.pk))
    assert "has answered in your other" in browser.get(f"{other}updates/?after=999").text


def test_cards_and_notices_follow_the_language_that_is_written(transactional_db, model, signed_in):
    add_order("1", 59_00)
    chat, browser = Chat(lang="en"), signed_in(EMAIL)
    model.will(voucher_call("1"), say("Voici la carte."))
    [card] = chat.say("Bonjour, le vase est arrivé cassé.")["requests"]
    for path in (f"/chat/{chat.id}/", f"/chat/{chat.id}/updates/"):
        assert "59,00" in browser.get(path).text
    chat.confirm(card)
    assert chat.texts("notice")[0].startswith("Votre bon de retour")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("ok thanks", "fr"),
        ("1042", "fr"),
        ("12 Queen of the Hill Road", "fr"),
        ('Le suivi dit "your parcel is in the mailbox"', "fr"),
        ("Sorry, where is my order please?", "en"),
    ],
)
def test_only_a_sentence_changes_the_language(chat, text, language):
    chat.say("Bonjour, où est ma commande ?")
    chat.say(text)
    assert Conversation.objects.get().language == language


def test_a_greeting_settles_no_language(chat):
    chat.say("hello")
    chat.say("vase cassé")
    assert Conversation.objects.get().language == "fr"
