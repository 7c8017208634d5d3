"""A model in trouble. The product's clock is moved on, so that no wait is sat out."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from assistant.conversations.handover import take_over
from assistant.gate.rules import change_rules
from assistant.harness import retries
from assistant.models import Conversation, Entry, Event, Note, Request
from orders.actors import SYSTEM, Actor
from tests.support.customers import Chat, sweep_once
from tests.support.scripted import HttpError, call, return_flow, say, voucher_call
from tests.support.shop import OTHER_EMAIL, add_order

SLOW, GUIDED = "slower than usual", "a guided assistant is answering"


class Clock:
    def __init__(self):
        self.start = self.now = timezone.now()

    @property
    def seconds(self):
        return (self.now - self.start).total_seconds()

    def go_on(self, seconds):
        """Sweeps at each time when a turn may resume, and at the end."""
        end = self.now + timedelta(seconds=seconds)
        sweep_once()
        due = Conversation.objects.filter(lease_until__lt=end).order_by("lease_until")
        while waiting := due.first():
            self.now = max(self.now, waiting.lease_until) + timedelta(milliseconds=1)
            sweep_once()
        self.now = max(self.now, end)

    def read(self):
        self.now += timedelta(microseconds=1)
        return self.now


@pytest.fixture
def clock(model, monkeypatch):
    """With the product's own backoff."""
    monkeypatch.undo()
    assert retries.FIRST_BACKOFF_SECONDS == 0.5
    monkeypatch.setattr("django.utils.timezone.now", (made := Clock()).read)
    return made


def fail(model, status=503, **headers):
    model.otherwise = lambda _body: HttpError(status, headers=list(headers.items()))


def notices(chat):
    return [next((each for each in (SLOW, GUIDED) if each in text), text) for text in chat.texts("notice")]


def test_a_minutes_outage_is_waited_out_with_no_lease_held(chat, model, clock):
    fail(model)
    chat.post("Hello")
    clock.go_on(0)
    first = Conversation.objects.get()
    clock.go_on(60)
    waiting = Conversation.objects.get()
    assert (waiting.lease_token, waiting.attempts, waiting.deadline) == (None, 1, first.deadline)
    assert (chat.read()["state"], notices(chat)) == ("working", [SLOW])
    assert 8 <= len(model.requests) <= 13

    model.otherwise = return_flow
    clock.go_on(13)
    assert (chat.texts("assistant"), notices(chat)) == (["You said: Hello"], [SLOW])
    assert "slower" not in str(model.last_messages)


def test_the_delay_that_was_asked_for_holds_against_a_second_message(chat, model, clock):
    model.will(HttpError(429, headers=[("Retry-After", "45")]))
    chat.post("Hello")
    clock.go_on(10)
    chat.post("Anyone?")
    clock.go_on(34.9)
    assert len(model.requests) == 1
    clock.go_on(0.2)
    clock.go_on(0)
    assert (chat.texts("assistant"), notices(chat)) == (["You said: Hello", "You said: Anyone?"], [SLOW])


def test_a_delay_asked_of_a_sub_agent_holds_for_the_main_one(chat, model, clock):
    model.will(call("delegate", tasks=["a"]), HttpError(429, headers=[("Retry-After", "30")]), say("Done."))
    chat.post("Hello")
    clock.go_on(29)
    assert len(model.requests) == 2
    clock.go_on(2)
    assert (chat.texts("assistant"), model.results[0]["tasks"][0]["error"]) == (["Done."], "failed")


@pytest.mark.parametrize("delay", ["119", "1e300"])
def test_a_delay_beyond_the_deadline_is_not_begun(chat, model, clock, delay):
    fail(model, 429, **{"Retry-After": delay})
    chat.post("Hello")
    clock.go_on(0)
    assert (chat.read()["state"], notices(chat), len(model.requests)) == ("idle", [GUIDED], 1)


def test_staff_who_take_over_end_the_wait(chat, model, clock, agent):
    fail(model)
    chat.post("Hello")
    clock.go_on(5)
    take_over(Conversation.objects.get(), actor=Actor("staff", agent.pk))
    sent = len(model.requests)
    clock.go_on(200)
    assert (len(model.requests), chat.texts("assistant")) == (sent, [])


def test_a_turn_that_got_no_thread_before_its_deadline_still_tries_its_model(chat, model, clock):
    model.will(HttpError(503))
    chat.post("Hello")
    clock.go_on(0)
    clock.now += timedelta(minutes=30)
    clock.go_on(0)
    assert (chat.texts("assistant"), notices(chat)) == (["You said: Hello"], [])


def test_a_turn_that_is_always_late_does_not_wait_for_ever(chat, model, clock):
    fail(model)
    chat.post("Hello")
    for _ in range(8):
        clock.go_on(0)
        clock.now += timedelta(minutes=3)
    assert (chat.read()["state"], notices(chat)) == ("idle", [SLOW, GUIDED])


