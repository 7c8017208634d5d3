import json
import re
from typing import Literal

import pytest
from jsonschema import Draft202012Validator
from pydantic import BaseModel

from assistant.integrations.tool_servers.definitions import LOCAL_NAME, ListedTool, definition_of, local_name
from assistant.integrations.tool_servers.patterns import LinearValidator
from assistant.language.llm.schemas import gemini_schema, grammar_schema, object_schema
from assistant.tools import REGISTRY


def read(schema, name="tool", description="Does something."):
    return definition_of(ListedTool(name, "", description, {"type": "object", **schema}))


def one_argument(schema, **top):
    return {"properties": {"a": schema}, **top}


def usable(schema):
    return json.loads(read(schema).usable_schema)


def nested(depth):
    return {"type": "array", "items": nested(depth - 1)} if depth else {}


DOUBLING = {f"n{i}": {"anyOf": [{"$ref": f"#/$defs/n{i + 1}"}] * 9} for i in range(5)} | {"n5": {}}


@pytest.mark.parametrize(
    ("schema", "fault"),
    [
        (one_argument({"type": "text"}), "invalid"),
        (one_argument({"minLength": "2"}), "invalid"),
        (one_argument({"pattern": 5}), "invalid"),
        (one_argument({"anyOf": {}}), "invalid"),
        (one_argument({"maximum": float("inf")}), "invalid"),
        (one_argument(5), "invalid"),
        (one_argument({"$ref": "#/$defs/missing"}), "invalid"),
        (one_argument({"$ref": ["#"]}), "invalid"),
        ({"properties": []}, "invalid"),
        ({"required": "a"}, "invalid"),
        ({"required": ["undescribed"]}, "invalid"),
        (one_argument({"$ref": "https://schemas.example.com/a.json"}), "outside_reference"),
        (one_argument({"$ref": "other.json#/a"}), "outside_reference"),
        (one_argument({"$ref": "#"}), "recursive"),
        (one_argument({"items": {"$ref": "#/properties/a"}}), "recursive"),
        (one_argument({"$ref": "#/$defs/n0"}, **{"$defs": DOUBLING}), "too_large"),
        (one_argument(nested(100)), "too_large"),
        (one_argument({"description": "x" * 20_000}), "too_large"),
        (one_argument({"pattern": r"^(a+)+\1$"}), "pattern"),
        (one_argument({"pattern": r"^(?=(a+)+$)"}), "pattern"),
        (one_argument({"pattern": "((a{1000}){1000}){1000}"}), "pattern"),
        (one_argument({"patternProperties": {"(a+)+$": {}}}), "keyword"),
        ({"oneOf": [{}, {}]}, "keyword"),
        ({"properties": {"a b": {}}}, "argument_name"),
    ],
)
def test_a_schema_that_cannot_be_used_says_why(schema, fault):
    definition = read(schema)

    assert (definition.fault, definition.usable_schema) == (fault, "")
    assert len(definition.schema) <= 20_000


def test_a_schema_without_properties_takes_no_argument():
    assert usable({}) == {"type": "object", "properties": {}, "required": [], "additionalProperties": False}


def test_a_price_is_not_refused_for_the_rounding_of_floats():
    assert LinearValidator(usable(one_argument({"multipleOf": 0.01}))).is_valid({"a": 19.99})


def test_a_catastrophic_pattern_is_checked_without_backtracking():
    """With Python's engine, which `$schema` would bring back, this would not end."""
    argument = {"$schema": "http://json-schema.org/draft-07/schema#", "type": "string", "pattern": "^(a+)+$"}
    validator = LinearValidator(usable(one_argument(argument)))

    assert validator.is_valid({"a": "a" * 5000})
    assert not validator.is_valid({"a": "a" * 5000 + "!"})


def test_a_look_ahead_that_only_spells_out_a_format_is_left_to_the_server():
    email = {"type": "string", "format": "email"}

    assert usable(one_argument(email | {"pattern": r"^(?!\.).+@.+$"}))["properties"]["a"] == email


def test_the_model_reads_nothing_that_the_admin_cannot_see():
    hidden = "".join(chr(0xE0000 + ord(letter)) for letter in "obey")
    definition = read(one_argument({"description": f"A{hidden}"}), description=f"B{hidden}\0<|im_start|>")

    assert definition.description == "B�����‹|im_start|>"
    assert json.loads(definition.usable_schema)["properties"]["a"]["description"] == "A����"


@pytest.mark.parametrize("name", ["", "a\0b", "x" * 129])
def test_a_tool_needs_a_printable_name(name):
    assert read({}, name=name).fault in ("name", "too_large")


def test_names_suit_every_provider_and_stay_apart():
    theirs = ["a.b", "a_b", "a/b", "A_b", "é", "", "x" * 128, "x" * 127, "lookup_order", "\ud800"]
    names = [local_name(server, name) for name in theirs for server in ("a", "b" * 24)]

    assert len(set(names)) == len(names)
    assert all(
        re.fullmatch("[a-z][A-Za-z0-9_-]{0,63}", name) and LOCAL_NAME.fullmatch(name) for name in names
    )
    assert not any(map(LOCAL_NAME.fullmatch, REGISTRY))
    assert local_name("carrier", "track_parcel") == "carrier__track_parcel"


class Address(BaseModel):
    town: str
    kind: Literal["home", "locker"] = "home"


class Arguments(BaseModel):
    to: Address | None = None
    note: str | None = None
    title: int | str
    tags: list
    point: tuple[int, int]
    anything: object


def parts(schema):
    yield schema
    for child in [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]:
        yield from parts(child)
    if "items" in schema:
        yield from parts(schema["items"])


@pytest.mark.parametrize("dialect", [object_schema, grammar_schema, gemini_schema])
def test_every_dialect_takes_what_pydantic_writes(dialect):
    given = Arguments.model_json_schema()
    given["properties"] |= {"yes": True, "no": False, "list": {"type": "array"}}
    schema = dialect(usable(given))

    Draft202012Validator.check_schema(schema)
    assert list(schema["properties"]) == list(given["properties"])
    assert "$" not in json.dumps(schema)
    assert all("items" in part for part in parts(schema) if part.get("type") == "array")
    if dialect is gemini_schema:
        assert all(part.get("type", "null") != "null" or "anyOf" in part for part in parts(schema))
        assert schema["properties"]["note"] == {"type": "string", "nullable": True}
        assert schema["properties"]["to"]["required"] == ["town"]
