from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import chain, cycle, islice
from time import sleep

import pytest

from assistant.language.embedding.remote import remote_embedder
from assistant.language.embedding.types import EmbedderUnavailable
from assistant.language.llm.stalls import Pace, Progress, Stage, Stalled
from assistant.language.llm.types import Failure, ModelError
from tests.language.llm.test_transport import OK, WHOLE, one_connection
from tests.language.llm.wire import ask, events, greeting, reader_for, refusal_of
from tests.support.scripted import ScriptedModel, chunk


def block(kind):
    return events({"type": "content_block_start", "index": 0, "content_block": {"type": kind}})


def block_delta(kind, **delta):
    return events({"type": "content_block_delta", "index": 0, "delta": {"type": kind, **delta}})


def item(kind):
    return events({"type": "response.output_item.added", "item": {"type": kind}})


def item_delta(kind, delta):
    return events({"type": f"response.{kind}.delta", "delta": delta})


def call_delta(arguments):
    return [chunk({"tool_calls": [{"index": 0, "function": {"name": "list", "arguments": arguments}}]})]


def seconds_until_dropped(provider, start, repeated, every=1):
    """On a pretend clock, with the default patience. None if it lasts two minutes."""
    reader = reader_for(provider)
    pace = Pace(reader.progress, 15)

    def timed():
        yield from start
        pace.stall_after(0)
        for second in range(1, 121):
            yield from repeated if second % every == 0 else ()
            if pace.stall_after(1):
                raise TimeoutError(second)
        raise TimeoutError(None)

    with pytest.raises(TimeoutError) as ended:
        list(reader.read(timed()))
    return ended.value.args[0]


PING, WORDS = events({"type": "ping"}), "a few more words "
STREAMS = {
    "comments": ("deepseek", [], [b": keep-alive\n\n"], 1, 30),
    "empty deltas": ("gemini", [], [chunk({"role": "assistant", "content": "", "reasoning": ""})], 1, 30),
    "white space": ("mistral", [], [chunk({"content": "\n" * 9})], 1, 30),
    "a byte at a time": ("groq", [b"data: "], [b"x"], 1, 30),
    "a token now and then": ("groq", [chunk({"content": "Hi"})], [chunk({"content": " word"})], 2, 15),
    "a name said again": ("groq", call_delta(""), call_delta(""), 1, 15),
    "pings": ("anthropic", [], PING, 1, 30),
    "pings in mid-answer": ("anthropic", block("text"), PING, 1, 15),
    "silent thinking": ("anthropic", block("thinking"), PING, 1, 60),
    "in progress": ("openai", [], events({"type": "response.in_progress"}), 1, 30),
    "silent reasoning": ("openai", item("reasoning"), [], 1, 60),
    "silence after reasoning": ("openai", item("reasoning") + item("message"), [], 1, 15),
    "slow text": ("groq", [], [chunk({"content": WORDS})], 2, None),
    "slow arguments": ("groq", [], call_delta(WORDS), 2, None),
    "a prompted call": ("prompted", [chunk({"content": '{"tool":"'})], [chunk({"content": WORDS})], 2, None),
    "reasoning": ("deepseek", [], [chunk({"reasoning_content": WORDS})], 9, None),
    "details": ("openrouter", [], [chunk({"reasoning_details": [{"data": WORDS}]})], 9, None),
    "think tags": ("compatible", [chunk({"content": "<think>"})], [chunk({"content": WORDS})], 9, None),
    "thinking": ("anthropic", block("thinking"), block_delta("thinking_delta", thinking=WORDS), 9, None),
    "input": ("anthropic", block("tool_use"), block_delta("input_json_delta", partial_json=WORDS), 2, None),
    "summaries": ("openai", [], item_delta("reasoning_summary_text", WORDS), 9, None),
    "arguments": ("openai", [], item_delta("function_call_arguments", WORDS), 2, None),
    "output": ("openai", [], item_delta("output_text", WORDS), 2, None),
}


@pytest.mark.parametrize(("provider", "start", "repeated", "every", "seconds"), STREAMS.values(), ids=STREAMS)
def test_only_what_the_model_writes_keeps_a_call_alive(provider, start, repeated, every, seconds):
    assert seconds_until_dropped(provider, start, repeated, every) == seconds


def test_a_local_model_has_longer_to_load():
    pace = Pace(Progress(), 15, leeway=2)
    assert not pace.stall_after(59)
    assert Stage.WAITING in str(pace.stall_after(1))


@pytest.mark.parametrize(
    "start", [[], [OK], [OK + b"\r\n"]], ids=["no answer", "half the headers", "no body"]
)
def test_a_call_that_hangs_on_a_used_connection_is_a_passing_failure(start):
    with one_connection([WHOLE], [*start, 30]) as server:
        ask(server)
        error = refusal_of(server, patience_seconds=0.1)
    assert isinstance(error, Stalled) and error.failure == Failure.PASSING


def test_every_protocol_drops_a_drip_and_answers_the_next_call():
    def drip_then_answer(name):
        provider, start, repeated, *_ = STREAMS[name]
        with closing(ScriptedModel()) as server:
            drip = islice(cycle([*repeated, partial(sleep, 0.05)]), 400)
            server.will(chain(start, drip), greeting(provider))
            return type(refusal_of(server, provider, patience_seconds=0.2)), ask(server, provider).text

    with ThreadPoolExecutor() as pool:
        outcomes = pool.map(drip_then_answer, ["comments", "a byte at a time", "pings", "in progress"])
    assert set(outcomes) == {(Stalled, "Hi")}


def test_a_finished_reply_is_kept_though_its_stream_hangs():
    with one_connection([OK + b"\r\n" + chunk({"content": "Hi"}, "stop"), 30]) as server:
        assert ask(server, patience_seconds=0.5).text == "Hi"


def test_an_error_does_not_wait_for_a_body_that_hangs(monkeypatch):
    monkeypatch.setattr("assistant.language.llm.transport.ERROR_BODY_SECONDS", 0.1)
    response = [b"HTTP/1.1 429 No\r\nRetry-After: 3\r\n\r\n", 5, b"too late"]
    with one_connection(response) as server, pytest.raises(ModelError) as caught:
        ask(server)
    assert caught.value.retry_after_seconds == 3 and "too late" not in str(caught.value)


def test_a_customer_does_not_wait_for_the_vectors_of_many_words(monkeypatch):
    monkeypatch.setattr("assistant.language.embedding.remote.QUERY_SECONDS", 0.2)
    with one_connection([OK + b"\r\n", 5]) as server, pytest.raises(EmbedderUnavailable, match="in time"):
        remote_embedder("compatible:m", server.url, "").embed(["one", "two", "three"])
