import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from assistant.backoffice.wording import WordingForm
from assistant.customers.presentation.filters import cost
from assistant.harness.prompts import CORE
from assistant.models import Request, Rules, Spending
from tests.support.scripted import HttpError, call, say

WORDING, MODEL = "/admin/assistant/wording/", "/admin/assistant/spending/"


def wording_form(**changes):
    return {field.name: field.value() for field in WordingForm(None, Rules.current())} | changes


def doctor():
    output = StringIO()
    try:
        call_command("doctor", "--json", stdout=output)
    except CommandError:
        assert not json.loads(output.getvalue())["ok"]
    return json.loads(output.getvalue())["models"]


def test_the_shops_wording_follows_the_fixed_core_and_an_earlier_version_can_come_back(admin, chat, model):
    admin.post(
        WORDING, wording_form(tone="Be curt.", examples="A: hi\r\nB: hello", tool_forget="Drop a note.")
    )
    first = Rules.current()
    chat.say("Hello")
    system, tools = model.last_messages[0]["content"], model.requests[-1]["tools"]
    assert system.startswith(CORE)
    assert system.index("Be curt.") < system.index("A: hi\nB: hello")
    assert "Drop a note." in [tool["function"]["description"] for tool in tools]
    assert list(first.tool_descriptions) == ["forget"]

    admin.post(WORDING, wording_form(tone="Be warm.", tool_forget=""))
    page = admin.get(WORDING, {"version": first.pk})
    assert (Rules.current().tool_descriptions, page.context["form"]["tone"].value()) == ({}, "Be curt.")
    assert "Tokens: about 3<" in page.text


def test_wording_that_would_crowd_out_the_conversation_is_handed_back(admin, settings):
    settings.CONTEXT_TOKENS = 4000
    page = admin.post(WORDING, wording_form(instructions="Rule. " * 1000)).text
    assert "COMPTOIR_CONTEXT_TOKENS" in page
    assert "Rule. " * 999 in page
    assert Rules.objects.count() == 1


def test_the_doctor_passes_the_built_in_model(transactional_db):
    assert [(found["model"], found["ok"]) for found in doctor()] == [("guided", True)]


def test_the_doctor_makes_a_round_trip_and_runs_no_tool(transactional_db, model):
    model.will(
        call("create_return_voucher", order_number="1", items=[{"line": 1, "quantity": 1}], reason="damaged")
    )
    model.will(say("It has shipped."))
    assert doctor()[0]["ok"]
    assert (model.results[0]["status"], Request.objects.count()) == ("shipped", 0)


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (HttpError(401), "COMPTOIR_MODEL_KEY"),
        (HttpError(404), "ends in /v1"),
        (HttpError(429, '{"error": {"code": "insufficient_quota"}}'), "no credit"),
        (HttpError(400, '{"error": "This model does not support tools"}'), "prompted:"),
        (say("I cannot do that."), "without calling a tool"),
        (call("lookup_order", order=1042), "wrongly"),
        (call("find_parcel"), "wrongly"),
    ],
    ids=range(7),
)
def test_the_doctor_says_what_to_fix(transactional_db, model, answer, advice):
    model.will(answer)
    assert advice in doctor()[0]["advice"]


def test_the_doctor_fails_a_model_that_only_repeats_its_call(transactional_db, model):
    model.otherwise = lambda _body: call("lookup_order", order_number="1042")
    assert "nothing about the result" in doctor()[0]["advice"]
    assert [message["role"] for message in model.requests[0]["messages"]] == ["system", "user", "user"]


def test_the_doctor_tries_the_fallback_too(transactional_db, settings):
    settings.FALLBACK_MODEL, settings.FALLBACK_MODEL_URL = "compatible:spare", "http://127.0.0.1:1/v1"
    assert "COMPTOIR_FALLBACK_MODEL_URL" in doctor()[1]["advice"]


def test_a_rejected_key_raises_a_banner_until_it_works(
    admin, agent, signed_in, chat, model, settings, client
):
    settings.FALLBACK_MODEL = "guided"
    model.will(HttpError(401, '{"error": "Unknown key"}'))
    chat.say("Hello")
    assert "was rejected" in signed_in(agent).get("/admin/assistant/request/").text
    Spending.objects.update(day="2020-01-01")
    model.will(HttpError(400, '{"error": "Unknown key"}'))
    chat.say("Hello")
    assert "was rejected" in admin.get("/admin/").text
    assert "was rejected" not in client.get("/admin/login/").text
    page = admin.get(MODEL)
    assert "Unknown key" in page.text
    assert [status["periods"][0]["fallbacks"] for status in page.context["models"]] == [0, 1]

    model.will(call("lookup_order", order_number="1042"), say("It has shipped."))
    page = admin.post(MODEL)
    assert "It called a tool and read the result" in page.text
    assert "was rejected" not in page.text
    assert page.context["models"][1]["periods"][0]["fallbacks"] == 1


def test_a_cost_has_as_many_decimals_as_it_needs():
    written = [cost(micros) for micros in (0, 40, 12_300, 1_234_500_000)]
    assert written == ["0.00", "0.000040", "0.0123", "1,234.50"]
