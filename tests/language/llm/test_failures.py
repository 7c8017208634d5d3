import json
import time
from datetime import UTC, datetime
from email.utils import formatdate
from types import SimpleNamespace

import httpx
import pytest

from assistant.language.llm.types import Failure, ModelError, Usage
from tests.language.llm.wire import ask, events, refusal_of
from tests.support.scripted import DONE, HttpError, chunk, say

ERRORS = [
    (400, {"code": "context_length_exceeded"}, Failure.OVERFLOW),
    (400, {"message": "This model's maximum context length is 8192 tokens."}, Failure.OVERFLOW),
    (400, {"type": "exceed_context_size_error"}, Failure.OVERFLOW),
    (400, {"message": "The input token count (9) exceeds the maximum (8)."}, Failure.OVERFLOW),
    (400, {"message": "prompt is too long: 9 tokens > 8 maximum"}, Failure.OVERFLOW),
    (413, {"code": "rate_limit_exceeded"}, Failure.OVERFLOW),
    (429, {"code": "insufficient_quota"}, Failure.NO_CREDIT),
    (402, {}, Failure.NO_CREDIT),
    (400, {"message": "Your credit balance is too low"}, Failure.NO_CREDIT),
    (429, {"message": "You exceeded your current quota", "status": "RESOURCE_EXHAUSTED"}, Failure.PASSING),
    (400, {"details": [{"reason": "API_KEY_INVALID"}]}, Failure.KEY_REJECTED),
    (400, {"message": "Please pass a valid API key"}, Failure.KEY_REJECTED),
    (401, {}, Failure.KEY_REJECTED),
    (403, {}, Failure.KEY_REJECTED),
    (403, {"message": "This model requires moderation. Your input was flagged."}, Failure.REJECTED),
    (404, {}, Failure.NOT_FOUND),
    (308, {}, Failure.NOT_FOUND),
    (400, {"type": "invalid_model"}, Failure.NOT_FOUND),
    (400, {"code": "tool_use_failed", "failed_generation": "insufficient_quota"}, Failure.UNUSABLE),
    (422, {"message": "Extra inputs are not permitted"}, Failure.REJECTED),
    *((status, {}, Failure.PASSING) for status in (408, 409, 500, 503, 529)),
]
UNSPENT = {"x-ratelimit-reset-requests": "6h", "x-ratelimit-remaining-requests": "99"}
UNTIL_2099 = pytest.approx(datetime(2099, 10, 21, tzinfo=UTC).timestamp() - time.time(), rel=0.01)
RETRY_INFO = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "7.5s"}


@pytest.mark.parametrize(("status", "error", "failure"), ERRORS)
def test_an_error_is_classified_whether_bare_wrapped_or_in_an_array(model, status, error, failure):
    for body in (error, {"error": error}, [{"error": error}]):
        model.will(HttpError(status, json.dumps(body)))
        assert refusal_of(model).failure == failure
    assert len(model.requests) == 3


@pytest.mark.parametrize("body", ["", "<html>", "null", "[]", '"\\ud800\\u0000"', "[" * 200_000], ids=len)
def test_any_error_body_gives_a_short_message_that_can_be_stored(model, body):
    model.will(HttpError(502, body))
    error = refusal_of(model)
    assert error.failure == Failure.PASSING
    assert len(str(error).encode()) <= 600 and "\0" not in str(error)


