import json
import random
from itertools import pairwise

import pytest

from assistant.language.llm.types import ModelError
from tests.language.llm.wire import byte_by_byte, error_of, reader_for
from tests.support.environment import outside_data

PROVIDERS = {"openai-chat": "compatible", "openai-responses": "openai", "anthropic-messages": "anthropic"}


@pytest.fixture
def recordings():
    folder = outside_data("provider-streams")
    listed = json.loads((folder / "expected.json").read_text())
    assert len(listed) == 30
    return [(name, (folder / name).read_bytes(), expected) for name, expected in listed.items()]


def chunkings(body):
    yield [body]
    yield byte_by_byte(body)
    yield byte_by_byte(body.replace(b"\n", b"\r\n"))
    for seed in range(20):
        cuts = sorted(random.Random(seed).sample(range(len(body)), 1 + seed * 5))
        yield [body[start:end] for start, end in pairwise([0, *cuts, len(body)])]


def call_as_listed(call):
    try:
        return {"id": call.id, "name": call.name, "arguments": json.loads(call.arguments)}
    except ValueError:
        return {"id": call.id, "name": call.name, "arguments": None, "invalid_arguments": call.arguments}


def signatures_in(value):
    if isinstance(value, list):
        return [signature for item in value for signature in signatures_in(item)]
    if isinstance(value, dict):
        own = [item for key, item in value.items() if key.endswith("signature")]
        return own + signatures_in(list(value.values()))
    return []


def check(chunks, expected, name):
    reader, shown, error = reader_for(PROVIDERS[expected["protocol"]]), "", None
    try:
        for piece in reader.read(chunks):
            shown += piece
        reader.reply("maker")
    except ModelError as raised:
        error = raised
    usage = reader.usage and {"input": reader.usage.input_tokens, "output": reader.usage.output_tokens}
    assert shown == expected.get("refusal", expected["text"]), name
    assert reader.reasoning == expected["reasoning"], name
    assert [call_as_listed(call.whole()) for call in reader.calls] == expected["tool_calls"], name
    assert (reader.finish_reason or None) == expected["finish_reason"], name
    assert usage == expected["usage"], name
    assert signatures_in(reader.echo()) == expected.get("signatures", []), name
    if expected["error"]:
        assert expected["error"]["message"] in str(error), name
    else:
        assert bool(error) == (expected["finish_reason"] in ("length", "max_tokens")), name


def test_each_gives_the_expected_result_however_it_is_chunked(recordings):
    for name, body, expected in recordings:
        for chunks in chunkings(body):
            check(chunks, expected, name)


def end_of_finish(body, expected):
    """The length of the shortest start of the body that holds the whole finishing event."""
    if expected["protocol"] == "openai-responses":
        marks = [b'"type":"response.completed"']
    else:
        reason = expected["finish_reason"]
        marks = [f'_reason":{space}"{reason}"'.encode() for space in ("", " ")] + [b"[DONE]"]
    position = min((body.index(mark) for mark in marks if mark in body), default=len(body) - 1)
    return len(body[: body.index(b"\n", position)].rstrip())


def test_no_truncation_before_the_finish_gives_a_reply(recordings):
    for _name, body, expected in recordings:
        step = 5 if expected["tool_calls"] else 97  # Closely, wherever a call is at stake.
        for length in range(0, end_of_finish(body, expected), step):
            error_of([body[:length]], PROVIDERS[expected["protocol"]])