def test_a_yes_between_two_cards_confirms_none_after_a_wait(chat, model, clock):
    for number in ("1042", "1043"):
        add_order(number, 30_00)
        model.will(voucher_call(number), say("See the card."))
        chat.say(f"{number} arrived broken.")
    model.will(HttpError(503))
    chat.post("yes")
    clock.go_on(0)
    chat.confirm(next(each for each in chat.read()["requests"] if each["order_number"] == "1042"))
    clock.go_on(1)
    assert sorted(each["state"] for each in chat.read()["requests"]) == ["completed", "proposed"]


def test_a_long_outage_is_waited_for_once_and_staff_see_it(chat, model, clock, operator, settings):
    settings.METRICS_TOKEN = "a-token"
    add_order("1042", 80_00)
    fail(model)
    chat.post("Hello")
    clock.go_on(120)
    assert (chat.read()["state"], notices(chat)) == ("idle", [SLOW, GUIDED])

    sent = len(model.requests)
    chat.post("My order 1042 arrived broken.")
    clock.go_on(0)
    assert (chat.read()["requests"][0]["amount"], notices(chat)) == ("80.00", [SLOW, GUIDED])
    assert len(model.requests) == sent + 1

    (other := Chat(OTHER_EMAIL, lang="fr")).post("Bonjour")
    clock.go_on(10)
    slow, guided = other.texts("notice")
    assert ("plus lent" in slow, "assistant guidé" in guided) == (True, True)

    home = operator.get("/admin/").text
    for words in ("has not answered since", "overloaded", "slow: 2.", "by the guided model: 3."):
        assert words in home
    assert "The guided model stood in" in operator.get(f"/admin/assistant/conversation/{chat.id}/trace/").text
    figures = Client().get("/metrics", headers={"Authorization": "Bearer a-token"}).text
    assert "comptoir_model_outage_seconds 130." in figures or "comptoir_model_outage_seconds 129." in figures

    model.otherwise = return_flow
    chat.post("Thanks")
    clock.go_on(0)
    assert chat.texts("assistant")[-1] == "You said: Thanks"
    called = [each["id"] for message in model.last_messages for each in message.get("tool_calls", [])]
    assert called and called == [
        each["tool_call_id"] for each in model.last_messages if each["role"] == "tool"
    ]
    assert "failed at times between" in operator.get("/admin/").text

    fail(model)  # The next outage is waited for in full.
    chat.post("Hello")
    clock.go_on(60)
    assert chat.read()["state"] == "working"


@pytest.mark.parametrize("status", [400, 401, 402, 404])
def test_a_lasting_failure_goes_to_the_guided_model_at_once(chat, model, status):
    fail(model, status)
    assert (chat.say("Hello")["state"], notices(chat), len(model.requests)) == ("idle", [GUIDED], 1)


def test_a_cap_goes_to_the_guided_model_and_is_no_outage(chat, model, operator):
    change_rules(actor=SYSTEM, tokens_per_turn=1)
    assert (chat.say("Hello")["state"], notices(chat), model.requests) == ("idle", [GUIDED], [])
    home = operator.get("/admin/").text
    assert ("tokens per turn" in home, "has not answered since" in home) == (True, False)


def test_without_the_guided_model_the_end_of_the_wait_is_a_handoff(chat, model, clock, settings):
    settings.GUIDED_FALLBACK = False
    fail(model)
    chat.post("Hello")
    clock.go_on(90)
    assert chat.read()["state"] == "working"
    clock.go_on(30)
    assert Conversation.objects.get().handover == "model_failed"
    assert "503" in Entry.objects.get(event=Event.HANDED_OFF).text


def test_the_card_of_a_half_done_turn_stands(chat, model):
    add_order("1042", 80_00, 30_00)
    model.will(voucher_call("1042", {2: 1}), HttpError(400))
    [request] = chat.say("The second thing in 1042 arrived broken.")["requests"]
    assert (request["amount"], Request.objects.count()) == ("30.00", 1)
    assert chat.texts("assistant")[0].startswith("Please confirm on the card")
    assert chat.say("refund")["requests"][0]["state"] == "completed"


def test_the_note_of_a_half_done_turn_is_not_kept_twice(chat, model):
    model.will(call("remember", note="Prefers delivery to the building's lodge"), HttpError(400))
    chat.say("Remember that I prefer delivery to my building's lodge.")
    assert (Note.objects.count(), "made a note" in chat.texts("assistant")[0]) == (1, True)


def test_steps_and_mistakes_of_the_language_model_do_not_hinder_the_guided_one(chat, model):
    add_order("1042", 80_00)
    mistakes = [
        call("search_help", query=["a"]),
        call("lookup_order", order_number=None),
        call("create_return_voucher", order_number="1042", items="all"),
        call("invented"),
        call("list_orders"),
        call("lookup_order", order_number="1042"),
        call("lookup_order", order_number="1042"),
    ]
    model.will(*mistakes, HttpError(400))
    conversation = chat.say("My order 1042 arrived broken.")
    assert (conversation["state"], conversation["requests"][0]["amount"]) == ("idle", "80.00")
