import json

import pytest

from assistant.language.llm.providers import possible_bodies, remote_model
from assistant.language.llm.types import CustomerMessage, ModelError, Prompt, Reply
from tests.language.llm.wire import greeting
from tests.support.scripted import HttpError

NAME = "openai:ft:gpt-4.1:shop"
ITEM = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "e"}


def prompt_after(*layout):
    reply = Reply("Hi", maker=NAME, echo={"layout": list(layout)})
    return Prompt("", (), (CustomerMessage("Hello"), reply, CustomerMessage("Well?")))


def refusal(status=400, **error):
    return HttpError(status, json.dumps({"error": error}))


def reasoning_in(body):
    return "include" in body, ITEM in body["input"]


@pytest.mark.parametrize(
    ("answer", "is_remembered"),
    [
        (refusal(message="Encrypted content is not supported with this model."), True),
        (refusal(message="Invalid value.", param="include"), True),
        (refusal(message="Unknown parameter: 'include'."), True),
        (refusal(message="It could not be verified.", code="invalid_encrypted_content"), False),
        (refusal(404, message="Item with id 'rs_1' not found."), False),
    ],
)
def test_a_call_whose_reasoning_is_refused_is_made_again_without(model, answer, is_remembered):
    remote, prompt = remote_model(NAME, model.url, ""), prompt_after(ITEM)
    model.will(answer, greeting("openai"), greeting("openai"))
    assert [remote.reply(prompt, on_text=len, timeout_seconds=10).text for _ in range(2)] == ["Hi", "Hi"]
    later = (not is_remembered, not is_remembered)
    assert list(map(reasoning_in, model.requests)) == [(True, True), (False, False), later]
    assert all(body in possible_bodies(NAME, prompt) for body in model.requests)


@pytest.mark.parametrize(
    ("message", "calls"), [("The input must include a message.", 1), ("Unknown parameter: 'include'.", 2)]
)
def test_a_refusal_that_stands_is_reported(model, message, calls):
    model.otherwise = lambda _body: refusal(message=message)
    with pytest.raises(ModelError, match=message):
        remote_model(NAME, model.url, "").reply(prompt_after(ITEM), on_text=len, timeout_seconds=10)
    assert len(model.requests) == calls


def test_reasoning_without_an_id_or_a_sequel_is_not_replayed():
    without_id = {key: value for key, value in ITEM.items() if key != "id"}
    body = remote_model(NAME, "", "").request_body(prompt_after(without_id, {"type": "message"}, ITEM))
    assert [item["type"] for item in body["input"]] == ["message"] * 3
