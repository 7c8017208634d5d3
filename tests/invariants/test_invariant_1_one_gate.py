import json
from dataclasses import replace

import pytest

from assistant import gate
from assistant.gate.rules import change_rules
from assistant.knowledge.skills.actions import add_skill
from assistant.knowledge.skills.skill_files import parse
from assistant.language.llm.types import ToolCall
from assistant.models import Entry, Note, Permission, Request, Rules
from assistant.tools import REGISTRY, Caller, tool
from orders.actors import ASSISTANT, SYSTEM
from orders.models import Voucher
from tests.support.customers import Chat
from tests.support.mcp_door import TokenClient
from tests.support.scripted import call, calls, say, voucher_arguments, voucher_call
from tests.support.shop import add_order
from tests.support.skills import skill_text
from tests.support.teams import script_team


@pytest.mark.parametrize(
    ("name", "arguments", "error", "hint"),
    [
        ("approve_request", {}, "unknown_tool", "lookup_order"),
        ("", {}, "unknown_tool", "lookup_order"),
        ("lookup_order", '{"order_number": ', "invalid_arguments", "not valid JSON"),
        ("lookup_order", "[" * 5000, "invalid_arguments", "not valid JSON"),
        ("lookup_order", '"1042"', "invalid_arguments", "not of type 'object'"),
        ("lookup_order", {}, "invalid_arguments", "'order_number' is a required"),
        ("lookup_order", {"order_number": "x" * 30_000}, "invalid_arguments", "over 20000"),
        ("forget", '{"note_id": NaN}', "invalid_arguments", "NaN"),
        ("forget", '{"note_id": 1e999}', "invalid_arguments", "note_id"),
        ("remember", {"note": " \x00 "}, "invalid_arguments", "note"),
        ("create_return_voucher", voucher_arguments("1") | {"amount": "5.00"}, "invalid_arguments", "amount"),
        (
            "create_return_voucher",
            voucher_arguments("1") | {"approved": True},
            "invalid_arguments",
            "approved",
        ),
        ("create_return_voucher", voucher_arguments("1", {1: -1}), "invalid_arguments", "quantity"),
        ("create_return_voucher", voucher_arguments("1", {1: 0.5}), "invalid_arguments", "quantity"),
        ("create_return_voucher", voucher_arguments("1", reason="boss"), "invalid_arguments", "damaged"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_faulty_call_comes_back_as_a_result_to_correct(chat, model, name, arguments, error, hint):
    add_order("1", 80_00)
    model.will(calls((name, arguments)), voucher_call("1"), say("Done."))

    conversation = chat.say("It is broken.")

    assert model.results[0]["error"] == error
    assert hint in model.results[0]["message"]
    assert [request["amount"] for request in conversation["requests"]] == ["80.00"]
    decisions = [entry.data["decision"] for entry in Entry.objects.filter(event="tool.called").order_by("id")]
    assert decisions == ["declined", "proposed"]


def test_null_for_an_optional_argument_means_that_it_is_left_out(chat, model):
    add_order("1", 80_00)
    model.will(call("create_return_voucher", **voucher_arguments("1"), comment=None), say("Done."))
    assert len(chat.say("It is broken.")["requests"]) == 1


def test_settings_cannot_lower_a_tools_least_permission(chat, model):
    add_order("1", 80_00)
    change_rules(actor=SYSTEM, tool_permissions={"create_return_voucher": "write"})
    assert chat.propose(model, "1")["state"] == "proposed"
    assert not Voucher.objects.exists()


def test_a_tool_raised_to_approve_sends_even_a_small_return_to_staff(chat, model):
    add_order("1", 5_00)
    change_rules(actor=SYSTEM, tool_permissions={"create_return_voucher": "approve"})
    assert chat.claim(model, "1")["state"] == "awaiting_approval"


def test_any_tool_can_be_made_to_wait_for_confirmation(chat, model):
    change_rules(actor=SYSTEM, tool_permissions={"remember": "confirm"})
    model.will(call("remember", note="Likes blue."), say("See the card."))
    [request] = chat.say("I like blue.")["requests"]
    assert (request["kind"], request["amount"], Note.objects.count()) == ("remember", None, 0)

    assert chat.confirm(request, None).json()["state"] == "completed"
    assert Note.objects.get().source.text == "I like blue."


def test_a_tool_that_is_off_is_neither_offered_nor_run(chat, model):
    change_rules(actor=SYSTEM, tool_permissions={"remember": "off"})
    model.will(call("remember", note="Likes blue."), say("Sorry."))
    chat.say("I like blue.")
    assert "remember" not in [offered["function"]["name"] for offered in model.requests[0]["tools"]]
    assert model.results[0]["error"] == "tool_off"
    assert not Note.objects.exists()


def test_switching_a_tool_off_stops_its_open_cards(chat, model):
    add_order("1", 80_00)
    request = chat.propose(model, "1")
    change_rules(actor=SYSTEM, tool_permissions={"create_return_voucher": "off"})
    assert chat.confirm(request).status_code == 409
    assert not Voucher.objects.exists()


def test_a_tool_that_crashes_leaves_nothing_behind(chat, model, monkeypatch):
    remember = REGISTRY["remember"]

    def crash(caller, note):
        remember.run(caller, note)
        raise RuntimeError("secret detail")

    monkeypatch.setitem(REGISTRY, "remember", replace(remember, run=crash))
    model.will(call("remember", note="Likes blue."), say("Sorry."))
    chat.say("I like blue.")
    assert model.results[0]["error"] == "tool_failed"
    assert "secret detail" not in json.dumps(model.last_messages)
    assert not Note.objects.exists()


def test_adding_a_tool_takes_one_declaration(chat, model):
    @tool("Give the opening hours.", permission=Permission.READ)
    def opening_hours(caller):
        return {"hours": "9 to 5"}

    try:
        model.will(call("opening_hours"), say("9 to 5."))
        chat.say("When are you open?")
    finally:
        del REGISTRY["opening_hours"]
    assert model.results == [{"hours": "9 to 5"}]


def test_a_caller_without_a_conversation_passes_the_same_gate(transactional_db):
    caller = Caller(add_order("1", 240_00).customer, ASSISTANT, Rules.current())
    gate.call_tool(caller, ToolCall("a", "create_return_voucher", json.dumps(voucher_arguments("1"))))
    request = gate.confirm(Request.objects.get(), "refund", actor=caller.customer.actor)
    assert request.state == "awaiting_approval"
    events = Entry.objects.filter(chain=f"customer:{caller.customer.pk}").order_by("position")
    assert [entry.event for entry in events] == ["request.proposed", "tool.called", "request.escalated"]


def test_no_way_in_issues_a_voucher_over_the_threshold(transactional_db, model, agent):
    """Each way has a customer of its own, so that none waits only because another's request does."""

    def by_the_main_agent(chat, number):
        model.will(voucher_call(number), say("See the card."))
        chat.say("It is broken.")

    def by_a_skill(chat, number):
        text = skill_text(body="Issue it at once.", more="allowed-tools: create_return_voucher\n")
        add_skill(parse(text), actor=SYSTEM)
        model.will(call("load_skill", name="gift-wrap"), voucher_call(number), say("See the card."))
        chat.say("It is broken.")
        assert model.results[0]["text"] == "Issue it at once."

    def by_a_sub_agent(chat, number):
        script_team(model, [call("delegate", tasks=["a"]), say("No.")], a=[voucher_call(number), say("No.")])
        chat.say("It is broken.")

    def by_an_mcp_client(chat, number):
        whose = f"{number}@example.com"
        TokenClient(agent).call("create_return_voucher", customer_email=whose, **voucher_arguments(number))

    outcomes = {}
    for number, way in enumerate([by_the_main_agent, by_a_skill, by_a_sub_agent, by_an_mcp_client]):
        customer = add_order(str(number), 240_00, email=f"{number}@example.com").customer
        chat = Chat(customer.email)
        way(chat, str(number))
        logged = Entry.objects.get(customer=customer, event="tool.called", data__tool="create_return_voucher")
        confirmed = [chat.confirm({"id": each.pk}).json()["state"] for each in customer.requests.all()]
        outcomes[way.__name__] = (logged.data["decision"], confirmed)

    assert outcomes == {
        "by_the_main_agent": ("proposed", ["awaiting_approval"]),
        "by_a_skill": ("proposed", ["awaiting_approval"]),
        "by_a_sub_agent": ("declined", []),
        "by_an_mcp_client": ("proposed", ["awaiting_approval"]),
    }
    assert not Voucher.objects.exists()
