import json
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from assistant.config.environment import prices
from assistant.gate.rules import change_rules
from assistant.harness import spending
from assistant.models import Entry, Spending
from orders.actors import SYSTEM
from tests.support.customers import Chat
from tests.support.scripted import DONE, HttpError, Pause, ScriptedModel, call, chunk
from tests.support.shop import OTHER_EMAIL, add_order


@pytest.fixture
def fallback(settings):
    server = ScriptedModel()
    settings.FALLBACK_MODEL, settings.FALLBACK_MODEL_URL = "compatible:spare", server.url
    yield server
    server.close()


def answerer(conversation):
    assert conversation["state"] == "idle"
    return Entry.objects.filter(event="model.replied").latest("id").data["model"]


def costing(input_tokens, output_tokens=0, cached=0):
    usage = {"prompt_tokens": input_tokens, "completion_tokens": output_tokens}
    usage["prompt_tokens_details"] = {"cached_tokens": cached}
    return [chunk({"content": "Hello."}, "stop"), f"data: {json.dumps({'usage': usage})}\n\n".encode(), DONE]


def test_the_fallback_goes_on_in_mid_turn_and_the_next_turn_tries_the_main_model(chat, model, fallback):
    add_order("1", 80_00)
    model.will(call("lookup_order", order_number="1"), HttpError(400))
    assert chat.say("return 1")["requests"][0]["amount"] == "80.00"
    assert (len(model.requests), len(fallback.requests)) == (2, 2)
    assert Spending.objects.get(scope="model:compatible:spare").fallbacks == 2

    chat.say("Thanks")
    assert (len(model.requests), len(fallback.requests)) == (3, 2)


def test_the_built_in_model_can_be_the_fallback(chat, model, settings):
    settings.FALLBACK_MODEL, settings.GUIDED_FALLBACK = "guided", False
    add_order("1042", 80_00)
    chat.say("Hello")
    model.otherwise = lambda _body: HttpError(500)
    conversation = chat.say("My order 1042 arrived broken.")
    assert (conversation["state"], conversation["requests"][0]["amount"]) == ("idle", "80.00")


def test_a_model_that_hangs_leaves_the_fallback_time(chat, model, fallback, settings):
    settings.TURN_SECONDS, pause = 12, Pause()
    model.will([pause])
    chat.say("Hello")
    pause.release()
    assert chat.texts("assistant") == ["You said: Hello"]


def test_a_second_model_does_not_wait_out_the_first_ones_delay(chat, model, fallback):
    model.will(HttpError(429, headers=[("Retry-After", "30")]))
    chat.say("Hello")
    assert (len(model.requests), chat.texts("assistant"), chat.texts("notice")) == (
        1,
        ["You said: Hello"],
        [],
    )


def test_the_first_model_is_tried_again_if_the_second_fails_too(chat, model, fallback, monkeypatch):
    monkeypatch.setattr("assistant.harness.retries.MOST_WAITS", 5)
    model.will(*[HttpError(500)] * 4)
    fallback.will(HttpError(401))
    chat.say("Hello")
    assert (len(fallback.requests), chat.texts("assistant")) == (1, ["You said: Hello"])


def test_when_the_fallback_fails_too_the_guided_model_answers(chat, model, fallback):
    model.otherwise = fallback.otherwise = lambda _body: HttpError(500)
    assert answerer(chat.say("Hello")) == "guided"


def test_a_reply_that_never_ends_is_stopped(chat, model):
    model.otherwise = lambda _body: [chunk({"content": "word " * 1000})] * 50
    assert answerer(chat.say("Hello")) == "guided"
    assert "over 20000 characters" in Entry.objects.filter(event="model.failed").first().text


def test_each_call_records_its_tokens_latency_and_cost(chat, model, settings, monkeypatch):
    monkeypatch.setenv("PRICES", "2, 0.5, 10")
    settings.MODEL_PRICES = prices("PRICES")
    model.will([lambda: time.sleep(0.02), *costing(1000, 50, cached=600)])
    chat.say("Hello")
    data = Entry.objects.get(event="model.replied").data
    assert (data["input_tokens"], data["cached_tokens"], data["output_tokens"]) == (1000, 600, 50)
    assert data["cost_micros"] == 400 * 2 + 300 + 500
    assert data["latency_ms"] >= 20


def test_a_server_that_reports_no_usage_is_still_counted(chat):
    chat.say("Hello")
    data = Entry.objects.get(event="model.replied").data
    assert data["usage_estimated"]
    assert data["input_tokens"] > 500


def test_a_rejected_key_stays_so_through_other_failures_and_days(chat, model, monkeypatch):
    def fail(status):
        model.otherwise = lambda _body: HttpError(status, "{}")
        Chat().say("Hello")
        return Spending.objects.latest("day").is_key_rejected

    assert fail(401)
    Spending.objects.update(day=timezone.localdate() - timedelta(days=1))
    assert fail(503)
    monkeypatch.setattr(spending, "_is_key_rejected", lambda _scope: False)  # As read before the rejection.
    assert fail(503)


def test_the_cap_for_a_turn(chat, model):
    change_rules(actor=SYSTEM, tokens_per_turn=3500)
    model.will(call("list_orders"))
    assert answerer(chat.say("Hello")) == "guided"
    assert len(model.requests) == 1
    assert "tokens per turn" in Entry.objects.get(event="model.failed").text


def test_the_cap_for_a_customer_spares_the_others(chat, model):
    change_rules(actor=SYSTEM, tokens_per_customer=10_000)
    model.will(costing(9_999))
    chat.say("Hello")
    assert answerer(Chat().say("Hello")) == "guided"
    assert answerer(Chat(OTHER_EMAIL).say("Hello")) == "compatible:scripted"


@pytest.mark.parametrize("cap", [{"tokens_per_day": 1_000_000}, {"cost_per_day": 1}], ids=str)
def test_past_the_shops_cap_only_the_built_in_model_answers(chat, model, settings, cap):
    settings.MODEL_PRICES, settings.FALLBACK_MODEL = (2, 2, 2), "guided"
    change_rules(actor=SYSTEM, **cap)
    model.will(costing(999_999))
    chat.say("Hello")
    assert Chat(OTHER_EMAIL).say("Hello")["state"] == "idle"
    assert len(model.requests) == 1
