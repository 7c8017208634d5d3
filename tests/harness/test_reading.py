"""A process keeps what it has read of a log. The model must not be able to tell."""

from django.db import transaction

from assistant.conversations.log import append, lock_conversation, start_conversation
from assistant.harness import reading
from assistant.harness.history import History
from assistant.harness.reading import Reading
from assistant.models import Conversation, Event, Payload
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
