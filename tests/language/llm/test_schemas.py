import json
from copy import deepcopy

import pytest

from assistant.integrations.tool_servers.patterns import LinearValidator
from assistant.integrations.tool_servers.schemas import usable_schema
from assistant.language.llm.providers import PROVIDERS, remote_model
from assistant.language.llm.types import Prompt, ToolSpec

TEXT, COUNT = {"type": "string"}, {"type": "integer"}
PAIR = {"type": "array", "items": [TEXT, COUNT]}


def body_for(provider, schema):
    before, prompt = deepcopy(schema), Prompt("", (ToolSpec("tool", "Acts.", schema),), ())
    body = remote_model(f"{provider}:m", "http://127.0.0.1/v1", "").request_body(prompt)
    assert schema == before  # The gate checks this one.
    return body


def argument_for(provider, argument):
    schema = {"type": "object", "properties": {"a": argument}, "$defs": {"code": TEXT | {"pattern": "^A"}}}
    return body_for(provider, schema)["tools"][0]["function"]["parameters"]["properties"]["a"]


@pytest.mark.parametrize(
    ("argument", "words"),
    [
        (
            TEXT | {"description": "A code.", "pattern": r"^\d$"},
            r"A code. Must match the regular expression `^\d$`.",
        ),
        (TEXT | {"format": "date", "title": "Day", "maxLength": 10}, 'In the format "date".'),
        (COUNT | {"exclusiveMinimum": 0, "multipleOf": 5}, "Greater than 0. A multiple of 5."),
        ({"type": "array", "items": TEXT, "uniqueItems": True}, "Items must be unique."),
        ({"type": ["integer", "string"]}, 'Its type is one of ["integer", "string"].'),
        ({"type": "object", "additionalProperties": False}, "No other properties."),
        ({"oneOf": [TEXT, COUNT]}, "Must fit exactly one of the choices."),
        ({"allOf": [{"$ref": "#/$defs/code"}]}, "Must match the regular expression `^A`."),
        (
            {"anyOf": [{"$ref": "#/$defs/code"}, {"type": "null"}], "description": "Mine."},
            "Mine. Must match the regular expression `^A`.",
        ),
        ({"anyOf": [{"format": "uri"}, {"type": "null"}], "description": "A."}, 'A. In the format "uri".'),
        ({"not": {}}, "Must be left out."),
        ({"const": "a"}, None),
        ({"type": "array", "items": TEXT, "uniqueItems": False}, None),
    ],
)
def test_gemini_is_told_in_words_what_it_cannot_be_sent(argument, words):
    assert argument_for("gemini", argument).get("description") == words


def test_a_choice_of_numbers_stays_a_number():
    assert argument_for("gemini", {"enum": [1, 2]}) == COUNT | {"description": "One of [1, 2]."}


@pytest.mark.parametrize("provider", ["mistral", "gemini", "llamacpp"])
def test_what_is_dropped_at_the_top_is_in_the_tools_description(provider):
    schema = {"type": "object", "properties": {"a": TEXT}, "not": {"required": ["a"]}}
    function = body_for(provider, schema)["tools"][0]["function"]
    assert function["description"] == 'Acts. Must not fit the schema {"required": ["a"]}.'
    assert "not" not in function["parameters"]


@pytest.mark.parametrize("draft", [{}, {"$schema": "http://json-schema.org/draft-07/schema#"}])
@pytest.mark.parametrize(
    ("more", "valid", "invalid"),
    [
        ({}, ["a", 1, None], [1, "a"]),
        ({"additionalItems": False, "maxItems": 5}, ["a"], ["a", 1, 2]),
        ({"additionalItems": COUNT}, ["a", 1, 2], ["a", 1, "b"]),
        ({"items": [], "additionalItems": COUNT}, [1], ["a"]),
        ({"items": [PAIR, False]}, [["a", 1]], [["a", "b"]]),
        ({"items": TEXT, "additionalItems": False}, ["a", "b"], [1]),
    ],
)
def test_a_draft_07_tuple_keeps_its_meaning(draft, more, valid, invalid):
    validator = LinearValidator(usable_schema({**draft, "properties": {"a": PAIR | more}}))
    assert (validator.is_valid({"a": valid}), validator.is_valid({"a": invalid})) == (True, False)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_no_provider_is_sent_a_draft_07_tuple(provider):
    sent = json.dumps(
        body_for(provider, usable_schema({"properties": {"a": PAIR | {"additionalItems": False}}}))
    )
    assert '"items": [' not in sent and "additionalItems" not in sent and '"maxItems": 2' in sent
    assert ("prefixItems" in sent) != ("Item 2 must fit" in sent)


def test_gemini_gets_a_tuple_as_an_array_of_its_kinds():
    assert argument_for("gemini", {"type": "array", "prefixItems": [TEXT, COUNT], "items": TEXT}) == {
        "type": "array",
        "items": {"anyOf": [TEXT, COUNT]},
        "description": 'Item 1 must fit {"type": "string"}. Item 2 must fit {"type": "integer"}. '
        'Further items must fit {"type": "string"}.',
    }
