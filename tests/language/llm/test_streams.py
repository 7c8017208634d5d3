import json
from contextlib import suppress
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.language.llm.providers import remote_model
from assistant.language.llm.types import Failure, ModelError, Prompt, Usage
from tests.language.llm.wire import (
    anthropic,
    byte_by_byte,
    error_of,
    events,
    message_item,
    read,
    responses,
    text_block,
)
from tests.support.scripted import DONE, call, calls, chunk

TOOL_BLOCK = (
    {"type": "tool_use", "id": "t1", "name": "one", "input": {}},
    {"type": "input_json_delta", "partial_json": '{"a":1}'},
)
CALL_ITEM = {"type": "function_call", "call_id": "t1", "name": "one", "arguments": '{"a":1}'}


def fragment(arguments, name="", **head):
    return chunk({"tool_calls": [{"function": {"name": name, "arguments": arguments}, **head}]})


def contents(pieces):
    return [*(chunk({"content": piece}) for piece in pieces), DONE]


def test_text_is_the_same_however_the_bytes_are_cut():
    second = ': ping\n\ndata:{"choices":[{"delta":{"content":"\u2028🙂"}}]}\n\n'.encode()
    stream = b"\xef\xbb\xbf" + chunk({"content": "é"}) + second + DONE
    for body in (stream, stream.replace(b"\n", b"\r\n"), stream.replace(b"\n", b"\r"), stream.rstrip()):
        assert read(byte_by_byte(body)).text == "é\u2028🙂"


TWO_CALLS = {
    "interleaved by index": [
        fragment('{"a"', "one", index=1, id="x"),
        fragment("", "two", index=2, id="y"),
        fragment(":1}", index=1, id=""),
    ],
    "all numbered 0": [fragment('{"a":1}', "one", index=0, id="x"), fragment("{}", "two", index=0, id="y")],
    "no index, no id": [fragment('{"a":1}', "one", id=""), fragment("{}", "two", id="")],
    "name repeated": [fragment('{"a"', "one"), fragment(":1}", "one"), fragment(None, "two")],
    "objects": [fragment({"a": 1}, "one", index=0), fragment({}, "two", index=1)],
}


@pytest.mark.parametrize("fragments", TWO_CALLS.values(), ids=TWO_CALLS)
def test_parallel_calls_are_told_apart(fragments):
    found = read([*fragments, chunk({}, "stop")]).calls
    assert [(each.name, json.loads(each.arguments)) for each in found] == [("one", {"a": 1}), ("two", {})]
    assert len({each.id for each in found if each.id}) == 2


def test_one_tool_called_twice_without_index_or_id_is_two_calls():
    assert len(read([fragment('{"a":1}', "one"), fragment('{"a":2}', "one"), DONE]).calls) == 2


def test_a_flood_of_calls_is_unusable():
    assert error_of(calls(*[("one", {})] * 65)).failure == Failure.UNUSABLE


