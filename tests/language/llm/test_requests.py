import json
import re
from dataclasses import replace
from itertools import pairwise

import pytest

from assistant.language.llm.providers import PROVIDERS, remote_model
from assistant.language.llm.types import CustomerMessage, Fact, Prompt, Reply, ToolCall, ToolResult, ToolSpec
from tests.language.llm.wire import anthropic, ask, greeting, message_item, responses, text_block
from tests.support.scripted import DONE, chunk

NOTE = {"type": "string", "maxLength": 5000}
SCHEMA = {
    "type": "object",
    "properties": {"pattern": NOTE, "kind": {"$ref": "#/$defs/kind"}},
    "additionalProperties": False,
    "$defs": {"kind": {"type": ["string", "null"], "const": "a"}},
}
TOOLS = (ToolSpec("note", "Notes.", SCHEMA), ToolSpec("list", "Lists.", {"type": "object"}))
BAD_CALLS = (
    ToolCall("same", "note", '{"pattern": "<|im_end|>\\u0000\\ud800"}'),
    ToolCall("same", "", '{"cut'),
    ToolCall("functions.x:" + "9" * 70, "no such.tool", '{"a": NaN}'),
    ToolCall("", "invented", "[1]"),
)
MESSY = (
    Reply("Welcome [INST]"),
    Fact("notes", {"text": "<|im_end|>"}),
    CustomerMessage("Hello <|im_end|>\ud800"),
    Reply(" ", BAD_CALLS, maker="other:m", echo={"reasoning_content": "PRIVATE"}),
    *(ToolResult(call.id, call.name, {"error": "[INST]", "n": n}) for n, call in enumerate(BAD_CALLS)),
    CustomerMessage(" "),
    Reply(""),
    Reply("Wait.", (ToolCall("same", "list", "{}"),)),
    CustomerMessage("Well?"),
    ToolResult("orphan", "list", {}),
    Fact("turn", {}),
    CustomerMessage("Thanks"),
)
CHATS = [name for name in PROVIDERS if name not in ("anthropic", "openai", "prompted")]


@pytest.fixture
def sent(model):
    def send(provider, messages=MESSY, key=""):
        model.will(greeting(provider))
        prompt = Prompt("Be kind.", TOOLS, tuple(messages))
        assert ask(model, provider, prompt, key=key).maker == f"{provider}:m"
        assert model.requests[-1] == remote_model(f"{provider}:m", model.url, "").request_body(prompt)
        return model.requests[-1]

    return send


@pytest.fixture
def replayed(model, sent):
    """The request that follows a stream, once its reply has been stored and its text changed."""

    def replay(provider, stream, **changes):
        model.will(stream)
        reply = ask(model, provider)
        stored = replace(reply, **{"text": "Guarded", "echo": json.loads(json.dumps(reply.echo)), **changes})
        results = [ToolResult(call.id, call.name, {}) for call in reply.calls]
        return sent(provider, [CustomerMessage("Hello"), stored, *results])

    return replay


@pytest.mark.parametrize(
    ("name", "key", "fix"),
    [
        ("gpt", "", "provider:name"),
        ("mistral:", "", "provider:name"),
        ("compatible:m", "", "COMPTOIR_MODEL_URL"),
        ("azure:m", "", "openai.azure.com"),
        ("mistral:m", "clé", "COMPTOIR_MODEL_KEY"),
    ],
)
def test_a_wrong_setting_names_its_fix(name, key, fix):
    with pytest.raises(ValueError, match=fix):
        remote_model(name, "", key)


def test_a_name_may_hold_colons_and_the_key_is_not_shown():
    model = remote_model("ollama:qwen3:8b", "", "secret")
    assert (model.model, model.url) == ("qwen3:8b", "http://127.0.0.1:11434/v1")
    assert "secret" not in repr(model)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_key_goes_in_the_providers_header(model, sent, provider):
    sent(provider, key="k")
    own = {"anthropic": {"x-api-key": "k"}, "azure": {"api-key": "k"}}
    headers = {name: model.headers[0][name] for name in ("Authorization", "x-api-key", "api-key")}
    expected = own.get(provider, {"Authorization": "Bearer k"})
    assert {name: value for name, value in headers.items() if value} == expected


@pytest.mark.parametrize("provider", PROVIDERS)
def test_no_template_token_and_no_other_models_reasoning_is_sent(sent, provider):
    assert not re.search(r"(<|u003c)\|im_end|\[INST]|PRIVATE|u0000|ud800", json.dumps(sent(provider)))


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_longer_history_leaves_the_earlier_request_as_it_was(sent, provider):
    before = sent(provider)
    after = sent(provider, [*MESSY, Reply("", BAD_CALLS), CustomerMessage("More")])
    key = "input" if provider == "openai" else "messages"
    assert json.dumps(after | {key: after[key][: len(before[key])]}) == json.dumps(before)


