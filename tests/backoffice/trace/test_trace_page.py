import uuid

import lxml.html
import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from assistant import gate
from assistant.backoffice.trace import outline
from assistant.backoffice.trace.bars import Bar
from assistant.config.environment import prices
from assistant.conversations.log import append, raise_epoch
from assistant.gate.rules import change_rules
from assistant.harness import loop
from assistant.knowledge.memory.notes import save_note
from assistant.models import Conversation, Entry, Event, Payload, Request
from orders.actors import SYSTEM
from tests.support.scripted import HttpError, call, calls, chunk, say
from tests.support.shop import add_order
from tests.support.teams import script_team
from tests.support.traces import sent_calls, step_of, trace_of


def read(client, chat, **query):
    response = client.get(trace_of(chat.id), query)
    assert response.status_code == 200
    return lxml.html.fromstring(response.text)


def words(element):
    return " ".join(element.text_content().split())


def step(page, **entry):
    return page.get_element_by_id(f"entry-{Entry.objects.filter(**entry).earliest('id').position}")


def positions(page):
    return sorted(
        int(each.removeprefix("entry-")) for each in page.xpath("//li[starts-with(@id, 'entry-')]/@id")
    )


def test_a_turn_shows_what_was_done_and_why(chat, model, agent, operator):
    add_order("1", 240_00)
    thinking = [chunk({"reasoning_content": "I should look."}), *call("lookup_order", order_number="9")]
    model.will(thinking, calls(("<b>hack</b>", '{"a": "\\ud800"}')), say("Use https://evil.example/x"))
    chat.say("<script>alert(1)</script>")
    chat.claim(model, "1")
    gate.refuse(Request.objects.get(), "It was used.", staff=agent)
    page = read(operator, chat)

    assert positions(page) == [entry.position for entry in Conversation.objects.get().entries]
    assert "<script>alert(1)</script>" in words(step(page, event="message.received"))
    assert "I should look." in words(step(page, event="model.replied"))
    declined = words(step(page, event="tool.called"))
    assert "Declined" in declined and "no order with this number" in declined and '"9"' in declined
    guarded = words(step(page, data__removed=1))
    assert "The guard removed 1 code or link" in guarded and "evil.example" in guarded
    proposal = words(step(page, data__decision="proposed"))
    assert "must confirm it first" in proposal and "Request proposed €240.00" in proposal
    assert "against a threshold of €200.00" in words(step(page, event="request.escalated"))
    assert "agent" in words(refusal := step(page, event="request.refused")) and "It was used." in words(
        refusal
    )
    for entry in sent_calls():
        assert operator.get(step_of(entry)).status_code == 200

    Payload.objects.all().delete()
    assert "alert" not in words(read(operator, chat))
    assert all("has been erased" in operator.get(step_of(entry)).text for entry in sent_calls())


def test_failures_retries_the_fallback_and_costs(chat, model, operator, settings, monkeypatch):
    monkeypatch.setenv("PRICES", "1000,0,0")
    settings.FALLBACK_MODEL, settings.FALLBACK_MODEL_URL = "compatible:spare", model.url
    settings.FALLBACK_MODEL_PRICES = prices("PRICES")
    usage = b'data: {"usage": {"prompt_tokens": 1500, "completion_tokens": 7}}\n\n'
    model.will(HttpError(503), HttpError(401), [usage, *say("Hello.")])
    chat.say("Hello")
    change_rules(actor=SYSTEM, tokens_per_turn=1)
    chat.say("Again")
    page = read(operator, chat)

    first, second, third, capped, _capped_too, guided = map(words, page.find_class("is-model"))
    assert "overloaded" in first and "Retry" not in first
    assert "rejected the key" in second and "Retry 1" in second
    assert "Fallback model" in third and "Retry" not in third
    assert "guided Fallback model" in guided
    assert "Nothing was sent" in capped and "The cap on tokens per turn" in capped
    for spent in (third, words(page.xpath("//section/header")[0])):
        assert "1,500 tokens in, 7 out cost 1.50" in spent
    assert "Cost1.50" in words(page.find_class("trace-totals")[0])
    unsent = Entry.objects.filter(event="model.failed").latest("id")
    assert operator.get(step_of(unsent)).url.endswith(f"?at={unsent.position}#entry-{unsent.position}")