@pytest.mark.parametrize(
    ("status", "advice", "failure"), [(400, "true", Failure.PASSING), (500, "false", Failure.REJECTED)]
)
def test_the_servers_advice_on_retrying_is_obeyed(model, status, advice, failure):
    model.will(HttpError(status, headers=[("x-should-retry", advice)]))
    assert refusal_of(model).failure == failure


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "7"}, 7),
        ({"Retry-After": "7", "retry-after-ms": "250"}, 0.25),
        ({"Retry-After": "7", "retry-after-ms": "nan"}, 7),
        ({"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0),
        ({"x-ms-retry-after-ms": "1500"}, 1.5),
        ({"Retry-After": "Wed, 21 Oct 2099 07:28:00 GMT", "x-ratelimit-reset": "1"}, UNTIL_2099),
        ({"x-ratelimit-reset-tokens": "1m2.5s", "x-ratelimit-remaining-tokens": "0"} | UNSPENT, 62.5),
        ({"x-ratelimit-reset-tokens": "250ms", "x-ratelimit-reset-requests": "2h"}, 0.25),
        ({"RateLimit-Reset": "12"}, 12),
        ({"X-RateLimit-Reset": "1445412480000"}, 0),
        ({"anthropic-ratelimit-requests-reset": "2099-10-21T07:28:00Z"}, UNTIL_2099),
        (UNSPENT, None),
        *(({"Retry-After": odd}, None) for odd in ("-1", "inf", "soon", "1 Jan 99999999999 00:00 GMT")),
    ],
)
def test_the_wait_is_read_from_the_headers(model, headers, seconds):
    model.will(HttpError(429, headers=headers.items()))
    assert refusal_of(model).retry_after_seconds == seconds


def test_the_wait_may_be_a_date(model):
    model.will(HttpError(429, headers=[("Retry-After", formatdate(time.time() + 60, usegmt=True))]))
    assert 50 < refusal_of(model).retry_after_seconds <= 60


@pytest.mark.parametrize(
    ("error", "seconds"),
    [
        ({"message": "Check your plan and billing details. Retry in 7.9s.", "details": [RETRY_INFO]}, 7.5),
        ({"details": [{"retryDelay": {"seconds": 4}}]}, 4),
        ({"metadata": {"raw": json.dumps({"error": {"details": [RETRY_INFO]}})}}, 7.5),
        ({"type": "insufficient_quota", "retry_after": 3}, 3),
        ({"retry_after_ms": 300}, 0.3),
        ({"message": "Rate limit reached. Please try again in 1m2s. See billing."}, 62),
        ({"message": "Please try again in 20ms."}, 0.02),
        ({"message": "Please retry after 6 seconds."}, 6),
        ({"message": "Try again in 3 steps.", "details": [{"retryDelay": "-1s"}]}, None),
    ],
)
def test_the_wait_is_read_from_an_error_before_or_during_the_stream(model, error, seconds):
    wrapped = {"error": {"code": 429, **error}}
    answers = [HttpError(429, json.dumps(body)) for body in (wrapped, [wrapped])]
    for answer in (*answers, [chunk({"content": "Hi"}), *events([wrapped])]):
        model.will(answer)
        refusal = refusal_of(model)
        assert (refusal.failure, refusal.retry_after_seconds) == (Failure.PASSING, seconds)


@pytest.mark.parametrize(
    ("code", "headers", "failure"),
    [
        ("insufficient_quota", {"Retry-After": "2"}, Failure.PASSING),
        ("insufficient_quota", UNSPENT, Failure.NO_CREDIT),
        ("request_too_large", {"Retry-After": "2"}, Failure.OVERFLOW),
    ],
)
def test_a_limit_passes_if_waiting_would_lift_it(model, code, headers, failure):
    model.will(HttpError(429, json.dumps({"error": {"code": code}}), headers.items()))
    assert refusal_of(model).failure == failure


def test_no_part_of_the_key_is_in_a_message(model):
    key = "sk-" + "z" * 40
    model.will(HttpError(401, "." * 570 + key), events({"error": f"Bad key {key}"}))
    assert "zz" not in repr([refusal_of(model, key=key), refusal_of(model, key=key)])


def test_a_reply_that_breaks_off_reports_its_usage(model):
    model.will([chunk({"content": "Hi"}, "length"), *events({"usage": {"prompt_tokens": 3}}), DONE])
    assert refusal_of(model).usage == Usage(3)


@pytest.mark.parametrize("error", [ValueError("k"), httpx.ReadError("k"), ModelError("k")], ids=repr)
def test_what_on_text_raises_passes_untouched(model, error):
    def on_text(_piece):
        raise error

    with pytest.raises(type(error)) as caught:
        ask(model, key="k", on_text=on_text)
    assert caught.value is error and error.args == ("k",)
    model.will(say("Still works."))
    assert ask(model).text == "Still works."


def test_a_server_that_is_down_is_unreachable(model):
    model.close()
    assert refusal_of(SimpleNamespace(url=model.url)).failure == Failure.UNREACHABLE
