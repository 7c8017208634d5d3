import json

import pytest
from jsonschema import Draft202012Validator

from assistant.language.llm.providers import remote_model
from assistant.language.llm.types import Failure, ModelError, Prompt, ToolSpec
from tests.language.llm.wire import error_of, read, reader_for
from tests.support.scripted import DONE, chunk

TEXT = 'Voilà "1" {a}\\\n🙂'


def written(text):
    return [*(chunk({"content": character}) for character in text), chunk({}, "stop"), DONE]


@pytest.mark.parametrize("frame", ["%s", "```json\n%s\n```", "<think>{</think>%s", "Sure: %s Bye."])
@pytest.mark.parametrize("ensure_ascii", [True, False])
def test_only_the_answers_text_is_shown(frame, ensure_ascii):
    answer = json.dumps({"answer": TEXT}, ensure_ascii=ensure_ascii)
    assert read(written(frame % answer), "prompted").text == TEXT


def test_the_answer_is_shown_as_it_is_written():
    assert list(reader_for("prompted").read(written('{"answer": "a\\nb"}'))) == ["a", "\n", "b"]


def test_plain_speech_is_taken_as_the_answer():
    assert read(written("Hello."), "prompted").text == "Hello."


@pytest.mark.parametrize(
    ("text", "name", "arguments"),
    [
        ('{"tool": "note", "arguments": {"answer": "x"}}', "note", '{"answer": "x"}'),
        ('<tool_call>{"name": "note", "arguments": {}}</tool_call>', "note", "{}"),
        ('{"tool": "invented"}', "invented", "{}"),
        ('{"tool": "note", "arguments": [1]}', "note", "[1]"),
    ],
)
def test_a_call_is_never_shown_and_is_left_for_the_gate_to_judge(text, name, arguments):
    reply = read(written(text), "prompted")
    assert (reply.text, [(call.name, call.arguments) for call in reply.calls]) == ("", [(name, arguments)])


@pytest.mark.parametrize(
    "text", ['{"answer": "Cut', '{"tool": "note", "arguments": {}', '{"other": 1}', "[1]", "```json\n```", ""]
)
def test_anything_else_is_unusable(text):
    assert error_of(written(text), "prompted").failure == Failure.UNUSABLE


def test_the_schema_allows_an_answer_or_a_known_call():
    tool = ToolSpec("note", "", {"properties": {"text": {"type": "string"}}, "required": ["text"]})
    body = remote_model("prompted:m", "http://127.0.0.1/v1", "").request_body(Prompt("", (tool,), ()))
    is_valid = Draft202012Validator(body["response_format"]["json_schema"]["schema"]).is_valid
    assert is_valid({"answer": "Hi"}) and is_valid({"tool": "note", "arguments": {"text": "a"}})
    assert not is_valid({"tool": "note", "arguments": {}})
    assert not is_valid({"tool": "other", "arguments": {"text": "a"}})


def test_json_inside_an_answer_is_never_shown():
    nested, shown = json.dumps({"answer": ' {"tool": "note"}'}), []
    with pytest.raises(ModelError, match="JSON inside"):
        shown.extend(reader_for("prompted").read(written(nested)))
    assert "{" not in "".join(shown)
