"""A process keeps what it has read of a log. The model must not be able to tell."""

import pytest
from django.db import transaction
from django.forms import model_to_dict
from django.utils import timezone

from assistant import audit
from assistant.audit.seals import entry_seal
from assistant.conversations.log import append, lock_conversation, start_conversation
from assistant.harness import reading
from assistant.harness.history import History
from assistant.harness.reading import Reading
from assistant.models import Chain, Conversation, Entry, Event, Payload
from orders.actors import SYSTEM
from tests.support.customers import Chat
from tests.support.shop import add_order
from tests.support.waiting import eventually


def read_and_keep(conversation):
    taken = Reading.take(conversation)
    taken.catch_up()
    taken.keep()
    return taken


def test_a_kept_reading_is_always_that_of_the_whole_log(chat, settings):
    settings.CONTEXT_TOKENS, settings.MESSAGES_PER_CUSTOMER = 8000, 100
    readings = []
    for number in range(12):
        add_order(str(number), 10_00)
        chat.confirm(chat.say(f"return {number} " + "please " * 200)["requests"][-1])
        conversation = Conversation.objects.get()
        readings.append(read_and_keep(conversation))
        assert readings[-1].history.messages == History(conversation.entries).messages

    assert readings[0] is readings[1]
    assert readings[-1].history.summary
    assert readings[-1].entries[0].position > 1


def test_an_erased_payload_is_not_sent_from_memory(chat, model):
    chat.say("My door code is zanzibar.")
    Payload.objects.filter(text__contains="zanzibar").delete()

    chat.say("Hello again.")

    assert "zanzibar" in str(model.requests[0])
    assert "zanzibar" not in str(model.requests[-1])


def test_a_log_that_was_restored_and_written_again_is_read_again(db):
    conversation = start_conversation(add_order("1", 10_00).customer, "en")

    def log(text):
        append(lock_conversation(conversation), Event.MESSAGE_RECEIVED, actor=SYSTEM, content={"text": text})
        return [entry.text for entry in read_and_keep(conversation).entries]

    with transaction.atomic():
        assert log("lost") == ["lost"]
        transaction.set_rollback(True)
    assert log("written since") == ["written since"]


def test_two_turns_never_share_a_reading(chat):
    chat.say("Hello.")
    conversation = Conversation.objects.get()

    assert Reading.take(conversation).entries
    assert not Reading.take(conversation).entries


def test_only_the_latest_are_kept(chat, monkeypatch):
    monkeypatch.setattr(reading, "KEPT_CONVERSATIONS", 1)
    monkeypatch.setattr(reading, "_kept", {})
    chat.say("Hello.")
    (later := Chat()).say("Hello.")

    assert not Reading.take(Conversation.objects.get(pk=chat.id)).entries
    assert Reading.take(Conversation.objects.get(pk=later.id)).entries


def test_an_idle_process_drops_them_by_itself(chat, monkeypatch):
    chat.say("Hello.")
    assert reading._kept

    monkeypatch.setattr(reading, "KEPT_SECONDS", 0)

    eventually(lambda: not reading._kept)


def test_what_a_turn_wrote_is_held_as_it_would_be_read_back(chat):
    add_order("1", 10_00)
    chat.say("return 1")
    conversation = Conversation.objects.get()

    def whole(entries):
        return [(model_to_dict(entry), entry.content) for entry in entries]

    assert whole(Reading.take(conversation).entries) == whole(conversation.entries)


@pytest.mark.parametrize("since", ["nothing", "another entry", "a rollback", "an erasure"])
def test_a_stale_belief_about_the_end_of_a_log_does_no_harm(db, since):
    def log(after=None):
        return audit.record("log", Event.MESSAGE_RECEIVED, actor=SYSTEM, content={"text": "Hi"}, after=after)

    with transaction.atomic():
        believed = log()
        transaction.set_rollback(since == "a rollback")
    if since == "another entry":
        log()
    elif since == "an erasure":
        Chain.objects.filter(key="log").update(erased_at=timezone.now())
    entry = log(after=believed)

    *before, stored = Entry.objects.of_chain("log")
    assert (stored, stored.position) == (entry, len(before) + 1)
    assert stored.seal == entry_seal(stored, before[-1].seal if before else "")
    assert Chain.objects.get(key="log").head == stored.seal
    assert stored.is_erased == (since == "an erasure")
