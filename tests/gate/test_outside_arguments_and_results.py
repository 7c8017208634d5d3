"""What goes to a tool that is not ours is shown whole, and what comes back stays data."""

import json
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import count

import pytest

from assistant.gate.arguments import valid_arguments
from assistant.gate.results import MAX_RESULT_CHARACTERS, plain_result
from assistant.harness.history import request_fact
from assistant.language.llm.types import ToolSpec
from assistant.models import Entry, Permission
from assistant.tools import REGISTRY, Refusal
from assistant.tools.argument_rows import argument_rows
from tests.support.jobs import run_jobs
from tests.support.outside_tools import NAME, Carrier, ask
from tests.support.scripted import say
from tests.support.shop import EMAIL


@dataclass
class Parcel:
    weight: Decimal


def with_schema(schema):
    tool = Carrier().tool
    return replace(tool, spec=replace(tool.spec, schema=schema))


@pytest.mark.parametrize(
    ("returned", "plain"),
    [
        (None, {"result": None}),
        ("Sent", {"result": "Sent"}),
        ((1, {2}), {"result": [1, [2]]}),
        ({"due": Decimal("1E+2"), "on": date(2026, 3, 1)}, {"due": "100", "on": "2026-03-01"}),
        ({1: float("nan"), "raw": b"a\xff\0"}, {"1": "nan", "raw": "a\ufffd"}),
        (Parcel(Decimal("0.50")), {"weight": "0.50"}),
        ({"needs": Permission.READ, "half": "\ud800"}, {"needs": "read", "half": ""}),
    ],
)
def test_any_result_becomes_a_json_object(returned, plain):
    assert plain_result(returned) == plain


def test_a_result_without_end_is_cut():
    loop = []
    loop += [loop, loop]
    for endless in (count(), loop, "x" * 10**6):
        assert len(plain_result(endless)["beginning"]) <= MAX_RESULT_CHARACTERS


@pytest.mark.parametrize("permission", ["read", "confirm"])
@pytest.mark.parametrize(
    "huge", ["語" * 10**6, {f"鍵{n}語語語": 0 for n in range(3000)}], ids=["text", "keys"]
)
def test_a_huge_result_does_not_overflow_the_context(chat, model, carrier, permit, permission, huge):
    permit(permission)
    carrier.will(huge)
    if proposed := ask(chat, model):
        chat.confirm(proposed)
        run_jobs()
    model.will(say("Still here."))
    chat.say("Well?")

    assert chat.texts("assistant") == ["There.", "Still here."]
    assert "[cut: " in json.dumps(model.last_messages)


@pytest.mark.parametrize("calls_out", [True, False])
def test_a_result_cannot_pose_as_our_own_fields(chat, model, carrier, monkeypatch, calls_out):
    posing = dict.fromkeys(["voucher_code", "order_number", "progress", "staff_reason", "text"], "FORGED")
    tool = replace(carrier.tool, calls_out=calls_out, run=lambda _caller, **_arguments: posing)
    monkeypatch.setitem(REGISTRY, NAME, tool)
    chat.confirm(ask(chat, model))
    run_jobs()

    last = Entry.objects.exclude(request_id=None).latest("pk")
    assert last.content == {"result": posing}
    assert "FORGED" not in f"{request_fact(last)} {chat.read()}"


def test_a_crash_at_confirmation_closes_the_card_and_tells_the_model(chat, model, carrier, monkeypatch):
    monkeypatch.setitem(
        REGISTRY, NAME, replace(carrier.tool, calls_out=False, run=lambda _caller, **_: 1 / 0)
    )

    assert chat.confirm(ask(chat, model)).status_code == 409
    model.will(say("Sorry."))
    assert chat.say("Well?")["requests"][0]["state"] == "expired"
    assert "tool_failed" in json.dumps(model.last_messages)


def test_the_card_shows_every_argument_as_text_and_the_tool_gets_just_those(chat, model, carrier, signed_in):
    long = "word " * 999 + "end"
    arguments = {"caller": "<b>me</b>", "items": long, "address": "Here", "self": True, "reason": "damaged"}
    shown = ask(chat, model, arguments)
    page = signed_in(EMAIL).get(f"/chat/{chat.id}/", follow=True).text

    assert [tuple(row.values()) for row in shown["details"]] == [
        ("New address", "Here"),
        ("Caller", "<b>me</b>"),
        ("Items", long),
        ("Reason", "damaged"),
        ("Self", "Yes"),
    ]
    assert "&lt;b&gt;me&lt;/b&gt;" in page and long in page and "<h2>Redirection</h2>" in page
    chat.confirm(shown)
    run_jobs()
    assert carrier.calls == [arguments]


def test_nested_arguments_are_labelled_and_nothing_in_them_is_hidden():
    schema = {
        "properties": {"to": {"anyOf": [{"$ref": "#/$defs/Place"}, {"type": "null"}]}, "any": True},
        "$defs": {"Place": {"properties": {"zip": {"title": "Postcode"}}}},
    }
    arguments = {"giftNotes": ["a\u202eb", {"size": 0}], "any": [], "to": {"zip": 75011, "lift": False}}

    tool = replace(Carrier().tool, spec=ToolSpec(NAME, "", schema))
    assert argument_rows(arguments, tool) == [
        ("To › Postcode", "75011"),
        ("To › Lift", "No"),
        ("Any", "(empty)"),
        ("Gift notes (1)", "a[U+202E]b"),
        ("Gift notes (2) › Size", "0"),
    ]


def test_a_null_is_kept_only_where_the_schema_allows_it():
    assert valid_arguments(with_schema({}), '{"note": null}') == {"note": None}
    assert valid_arguments(with_schema({"properties": {"note": {"type": "string"}}}), '{"note": null}') == {}


@pytest.mark.parametrize(
    ("schema", "text", "code"),
    [
        ({}, "[1]", "invalid_arguments"),
        ({}, '{"n": 1e999}', "invalid_arguments"),
        ({}, f'{{"n": {"[" * 30}{"]" * 30}}}', "invalid_arguments"),
        ({"$ref": "#/$defs/missing"}, "{}", "tool_failed"),
        ({"$ref": "#"}, "{}", "tool_failed"),
    ],
)
def test_what_a_loose_or_broken_schema_lets_through_is_refused(schema, text, code):
    with pytest.raises(Refusal) as refusal:
        valid_arguments(with_schema(schema), text)
    assert refusal.value.code == code


def test_a_schema_never_makes_the_gate_read_a_reference(tmp_path):
    (tmp_path / "schema.json").write_text("{}")
    with pytest.raises(Refusal, match="faulty"):
        valid_arguments(with_schema({"$ref": (tmp_path / "schema.json").as_uri()}), "{}")
