import json

import pytest

from assistant.llm.chat_completions import read_reply
from assistant.llm.types import ModelError
from tests.support.environment import outside_data
from tests.support.scripted import DONE, chunk


def read(*chunks):
    return read_reply(chunks, lambda _text: None)


def test_text_is_the_same_however_the_bytes_are_cut():
    stream = (
        chunk({"content": "é"})
        + ': ping\n\ndata:{"choices":[{"delta":{"content":"\u2028🙂"}}]}\n\n'.encode()
        + DONE
    )
    for body in (stream, stream.replace(b"\n", b"\r\n"), stream.rstrip()):
        assert read(*(body[index : index + 1] for index in range(len(body)))).text == "é\u2028🙂"


def test_fragments_of_parallel_calls_are_joined_by_index():
    def fragment(index, arguments, **head):
        function = {"name": head.pop("name", ""), "arguments": arguments}
        return chunk({"tool_calls": [{"index": index, "function": function, **head}]})

    reply = read(
        fragment(0, '{"a"', id="x", name="one"),
        fragment(1, "{}", id="y", name="two"),
        fragment(0, ":1}", id=""),
        DONE,
    )
    assert [(call.id, call.name, call.arguments) for call in reply.calls] == [
        ("x", "one", '{"a":1}'),
        ("y", "two", "{}"),
    ]


def test_an_error_after_the_finish_voids_the_reply():
    with pytest.raises(ModelError, match="Overloaded"):
        read(chunk({"content": "Hi"}, "stop"), b'data: {"error": {"message": "Overloaded"}}\n\n', DONE)


def test_the_recorded_streams_give_their_text_and_calls():
    folder = outside_data("provider-streams")
    recorded = json.loads((folder / "expected.json").read_text())
    chats = {name: expected for name, expected in recorded.items() if expected["protocol"] == "openai-chat"}
    assert chats
    for name, expected in chats.items():
        if expected["error"] or expected["finish_reason"] == "length":
            with pytest.raises(ModelError):
                read((folder / name).read_bytes())
            continue
        reply = read((folder / name).read_bytes())
        assert reply.text == expected.get("refusal", expected["text"]), name
        calls = [
            {"id": c.id, "name": c.name, "arguments": json.loads(c.arguments or "{}")} for c in reply.calls
        ]
        assert calls == expected["tool_calls"], name