REASONED = {
    "reasoning": [chunk({"reasoning": "Hm"}), *contents(["Hi"])],
    "reasoning_content": [chunk({"reasoning_content": "Hm", "reasoning": "Hm"}), *contents(["Hi"])],
    "parts": contents([[{"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}], "Hi"]),
    "tags": contents(["<think>Hm</think>\n\nHi"]),
    "split tags": contents("\n<think>Hm</think>\n\nHi"),
}


@pytest.mark.parametrize("stream", REASONED.values(), ids=REASONED)
def test_reasoning_is_kept_apart_from_the_text(stream):
    reply = read(stream)
    assert (reply.reasoning, reply.text) == ("Hm", "Hi")


@pytest.mark.parametrize("text", ["<3 you", "<thin", "I <think> so</think>"])
def test_text_that_only_resembles_reasoning_is_kept(text):
    assert read(contents(text)).text == text


def test_a_refusal_is_the_answer():
    assert read([chunk({"refusal": "No."}), DONE]).text == "No."


def test_a_server_that_does_not_stream_is_understood():
    body = {"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}]}
    assert read([json.dumps(body, indent=1).encode()]).text == "Hi"


def test_nuls_and_lone_surrogates_are_mended_and_split_pairs_joined():
    reply = read([fragment('"\ud800"', "o\0ne", id="\0"), *contents(["a\0\ud83d", "\ude42\udc00"])])
    assert (reply.text, reply.calls[0].name, reply.calls[0].arguments) == ("a🙂\ufffd", "one", '"\ufffd"')


def test_usage_counts_cached_and_thinking_tokens():
    details = {"cached_tokens": 4}
    chat = {"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": 16, "prompt_tokens_details": details}
    messages = {"input_tokens": 2, "cache_creation_input_tokens": 3, "cache_read_input_tokens": 4}
    response = {"input_tokens": 9, "output_tokens": 7, "input_tokens_details": details}
    assert {
        read(events({"usage": chat}) + contents("Hi")).usage,
        read(events({"x_groq": {"usage": chat}}) + contents("Hi")).usage,
        read(anthropic(text_block("Hi"), usage=messages), "anthropic").usage,
        read(responses(message_item("Hi"), usage=response), "openai").usage,
    } == {Usage(9, 7, 4)}


def test_responses_streams_each_message_once():
    delta = events({"type": "response.output_text.delta", "delta": "One"})
    assert read(delta + responses(message_item("One"), message_item("Two")), "openai").text == "One\n\nTwo"


BROKEN = [
    ("compatible", [chunk({"content": "Hi"}, "length"), chunk({}, "stop"), DONE], Failure.UNUSABLE),
    ("compatible", [chunk({"content": "Hi"}, "content_filter"), DONE], Failure.REJECTED),
    ("compatible", [chunk({"content": "Hi"}, "model_length"), DONE], Failure.OVERFLOW),
    ("compatible", [chunk({"content": "Hi"}, "insufficient_system_resource"), DONE], Failure.PASSING),
    ("compatible", [chunk({"content": "Hi"}, "stop"), *events({"error": "Down"}), DONE], Failure.PASSING),
    ("compatible", events({"error": {"code": "tool_use_failed", "status_code": 400}}), Failure.UNUSABLE),
    ("compatible", events([{"error": {"code": 400, "message": "Bad"}}]), Failure.REJECTED),
    ("compatible", [b'error: {"type": "exceed_context_size_error"}\n\n', DONE], Failure.OVERFLOW),
    ("compatible", [b'{"error": {"code": 402}}'], Failure.NO_CREDIT),
    ("compatible", [b"data: <html>\n\n"], Failure.UNUSABLE),
    ("compatible", contents([" "]), Failure.UNUSABLE),
    ("compatible", contents(["<think>Still thinking"]), Failure.UNUSABLE),
    ("anthropic", anthropic(TOOL_BLOCK, stop="max_tokens"), Failure.UNUSABLE),
    ("anthropic", anthropic(TOOL_BLOCK, stop="schema_enforcement_failed"), Failure.UNUSABLE),
    ("anthropic", anthropic(TOOL_BLOCK, stop="model_context_window_exceeded"), Failure.OVERFLOW),
    ("anthropic", anthropic(stop="refusal"), Failure.REJECTED),
    ("anthropic", events({"type": "error", "error": {"type": "overloaded_error"}}), Failure.PASSING),
    ("openai", responses(CALL_ITEM, outcome="incomplete"), Failure.UNUSABLE),
    ("openai", responses(CALL_ITEM, outcome="failed", error={"code": "server_error"}), Failure.PASSING),
    ("openai", events({"type": "error", "code": "context_length_exceeded"}), Failure.OVERFLOW),
]


@pytest.mark.parametrize(("provider", "stream", "failure"), BROKEN)
def test_a_reply_that_is_not_whole_is_an_error_of_its_kind(provider, stream, failure):
    assert error_of(stream, provider).failure == failure


@pytest.mark.parametrize(
    ("provider", "stream"),
    [
        ("compatible", call("one", a=1)[:-1]),
        ("anthropic", anthropic(TOOL_BLOCK)[:-1]),
        ("openai", responses(CALL_ITEM)),
    ],
)
def test_a_stream_cut_anywhere_before_its_finish_gives_no_call(provider, stream):
    body = b"".join(stream).rstrip()
    assert json.loads(read([body], provider).calls[0].arguments) == {"a": 1}
    for length in range(len(body)):
        assert error_of([body[:length]], provider).failure == Failure.PASSING


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


RICH_DELTA = {"content": "Hi", "reasoning_content": "Hm", "reasoning_details": [{"index": 0, "text": "Hm"}]}
THINKING = ({"type": "thinking", "thinking": ""}, {"type": "signature_delta", "signature": "s"})
REASONING_ITEM = {"type": "reasoning", "encrypted_content": "e", "summary": []}
RICH = {
    "compatible": [
        chunk(RICH_DELTA),
        fragment("{}", "one", id="x", index=0, extra_content={"a": "b"}),
        *events({"usage": {"prompt_tokens": 1}, "error": None}),
        chunk({}, "stop"),
    ],
    "anthropic": anthropic(THINKING, text_block("Hi"), TOOL_BLOCK, usage={"input_tokens": 1}),
    "openai": responses(REASONING_ITEM, message_item("Hi"), CALL_ITEM, usage={"input_tokens": 1}, error=None),
}
NONSENSE = [None, True, -1, float("inf"), 10**400, "", "\0\ud800", [], [None], [[1]], {}, {"type": {}}]


@settings(max_examples=600)
@given(st.sampled_from(list(RICH)), st.data())
def test_nonsense_anywhere_gives_a_model_error_or_a_reply_that_can_be_stored_and_sent(provider, data):
    payloads = [json.loads(event.removeprefix(b"data:")) for event in RICH[provider]]
    holder, key = data.draw(st.sampled_from(list(places(payloads))))
    holder[key] = data.draw(st.sampled_from(NONSENSE))
    with suppress(ModelError):
        reply = read(events(*payloads), provider)
        body = remote_model(reply.maker, "http://127.0.0.1/v1", "").request_body(Prompt("", (), (reply,)))
        assert (
            b"\\u0000" not in json.dumps([asdict(reply), body], ensure_ascii=False, allow_nan=False).encode()
        )


@pytest.mark.parametrize("kind", ["unknown", ["thinking"]], ids=str)
def test_only_known_blocks_go_back_to_anthropic(kind):
    thinking = {"type": "thinking", "thinking": "Hm", "signature": "s"}
    reply = read(anthropic(({"type": kind, "signature": "s"},), (thinking,), text_block("Hi")), "anthropic")
    assert reply.echo == {"layout": [thinking, {"type": "text"}]}


def test_an_endless_finish_reason_is_cut_before_it_is_searched():
    assert len(str(error_of([chunk({"content": "Hi"}, "length" + "max_" * 1000)]))) < 300
