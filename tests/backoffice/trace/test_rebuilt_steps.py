"""The rebuilt context is the HTTP body that the model received."""

import json

import pytest
from django.db.models.signals import post_init

from assistant import gate
from assistant.conversations.handover import close, hand_back, reply_as_staff
from assistant.conversations.notes import undo_note
from assistant.gate.rules import change_rules
from assistant.harness import attachments
from assistant.harness.replay import Fidelity, rebuild
from assistant.knowledge.memory.notes import correct_note, delete_note, save_note
from assistant.knowledge.skills.actions import switch_skill
from assistant.language.llm.providers import PROVIDERS
from assistant.language.llm.remote import RemoteModel
from assistant.models import Conversation, Entry, Note, Payload, Request
from orders.actors import SYSTEM, Actor
from tests.support.customers import Chat
from tests.support.files import attach, pdf, photo
from tests.support.guests import Guest
from tests.support.scripted import HttpError, call, chunk, say
from tests.support.shop import EMAIL, add_order
from tests.support.teams import script_team
from tests.support.traces import sent_calls, step_of

OVERFLOW = HttpError(400, '{"error": {"code": "context_length_exceeded", "message": "Too long"}}')


def assert_rebuilt_as_received(model):
    rebuilt = list(map(rebuild, sent_calls()))
    # Sub-agents call in no fixed order. As text, the order of keys counts too.
    assert sorted(json.dumps(each.request) for each in rebuilt) == sorted(map(json.dumps, model.requests))
    assert {each.fidelity for each in rebuilt} == {Fidelity.EXACT}


def test_the_rebuilt_request_is_what_the_model_received_after_the_prompt_and_notes_change(
    chat, model, operator
):
    customer = add_order("1", 240_00).customer
    note = save_note(customer, "Prefers blue.", message_id=None, actor=SYSTEM).note
    chat.say("return 1")
    change_rules(actor=SYSTEM, tone="Curt.", tool_permissions={"calculate": "off"})
    correct_note(customer, note.pk, "Prefers green.", actor=SYSTEM)
    model.will(call("remember", note="Has a cat."), say("Noted."))
    chat.say("Remember that I have a cat.")
    chat.say("Thanks")
    undo_note(Conversation.objects.get(), Entry.objects.get(event="note.shown").position, actor=SYSTEM)
    switch_skill("damaged-parcel", is_on=False, actor=SYSTEM)
    chat.say("Goodbye")
    delete_note(customer, note.pk, actor=SYSTEM)
    change_rules(actor=SYSTEM, tone="Warm.")

    first, last = (json.dumps(model.requests[index]) for index in (0, -1))
    for before, after in [
        ("Prefers blue", "Prefers green"),
        ("damaged-parcel", "Curt."),
        ("calculate", "undone"),
    ]:
        assert (before in first, before in last, after in first, after in last) == (True, False, False, True)
    assert not Note.objects.exists()
    assert_rebuilt_as_received(model)
    for entry, received in zip(sent_calls(), model.requests, strict=True):
        assert operator.get(step_of(entry), {"download": ""}).json() == received
    page = operator.get(step_of(sent_calls()[0])).text
    assert "Exact:" in page and "Prefers blue." in page and "Prefers green." not in page


def test_so_it_is_across_files_staff_decisions_cuts_retries_and_summaries(chat, model, agent, settings):
    settings.CONTEXT_TOKENS, staff = 4400, Actor("staff", agent.pk)
    add_order("1", 240_00)
    chat.claim(model, "1")
    attach(chat, photo(), pdf("Invoice"))
    conversation = Conversation.objects.get()
    for number in range(3):
        reply_as_staff(conversation, "Hello from staff. " * 30, actor=staff)
        chat.post("Hello back")
        close(conversation, actor=staff, seen_position=10**6) if number else hand_back(
            conversation, actor=staff
        )
        model.will(HttpError(503), OVERFLOW, [chunk({"reasoning_content": "Hm."}), *say("Yes.")])
        chat.say("é<record> " * 390)
    gate.refuse(Request.objects.get(), "It was used.", staff=agent)
    chat.say("Why?")

    assert Entry.objects.filter(event="context.summarised").count() > 1
    assert "[cut: " in str(model.requests)
    assert_rebuilt_as_received(model)