def test_sub_agents_stand_under_their_call_by_task_and_calls_name_their_plan(chat, model, operator):
    add_order("1", 10_00)
    plan = call(
        "plan", steps=[{"title": "Ask around", "tool": "delegate"}, {"title": "Sum", "tool": "calculate"}]
    )
    one, two = [call("lookup_order", order_number="1"), say("First.")], [call("list_orders"), say("Second.")]
    script_team(model, [plan, call("delegate", tasks=["one", "two"]), say("Done.")], one=one, two=two)
    chat.say("Both, please")
    page = read(operator, chat)

    assert "Ask around" in words(step(page, data__tool="plan"))
    delegation = step(page, data__tool="delegate")
    first, second = map(words, delegation.find_class("is-task"))
    assert "lookup_order" in first and "First." in first and "Second." not in first
    assert "list_orders" in second and "step 1 of the plan" in words(delegation)
    assert "No result" not in words(page)


def test_a_call_that_an_interruption_left_unanswered_is_shown(chat, model, operator, monkeypatch):
    monkeypatch.setattr(loop, "run_next_calls", _interrupt)
    model.will(call("list_orders"))
    chat.say("Hello")
    assert "list_orders No result" in words(step(read(operator, chat), event="model.replied"))


@transaction.atomic
def _interrupt(turn):
    raise_epoch(Conversation.objects.get())
    turn.history.unanswered.clear()


def test_a_bar_keeps_the_budget_of_its_day(chat, model, operator, settings):
    settings.CONTEXT_TOKENS = 9000
    save_note(add_order("1", 10_00).customer, "Prefers blue.", message_id=None, actor=SYSTEM)
    chat.say("return 1")
    script_team(model, [call("delegate", tasks=["one"]), say("Done.")], one=[say("Here.")])
    chat.say("More")
    settings.CONTEXT_TOKENS = 20_000
    recorded = [Bar.of(each) for each in sent_calls()]

    assert [bar.tokens for bar in recorded] == [each.data["estimated_tokens"] for each in sent_calls()]
    first, second, *_others = recorded
    assert first.parts["results"] == 0 and all(second.parts.values())
    assert words(read(operator, chat)).count("of 9,000 tokens") == 6


@pytest.mark.slow_so_only_on("sqlite")
def test_a_long_conversation_is_paged_at_a_fixed_cost(chat, operator, settings, monkeypatch):
    settings.CONTEXT_TOKENS = 4000
    for _turn in range(22):
        chat.say("word " * 50)
    conversation = Conversation.objects.get()
    with transaction.atomic():
        for _note in range(60):
            append(conversation, Event.STAFF_NOTED, actor=SYSTEM, content={"text": "Hm."})
    monkeypatch.setattr(outline, "ENTRIES_A_PAGE", 50)

    seen, following = [], ["?at=1"]
    while following:
        with CaptureQueriesContext(connection) as queries:
            page = read(operator, chat, at=following[0].removeprefix("?at="))
        assert len(queries) <= 30 and len(positions(page)) <= 50 and len(page.find_class("turn")) <= 10
        seen, following = seen + positions(page), page.xpath("//a[@rel='next']/@href")
    assert seen == [entry.position for entry in conversation.entries]
    page = read(operator, chat, at=conversation.entries.filter(event="turn.started")[14].position)
    assert [words(each) for each in page.xpath("//header/h2")] == [f"Turn {each}" for each in range(11, 21)]
    assert "Customer message" in words(page.find_class("step")[0])
    for odd in ("0", "-1", "x", "9" * 18, "9" * 99):
        assert positions(read(operator, chat, at=odd))


def test_only_readers_of_the_audit_log_get_in_and_their_reading_is_audited(chat, agent, operator, signed_in):
    assert "Nothing has happened" in words(read(operator, chat))
    chat.say("Hello")
    trace, first = trace_of(chat.id), step_of(sent_calls()[0])
    inbox_page, desk = trace.replace("trace/", "change/"), signed_in(agent)
    assert trace in operator.get(inbox_page).text and trace not in desk.get(inbox_page).text
    assert {desk.get(trace).status_code, desk.get(first).status_code} == {403}
    for missing in (trace_of(uuid.uuid4()), f"{trace}99/", f"{trace}{'9' * 30}/"):
        assert operator.get(missing).status_code == 404

    for address in (trace, first, f"{first}?download"):
        operator.get(address)
    readings = Entry.objects.filter(event="transcript.viewed", data__page__in=["trace", "step", "request"])
    assert [(each.data["page"], each.data.get("position")) for each in readings.order_by("id")] == [
        ("trace", None),
        ("step", 3),
        ("request", 3),
    ]
    assert {each.customer for each in readings} == {Conversation.objects.get().customer}