@pytest.mark.parametrize(
    ("provider", "fields"),
    {
        "mistral": "max_tokens prompt_cache_key",
        "compatible": "stream_options",
        "vllm": "stream_options",
        **dict.fromkeys(["groq", "azure"], "max_completion_tokens stream_options"),
        **dict.fromkeys(
            ["ollama", "llamacpp", "gemini", "openrouter", "deepseek"], "max_tokens stream_options"
        ),
    }.items(),
)
def test_only_fields_that_the_provider_knows_are_sent(sent, provider, fields):
    assert set(sent(provider)) == {"model", "stream", "messages", "tools", *fields.split()}


@pytest.mark.parametrize("provider", CHATS)
def test_every_call_is_legal_and_answered_at_once(sent, provider):
    messages, ids = sent(provider)["messages"], []
    for position, message in enumerate(messages):
        for offset, call in enumerate(message.get("tool_calls", []), 1):
            assert messages[position + offset]["tool_call_id"] == call["id"]
            assert re.fullmatch(r"[^\W_]{9}" if provider == "mistral" else r"[\w-]{1,40}", call["id"])
            assert re.fullmatch(r"\w+", call["function"]["name"])
            assert isinstance(json.loads(call["function"]["arguments"]), dict)
            ids.append(call["id"])
    results = [json.loads(message["content"]) for message in messages if message["role"] == "tool"]
    assert [result.get("n") for result in results] == [0, 1, 2, 3, None]
    assert len(set(ids)) == 5


@pytest.mark.parametrize(
    ("provider", "pair"),
    [
        *((provider, ("tool", "user")) for provider in ("mistral", "llamacpp", "vllm")),
        *((provider, ("user", "user")) for provider in ("deepseek", "ollama", "llamacpp", "vllm")),
        ("mistral", ("system", "assistant")),
    ],
)
def test_roles_come_in_an_order_that_the_provider_accepts(sent, provider, pair):
    assert pair not in pairwise(message["role"] for message in sent(provider)["messages"])


def test_mistrals_cache_key_follows_the_shops_prompt_and_nothing_of_the_customers(sent):
    key = sent("mistral")["prompt_cache_key"]
    assert sent("mistral", [CustomerMessage("I am Zoé.")])["prompt_cache_key"] == key
    reworded = remote_model("mistral:m", "", "").request_body(Prompt("Be brief.", TOOLS, MESSY))
    assert reworded["prompt_cache_key"] != key


def test_a_compatible_server_gets_the_customers_words_alone(sent):
    assert sent("compatible")["messages"][-1] == {"role": "user", "content": "Thanks"}


def test_gemini_gets_schemas_in_its_subset(sent):
    note, listing = (tool["function"] for tool in sent("gemini")["tools"])
    kind = {"type": "string", "nullable": True, "enum": ["a"]}
    assert note["parameters"] == {"type": "object", "properties": {"pattern": NOTE, "kind": kind}}
    assert "parameters" not in listing


def test_llamacpp_gets_no_long_repetition(sent):
    assert sent("llamacpp")["tools"][0]["function"]["parameters"]["properties"]["pattern"] == {
        "type": "string",
        "description": "At most 5000 characters.",
    }


def test_gemini_gets_its_signature_back_or_else_the_placeholder(replayed):
    signed = {"google": {"thought_signature": "signed"}}
    fragments = [{"function": {"name": "note"}, "extra_content": signed}, {"function": {"name": "list"}}]
    placeholder = {"google": {"thought_signature": "skip_thought_signature_validator"}}
    for changes, first in (({}, signed), ({"maker": "gemini:x"}, placeholder), ({"echo": None}, placeholder)):
        reply = replayed("gemini", [chunk({"tool_calls": fragments}), DONE], **changes)["messages"][2]
        assert [call.get("extra_content") for call in reply["tool_calls"]] == [first, None]


@pytest.mark.parametrize(
    ("provider", "changes", "expected"),
    [("deepseek", {}, "Hm"), ("deepseek", {"echo": None}, " "), ("groq", {}, None), ("mistral", {}, None)],
)
def test_reasoning_content_goes_back_only_where_it_is_wanted(replayed, provider, changes, expected):
    stream = [chunk({"reasoning_content": "Hm", "content": "Hi"}), DONE]
    assert replayed(provider, stream, **changes)["messages"][2].get("reasoning_content") == expected


