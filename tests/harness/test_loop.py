from datetime import UTC, datetime
from itertools import count

import pytest
from django.utils import timezone

from assistant.gate.calls import MAX_CALLS
from assistant.harness.replay import Fidelity, rebuild
from assistant.harness.turn import MAX_STEPS
from assistant.models import Conversation, Entry, Note, Payload, Request
from tests.support.scripted import DONE, HttpError, Pause, call, calls, chunk, say, voucher_call
from tests.support.shop import add_order


@pytest.fixture(autouse=True)
def no_guided_fallback(settings):
    settings.GUIDED_FALLBACK = False


def assert_apology_and_handoff(chat):
    conversation = chat.read()
    assert conversation["state"] == "with_staff"
    assert [message["role"] for message in conversation["messages"]] == ["customer", "notice"]
    assert conversation["messages"][-1]["text"].startswith("Sorry")


def test_a_model_that_loops_is_told_then_stopped(chat, model):
    add_order("1", 80_00)
    model.otherwise = lambda _body: voucher_call("1")
    chat.say("It is broken.")
    assert len(model.requests) == MAX_STEPS
    assert {result.get("error") for result in model.results[1:]} == {"repeated_call"}
    assert Request.objects.get().state == "proposed"
    assert_apology_and_handoff(chat)


def test_a_loop_of_different_calls_meets_the_step_limit(chat, model):
    numbers = count()
    model.otherwise = lambda _body: call("lookup_order", order_number=str(next(numbers)))
    chat.say("Find it.")
    assert len(model.requests) == MAX_STEPS
    assert_apology_and_handoff(chat)


def test_a_repeat_is_noticed_however_it_is_spelled_but_only_within_a_turn(chat, model):
    model.will(
        calls(("list_orders", "{}"), ("list_orders", " { } ")), say("None."), call("list_orders"), say("No.")
    )
    chat.say("My orders?")
    chat.say("And now?")
    assert [result.get("error") for result in model.results] == [None, "repeated_call", None]


def test_one_turn_has_a_budget_of_calls(chat, model):
    model.will(
        calls(*(("lookup_order", {"order_number": str(n)}) for n in range(MAX_CALLS + 2))), say("None.")
    )
    chat.say("Find them all.")
    errors = [result["error"] for result in model.results]
    assert errors == ["order_not_found"] * MAX_CALLS + ["too_many_calls"] * 2


def test_the_model_is_told_the_shops_local_date(chat, model, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2030, 3, 9, 23, 30, tzinfo=UTC))
    chat.say("Hello")
    assert '"date":"2030-03-10"' in model.last_messages[-2]["content"]
    assert Entry.objects.get(event="turn.started").data["date"] == "2030-03-10"


BROKEN_REPLIES = {
    "empty": [chunk({"content": " "}, "stop"), DONE],
    "cut off": [chunk({"content": "Your voucher is"})],
    "token limit": [chunk({"content": "Your voucher is"}, "length"), DONE],
    "call without an end": voucher_call("1")[:1],
    "not JSON": [b"data: <html>\n\n"],
}


@pytest.mark.parametrize("broken", BROKEN_REPLIES.values(), ids=BROKEN_REPLIES)
def test_a_broken_reply_is_never_shown_and_its_calls_never_run(chat, model, broken):
    add_order("1", 80_00)
    model.otherwise = lambda _body: broken
    assert chat.say("It is broken.")["requests"] == []
    assert Entry.objects.filter(event="model.failed").count() == len(model.requests) > 1
    assert_apology_and_handoff(chat)


def test_a_passing_failure_goes_unnoticed(chat, model):
    model.will(HttpError(503), say("Hello."))
    chat.say("Hello")
    assert chat.texts("assistant") == ["Hello."]


def test_a_rejected_key_is_not_retried_nor_logged(chat, model, settings, caplog):
    settings.MODEL_KEY = "sk-very-secret"
    model.will(HttpError(401, '{"error": "Bad key sk-very-secret"}'))
    chat.say("Hello")
    assert [headers["Authorization"] for headers in model.headers] == ["Bearer sk-very-secret"]
    assert "sk-very-secret" not in str(list(Payload.objects.values())) + caplog.text
    assert_apology_and_handoff(chat)


def test_a_model_that_never_answers_meets_the_deadline(chat, model, settings):
    settings.TURN_SECONDS, pause = 1, Pause()
    model.otherwise = lambda _body: [pause]
    chat.say("Hello")
    pause.release()
    assert_apology_and_handoff(chat)


def test_handoff_ends_the_turn(chat, model):
    model.will(calls(("handoff", {"reason": "Wants a person."}), ("remember", {"note": "A person."})))
    assert chat.say("A person, please.")["state"] == "with_staff"
    assert (len(model.requests), Note.objects.count()) == (1, 0)
    assert Conversation.objects.get().handover == "asked"


def test_the_last_step_is_kept_for_a_reply(chat, model):
    numbers = count()

    def searches_while_it_may(body):
        if body.get("tool_choice") == "none":
            return say("I found none of those orders.")
        return call("lookup_order", order_number=str(next(numbers)))

    model.otherwise = searches_while_it_may
    assert chat.say("Find it.")["state"] == "idle"
    assert len(model.requests) == MAX_STEPS
    assert chat.texts("assistant") == ["I found none of those orders."]
    assert rebuild(Entry.objects.filter(event="model.replied").last()).fidelity == Fidelity.EXACT
    chat.say("And now?")
    assert "tool_choice" not in model.requests[MAX_STEPS]