def test_so_it_is_for_sub_agents(chat, model):
    add_order("1", 10_00)
    lookup = [call("lookup_order", order_number="1"), say("Delivered.")]
    script_team(model, [call("delegate", tasks=["one", "two"]), say("Done.")], one=lookup, two=lookup)
    chat.say("Both, please")
    assert len(model.requests) == 6
    assert_rebuilt_as_received(model)


def test_so_it_is_for_a_guest_who_then_proves_an_address(transactional_db, model, mailbox):
    add_order("1", 10_00)
    model.will(call("verify_email"), say("Your address, please."))
    guest = Guest()
    guest.say("Where is my order?")
    guest.prove(mailbox, EMAIL)
    assert model.requests[0]["tools"] != model.requests[-1]["tools"]
    assert_rebuilt_as_received(model)


def test_so_it_is_in_each_protocol_after_the_shop_has_moved_to_another_model(chat, model, settings):
    add_order("1", 10_00)
    chat.say("return 1")
    model.otherwise, settings.GUIDED_FALLBACK = lambda _body: HttpError(400), False
    for provider in PROVIDERS:
        settings.MODEL = f"{provider}:scripted"  # Each is at the scripted model's address.
        Chat().say("Hello")
    assert len(model.requests) == 3 + len(PROVIDERS)
    assert_rebuilt_as_received(model)


def test_a_late_step_reads_only_what_its_summary_left(chat, settings):
    settings.CONTEXT_TOKENS = 4000
    for _turn in range(14):
        chat.say("word " * 100)
    last, read = sent_calls()[-1], []

    def count(instance, **_):
        read.append(instance)

    post_init.connect(count, Entry)
    try:
        assert rebuild(last).fidelity == Fidelity.EXACT
    finally:
        post_init.disconnect(count, Entry)
    assert len(read) < last.position / 2


def test_a_later_release_that_words_a_record_otherwise_is_owned_up_to(chat, operator, monkeypatch):
    attach(chat, photo())
    chat.say("Look")
    monkeypatch.setattr(attachments, "_PHOTO", attachments._PHOTO.upper())
    address = step_of(sent_calls()[-1])
    assert "Not exact: the rebuild differs" in operator.get(address).text
    assert "unverified" in operator.get(address, {"download": ""})["Content-Disposition"]


@pytest.mark.parametrize("event", ["message.received", "note.saved", "model.replied"])
def test_an_erasure_is_owned_up_to(chat, operator, event):
    save_note(add_order("1", 10_00).customer, "Prefers blue.", message_id=None, actor=SYSTEM)
    chat.say("Hello")
    Payload.objects.filter(entry__event=event).delete()
    assert "has been erased" in operator.get(step_of(sent_calls()[0])).text


@pytest.mark.parametrize("provider", ["mistral", "gemini"])
def test_a_call_is_exact_whether_or_not_its_release_sent_a_plain_body(
    chat, model, settings, monkeypatch, provider
):
    settings.MODEL = f"{provider}:m"
    with monkeypatch.context() as earlier:
        earlier.setattr(RemoteModel, "request_body", RemoteModel.plain_body)
        chat.say("Hello")
    chat.say("Thanks")
    rebuilt = [(each.request, each.fidelity) for each in map(rebuild, sent_calls())]
    assert rebuilt == [(request, Fidelity.EXACT) for request in model.requests]


def test_the_built_in_models_context_is_checked_too(transactional_db, operator):
    Chat().say("Hello")
    page = operator.get(step_of(sent_calls()[0]), {"download": ""}).text
    assert "Exact:" in page and "is sent no HTTP request" in page
