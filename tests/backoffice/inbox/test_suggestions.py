"""“Suggest a reply”, with the scripted model over HTTP."""

import pytest
from bs4 import BeautifulSoup
from django.db import connection

from assistant.conversations.handover import leave_note, reply_as_staff
from assistant.customers.rights.conversations import erase_with_copies
from assistant.customers.rights.export import Export
from assistant.customers.rights.holdings import Holdings
from assistant.gate.rules import change_rules
from assistant.harness import model_calls
from assistant.harness.replay import Fidelity, rebuild, was_sent
from assistant.harness.suggestions.drafting import MAX_STEPS, suggest_reply
from assistant.models import Conversation, Entry, Event, Gap, Note, Payload, Request, Spending
from assistant.plumbing.limits import rates
from orders.actions.customers import Erased
from orders.actors import SYSTEM, Actor
from tests.support.scripted import DONE, HttpError, Pause, call, calls, chunk, say, voucher_arguments
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order
from tests.support.traces import step_of, trace_of


def suggest(desk, page, typed=""):
    shown = BeautifulSoup(desk.post(page, {"suggest": "1", "text": typed}).text, "html.parser")
    return shown.select_one("#reply").text, shown.select_one("#suggestion").text


def are_exact(entries):
    return {rebuild(each).fidelity for each in entries if was_sent(each)} == {Fidelity.EXACT}


def test_a_draft_only_reads_and_leaves_no_mark_but_in_the_trace(
    chat, model, desk, page, agent, operator, signed_in
):
    add_order("1", 10_00), add_order("2", 10_00, email=OTHER_EMAIL)
    chat.say("Où est ma commande, s'il vous plaît ?")
    conversation = Conversation.objects.get()
    leave_note(conversation, "A known fraudster.", actor=Actor("staff", agent.pk))
    desk.get(page)  # It works out the topic.
    before, row, spent = chat.read(), Conversation.objects.values().get(), Spending.objects.first().calls
    attempts = calls(
        ("create_return_voucher", voucher_arguments("1")),
        ("handoff", {"reason": "Help"}),
        ("remember", {"note": "Likes blue."}),
        ("delegate", {"tasks": ["a"]}),
        ("lookup_order", {"order_number": "2"}),
        ("lookup_order", {"order_number": "1"}),
        ("search_help", {"query": "zebras"}),
        ("load_skill", {"name": "late-delivery"}),
    )
    model.will(attempts, say("Elle est **bien** arrivée."))

    box, _status = suggest(desk, page, "Bonjour,")
    assert box == "Bonjour,\n\nElle est bien arrivée."
    errors = [each.get("error") for each in model.results]
    assert errors == [*["not_allowed_here"] * 4, "order_not_found", None, None, None]
    assert '"language":"fr"' in str(model.last_messages).partition("draft_wanted")[2]
    assert "fraudster" not in str(model.requests)
    assert not any(table.objects.exists() for table in (Request, Note, Gap))
    assert chat.read() | {"position": 0} == before | {"position": 0}
    assert Conversation.objects.values().get() == row
    assert Spending.objects.get(scope__startswith="model:").calls == spent + 2
    news = signed_in(EMAIL).get(f"/chat/{chat.id}/updates/", {"after": before["position"]})
    assert (news.status_code, "bubble" in news.text, "card" in news.text) == (200, False, False)

    customer = conversation.customer
    assert "suggestion." not in "".join(Export(Holdings.of(customer), customer.actor).as_json())

    chat.say("Merci")
    assert not any(word in str(model.last_messages) for word in ("arrivée", "draft_wanted", "zebras"))
    assert are_exact(conversation.entries)
    assert "Elle est bien arrivée." in operator.get(trace_of(chat.id)).text
    drafted = conversation.entries.filter(event=Event.SUGGESTION_REPLIED).last()
    assert "Où est ma commande" in operator.get(step_of(drafted)).text


def test_the_agent_is_warned_of_what_no_record_supports(handed_off, model, desk, page):
    model.will(say("We have refunded you 45.00 EUR. Your voucher is RET-AAAA-BBBB-CCCC."))
    box, status = suggest(desk, page)
    assert "RET-" not in box
    assert "No record shows this amount: We have refunded you 45.00 EUR." in status
    assert "A code or a link" in status


def test_each_failure_names_its_cause_and_keeps_the_text(
    handed_off, model, desk, page, settings, monkeypatch
):
    def cause_after(*answers):
        model.will(*answers)
        box, status = suggest(desk, page, "Typed")
        assert box == "Typed"
        return status

    assert "overloaded" in cause_after(HttpError(503))
    assert "empty" in cause_after([chunk({}, "stop"), DONE])
    assert "kept looking" in cause_after(*[call("list_orders") for _step in range(MAX_STEPS)])
    settings.TURN_SECONDS, pause = 0.4, Pause()
    assert "in time" in cause_after([pause])
    pause.release()
    asked = len(model.requests)
    change_rules(actor=SYSTEM, tokens_per_day=1)
    assert "budget is used up" in cause_after()
    monkeypatch.setattr(rates, "SUGGESTIONS_A_MINUTE", 1)
    assert "a lot of suggestions" in cause_after()
    settings.MODEL = "guided"
    assert "No language model" in cause_after()
    assert "Suggest a reply" not in desk.get(page).text
    assert len(model.requests) == asked


def test_a_wait_that_a_suggestion_was_told_holds_up_no_turn(chat, model, desk, page):
    model.will(HttpError(429, headers=(("Retry-After", "3600"),)))
    assert "No reply was suggested" in suggest(desk, page)[1]
    chat.say("Hello")
    assert chat.texts("assistant") == ["You said: Hello"]


def test_the_fallback_drafts_for_a_guest_with_a_guests_tools(transactional_db, model, settings, monkeypatch):
    settings.FALLBACK_MODEL, settings.FALLBACK_MODEL_URL = "compatible:spare", model.url
    held, tokens_of = [], model_calls.tokens_of  # Called as soon as the reply has come.
    monkeypatch.setattr(
        model_calls, "tokens_of", lambda it: held.append(connection.connection) or tokens_of(it)
    )
    model.will(HttpError(500), calls(("list_orders", {}), ("verify_email", {})), say("Hello."))
    assert suggest_reply(Conversation.objects.create(language="en"), actor=SYSTEM).text == "Hello."
    assert [each["model"] for each in model.requests] == ["scripted", "spare", "spare"]
    assert [each["error"] for each in model.results] == ["unknown_tool", "not_allowed_here"]
    assert held == [None, None]


def test_a_long_talk_is_summed_up_for_the_draft_alone(handed_off, model, agent, settings):
    conversation, settings.CONTEXT_TOKENS = Conversation.objects.get(), 4000
    for number in range(8):
        reply_as_staff(conversation, f"Part {number}. {'word ' * 500}", actor=Actor("staff", agent.pk))
    model.will(say("Done."))
    suggest_reply(conversation, actor=SYSTEM)
    assert '"customer_opened_with":"A person, please."' in str(model.last_messages)
    assert not Entry.objects.filter(event=Event.CONTEXT_SUMMARISED).exists()
    assert are_exact(conversation.entries)


def test_an_erasure_while_the_model_writes_leaves_no_draft(handed_off, model):
    conversation = Conversation.objects.get()

    def erase():
        erase_with_copies(conversation, actor=SYSTEM)
        connection.close()

    model.will([erase, *say("Dear Alex.")])
    with pytest.raises(Erased):
        suggest_reply(conversation, actor=SYSTEM)
    assert not Payload.objects.filter(entry__chain=conversation.chain_key).exists()