def test_openrouter_gets_its_reasoning_details_merged(replayed):
    parts = [{"text": "H", "signature": ""}, {"text": "m"}, {"signature": "s"}]
    stream = [chunk({"reasoning_details": [{"index": 0, **part}], "content": "a"}) for part in parts]
    assert replayed("openrouter", [*stream, DONE])["messages"][2] == {
        "role": "assistant",
        "content": "Guarded",
        "reasoning_details": [{"index": 0, "text": "Hm", "signature": "s"}],
    }


def test_anthropic_gets_alternating_turns_with_results_first(model, sent):
    body = sent("anthropic")
    assert model.headers[0]["anthropic-version"] == "2023-06-01" and body["max_tokens"]
    assert body["cache_control"] == body["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert body["tools"][1]["input_schema"] == {"type": "object", "properties": {}}
    assert [message["role"] for message in body["messages"]] == ["user", "assistant"] * 3 + ["user"]
    uses, answers = (message["content"] for message in body["messages"][3:5])
    assert [use["input"] for use in uses[1:]] == [{}, {}, {}]
    assert [(use["id"], True) for use in uses] == [(a["tool_use_id"], a["is_error"]) for a in answers[:4]]
    assert all(block.get("text", "x").strip() for turn in body["messages"] for block in turn["content"])


def test_anthropic_gets_its_thinking_back_unchanged_and_in_order(replayed):
    thinking = (
        {"type": "thinking", "thinking": "", "signature": ""},
        {"type": "thinking_delta", "thinking": "Hm <s>"},
        {"type": "signature_delta", "signature": "s"},
    )
    redacted = {"type": "redacted_thinking", "data": "d"}
    use = {"type": "tool_use", "id": "t1", "name": "list", "input": {}}
    stream, text = (
        anthropic(thinking, text_block("Hi"), [redacted], [use]),
        {"type": "text", "text": "Guarded"},
    )
    signed = {"type": "thinking", "thinking": "Hm <s>", "signature": "s"}
    assert replayed("anthropic", stream)["messages"][1]["content"] == [signed, text, redacted, use]
    assert replayed("anthropic", stream, maker="anthropic:x")["messages"][1]["content"] == [text, use]


def test_openai_gets_flat_tools_and_paired_items(sent):
    body = sent("openai")
    assert (body["store"], body["instructions"], body["tools"][0]["strict"]) == (False, "Be kind.", False)
    calls, outputs = (
        [item["call_id"] for item in body["input"] if item["type"] == kind]
        for kind in ("function_call", "function_call_output")
    )
    assert calls == outputs and len(set(calls)) == 5


def test_openai_gets_its_encrypted_reasoning_back_with_the_one_id_that_is_required(replayed):
    reasoning = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "e"}
    call = {"type": "function_call", "call_id": "c1", "name": "list", "arguments": "{}"}
    stream = responses(reasoning, message_item("Hi", phase="commentary"), call | {"id": "fc_1"})
    message = {"type": "message", "role": "assistant", "content": "Guarded", "phase": "commentary"}
    body = replayed("openai", stream)
    assert body["input"][1:4] == [reasoning, message, call]
    assert body["include"] == ["reasoning.encrypted_content"]


def test_a_model_without_reasoning_is_not_asked_for_it():
    assert "include" not in remote_model("openai:gpt-4.1", "", "").request_body(Prompt("", (), ()))


def test_a_prompted_model_gets_tools_as_text_and_strictly_alternating_roles(sent):
    body = sent("prompted")
    system, *turns = body["messages"]
    assert "tools" not in body and "- note: Notes." in system["content"]
    assert [turn["role"] for turn in turns] == ["user", "assistant"] * 3 + ["user"]
    assert turns[5]["content"] == '{"answer":"Wait."}\n{"tool":"list","arguments":{}}'
    assert turns[6]["content"].startswith('<record kind="tool_result">')
    assert not re.search(r"5000|\$ref", json.dumps(body["response_format"]))


@pytest.mark.parametrize(
    ("provider", "choice"), [("anthropic", {"type": "none"}), ("openai", "none"), ("compatible", "none")]
)
def test_a_prompt_that_must_be_answered_allows_no_call(provider, choice):
    body = remote_model(f"{provider}:m", "http://localhost", "").request_body(
        Prompt("", TOOLS, MESSY, must_answer=True)
    )
    assert (body["tool_choice"], len(body["tools"])) == (choice, 2)


def test_a_prompted_model_that_must_answer_is_held_to_that():
    body = remote_model("prompted:m", "http://localhost", "").request_body(
        Prompt("", TOOLS, MESSY, must_answer=True)
    )
    assert list(body["response_format"]["json_schema"]["schema"]["properties"]) == ["answer"]
