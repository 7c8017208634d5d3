import re

import pytest
from django.test import Client

from assistant.customers.presentation.timeline import Timeline
from assistant.harness.prompts import Preamble
from assistant.models import Conversation, Entry, Event, Payload, Rules
from assistant.tools import REGISTRY
from tests.support.customers import token
from tests.support.scripted import HttpError, call, calls, say, voucher_call
from tests.support.shop import add_order
from tests.support.teams import script_team


def step(title, tool="lookup_order", **more):
    return {"title": title, "tool": tool, **more}


def states():
    [checklist] = [item.checklist for item in Timeline(Conversation.objects.get()).items() if item.checklist]
    return [each.state for each in checklist.steps]


@pytest.fixture
def browser(chat):
    client = Client()
    client.get("/chat/", {"token": token()})
    return client


def test_steps_are_ticked_by_the_calls_that_ran_and_follow_their_request(chat, model, browser):
    add_order("1", 10_00)
    steps = [
        step("First", order_number="#1"),
        step("Second", order_number="2"),
        step("Return it", "create_return_voucher"),
        step("Refund granted!", "calculate"),
    ]
    lookups = [("lookup_order", {"order_number": number}) for number in "21"]
    model.will(calls(("plan", {"steps": steps}), *lookups), voucher_call("1"), say("All four are done."))
    [request] = chat.say("Several things.")["requests"]
    assert states() == ["done", "failed", "waiting", "to_do"]

    seen = Entry.objects.filter(chain_id=f"conversation:{chat.id}").count()
    chat.confirm(request)
    update = browser.get(f"/chat/{chat.id}/updates/", {"after": seen}).text
    assert re.search(r'id="plan-\d+" class="card plan" hx-swap-oob', update)
    assert re.findall(r'<li class="(\w+)"', update) == ["done", "failed", "done", "to_do"]

    Payload.objects.all().delete()
    assert states() == ["done", "failed", "waiting", "to_do"]


def test_a_step_can_wait_for_the_customer_but_not_for_ever(chat, model):
    for number in "12":
        add_order(number, 10_00)
    model.will(call("plan", steps=[step("One"), step("Another")]), say("Which order?"))
    chat.say("Two things.")
    model.will(
        call("lookup_order"), call("lookup_order", order_number="1"), say("And the other?"), say("Well.")
    )
    chat.say("Order 1.")
    chat.say("Never mind.")
    model.will(call("lookup_order", order_number="2"), say("Here."))
    chat.say("Something else: order 2.")
    assert states() == ["done", "to_do"]


def test_a_steps_title_is_guarded_and_escaped(chat, model, browser):
    model.will(call("plan", steps=[step("<b>Pay</b> at https://evil.example"), step("Go")]), say("So."))
    chat.say("Two things.")
    assert "&lt;b&gt;Pay&lt;/b&gt; at [link removed]" in browser.get(f"/chat/{chat.id}/").text


def test_a_step_must_name_a_tool(chat, model):
    model.will(call("plan", steps=[step("Go"), step("Refund you", "refund")]), say("So."))
    chat.say("Two things.")
    assert model.results[0]["error"] == "unknown_step"
    assert not Entry.objects.filter(event=Event.PLAN_MADE).exists()


@pytest.mark.parametrize(
    ("message", "sentence"),
    [
        ("Where are all my orders?", "Order {}, placed on"),
        ("où en sont mes commandes ?", "La commande {}, passée le"),
    ],
)
def test_the_built_in_model_plans_and_delegates(chat, settings, message, sentence):
    settings.MODEL, numbers = "guided", ["1042", "7", "FR/26 A"]
    for number in numbers:
        add_order(number, 10_00)
    [answer] = [each["text"] for each in chat.say(message)["messages"] if each["role"] == "assistant"]
    assert all(sentence.format(number) in answer for number in numbers)
    assert states() == ["done"] * 3
    assert Entry.objects.filter(event=Event.TASK_STARTED).count() == 3


def test_a_step_names_what_was_really_done(chat, model, browser):
    steps = [step("Refund 500 EUR", "list_orders"), step("Ask", "delegate")]
    main = [
        calls(("plan", {"steps": steps}), ("list_orders", {}), ("delegate", {"tasks": ["a"]})),
        say("So."),
    ]
    script_team(model, main, a=[HttpError(400)])
    chat.say("Two things.")
    assert f"{REGISTRY['list_orders'].title} · Done" in browser.get(f"/chat/{chat.id}/").text
    assert states() == ["done", "failed"]


def test_a_small_context_goes_without_what_a_return_does_not_need(db, settings, returns_only):
    roomy = {tool.name for tool in Preamble.under(Rules.current()).tools}
    settings.CONTEXT_TOKENS = 3000
    small = Preamble.under(Rules.current())
    assert roomy - {tool.name for tool in small.tools} == {"calculate", "delegate", "load_skill", "plan"}
    assert small.tokens < 2100
