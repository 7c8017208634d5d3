"""A write to another system happens at most once, and one whose outcome is unknown goes to staff."""

import json
from dataclasses import replace
from functools import partial

import pytest

from assistant import gate
from assistant.conversations.trials import start_trial
from assistant.customers.presentation.timeline import Timeline
from assistant.customers.presentation.unread import unread_in
from assistant.gate.rules import change_rules
from assistant.gate.sending import send_agreed
from assistant.knowledge.memory.past import read_by_model
from assistant.language.llm.types import ToolCall
from assistant.models import Conversation, Entry, Event, Mail, Request, Rules
from assistant.plumbing.outbox import watch_work
from assistant.tools import REGISTRY, Caller, OutcomeUnknown, Refusal
from orders.actors import ASSISTANT, SYSTEM, Actor
from orders.models import Customer
from tests.support.clock import later
from tests.support.customers import run_due_turns
from tests.support.jobs import run_jobs
from tests.support.outside_tools import ARGUMENTS, NAME, Killed, ask
from tests.support.scripted import call, say
from tests.support.shop import EMAIL, add_order
from tests.support.waiting import at_once

TIMED_OUT = OutcomeUnknown("timed_out", "The carrier did not answer.")
TOO_LATE = Refusal("too_late", "It is on the van.")


def card(chat):
    return chat.read()["requests"][-1]


def events():
    return [
        each.event.removeprefix("request.") for each in Entry.objects.exclude(request_id=None).order_by("pk")
    ]


def next_prompt(chat, model):
    model.will(say("Noted."))
    chat.say("And now?")
    return "\n".join(message["content"] or "" for message in model.last_messages)


@pytest.fixture
def decide(signed_in, agent):
    def post(decision, seen_times_sent=1, **form):
        page = f"/admin/assistant/request/{Request.objects.earliest('proposed_at').pk}/change/"
        form |= {"decision": decision, "seen_times_sent": seen_times_sent}
        return signed_in(agent).post(page, form, follow=True).text

    return post


@pytest.fixture
def in_doubt(chat, model, carrier):
    carrier.will(TIMED_OUT)
    chat.confirm(ask(chat, model))
    run_jobs()
    return card(chat)


def test_a_write_answers_in_the_same_turn_and_only_once(chat, model, carrier, permit):
    permit("write")

    assert ask(chat, model) is None
    assert (model.results, carrier.calls) == ([{"ticket": "T-1"}], [ARGUMENTS])
    assert (events(), chat.texts("notice")) == (["sent", "carried_out"], [])
    assert next_prompt(chat, model).count("T-1") == 1


def test_a_new_message_may_ask_for_the_same_write_again(chat, model, carrier, permit):
    permit("write")
    ask(chat, model)
    ask(chat, model)

    assert len(set(carrier.keys)) == 2


def test_a_read_leaves_no_request_even_if_it_times_out(chat, model, carrier, permit):
    permit("read")
    carrier.will(TIMED_OUT)
    ask(chat, model)

    assert (model.results, Request.objects.count()) == ([TIMED_OUT.content], 0)


def test_a_confirmed_write_is_under_way_until_its_job_has_run(chat, model, carrier):
    proposed = ask(chat, model)
    clicks = [chat.confirm(proposed).json()["state"] for _click in range(2)]

    assert (clicks, carrier.calls, chat.cancel(proposed).status_code) == (["under_way"] * 2, [], 409)
    run_jobs()
    send_agreed(proposed["id"])  # Delivered twice.

    assert (chat.confirm(proposed).json()["state"], carrier.calls) == ("completed", [ARGUMENTS])
    assert events() == ["proposed", "confirmed", "sent", "carried_out"]
    assert chat.texts("notice") == ["Your request has been carried out."]
    assert "T-1" in next_prompt(chat, model)
    assert '{"ticket": "T-1"}' in read_by_model(Conversation.objects.get())


def test_a_write_that_waited_in_a_backup_is_sent_only_if_staff_say_so(chat, model, carrier, decide):
    chat.confirm(ask(chat, model))
    gate.doubt_the_unsent()
    run_jobs()

    assert (carrier.calls, Request.objects.get().review["reasons"]) == ([], ["outcome_unknown"])
    decide("approve")
    run_jobs()
    assert (carrier.calls, card(chat)["state"]) == ([ARGUMENTS], "completed")


def test_a_typed_yes_confirms_it(chat, model, carrier):
    ask(chat, model)
    assert chat.say("oui")["requests"][0]["state"] == "under_way"
    run_jobs()

    assert (card(chat)["state"], len(model.requests), len(carrier.calls)) == ("completed", 2, 1)


@pytest.mark.parametrize(
    ("answer", "state", "told"),
    [({}, "completed", "has been carried out"), (TOO_LATE, "failed", "could not be")],
)
def test_an_approved_write_is_mailed_once_its_outcome_is_known(
    chat, model, carrier, permit, decide, mailbox, answer, state, told
):
    permit("approve")
    carrier.will(answer)
    assert chat.confirm(ask(chat, model)).json()["state"] == "awaiting_approval"
    run_jobs()
    assert carrier.calls == []
    decide("approve", 0)
    run_jobs()

    (mail,) = mailbox.texts
    assert card(chat)["state"] == state
    assert told in mail and "Request: Redirection" in mail and "New address: 3 rue des Lilas" in mail


@pytest.mark.parametrize("permission", ["write", "confirm"])
def test_a_certain_failure_is_told_to_the_customer_and_the_model(chat, model, carrier, permit, permission):
    permit(permission)
    carrier.will(TOO_LATE)
    if proposed := ask(chat, model):
        chat.confirm(proposed)
        run_jobs()

    assert Request.objects.get().state == "failed"
    assert chat.texts("notice") == [
        "“Redirection” could not be carried out. You can ask again, or ask for a person."
    ]
    assert "It is on the van." in next_prompt(chat, model)


@pytest.mark.parametrize("error", [TIMED_OUT, ConnectionResetError("https://carrier.example/?key=secret")])
def test_a_write_with_no_clear_answer_gets_a_card_and_goes_to_staff(chat, model, carrier, permit, error):
    permit("write")
    carrier.will(error)
    shown = ask(chat, model)

    assert (shown["state"], shown["outcome_unknown"], shown["can_cancel"]) == (
        "awaiting_approval",
        True,
        False,
    )
    assert (
        model.results[0]["error"] == "outcome_unknown" and "Do not try again" in model.results[0]["message"]
    )
    assert Request.objects.get().decide_by and chat.cancel(shown).status_code == 409
    assert not any("secret" in json.dumps(entry.content) for entry in Entry.objects.all())


@pytest.mark.parametrize("permission", ["write", "confirm"])
def test_asking_again_returns_the_open_request_and_other_words_need_staff(
    chat, model, carrier, permit, in_doubt, permission
):
    permit(permission)
    assert ask(chat, model)["id"] == model.results[-1]["request_id"] == in_doubt["id"]
    assert "Do not try again" in json.dumps(model.results[-1])

    reworded = ask(chat, model, {"address": "3, rue des Lilas"})
    assert chat.confirm(reworded).json()["state"] == "awaiting_approval"
    run_jobs()
    assert len(carrier.calls) == 1


def test_staff_see_the_reason_the_arguments_and_the_answer(in_doubt, signed_in, agent):
    queue = signed_in(agent).get("/admin/assistant/request/").text
    page = signed_in(agent).get(f"/admin/assistant/request/{in_doubt['id']}/change/").text

    assert "Redirection" in queue and "nobody knows whether it was done" in queue
    for text in ("Outcome unknown", "3 rue des Lilas", "The carrier did not answer.", "It did happen"):
        assert text in page


def test_staff_are_alerted_again_when_what_they_approved_comes_back(
    chat, model, carrier, permit, decide, mailbox
):
    def alerts(**delay):
        with later(**delay):
            watch_work()
            run_jobs()
        return mailbox.texts

    change_rules(actor=SYSTEM, team_email="team@example.com")
    permit("approve")
    carrier.will(TIMED_OUT)
    chat.confirm(ask(chat, model))
    assert "A request to decide" in alerts(minutes=2)[0]
    decide("approve", 0)
    run_jobs()

    assert "whose outcome is unknown" in alerts(minutes=10)[1]


@pytest.mark.parametrize(
    ("decision", "state", "runs"),
    [("done", "completed", 1), ("approve", "completed", 2), ("refuse", "refused", 1)],
)
def test_staff_settle_an_unknown_outcome(chat, carrier, in_doubt, decide, mailbox, decision, state, runs):
    decide(decision, reason="It is too late now.")
    run_jobs()

    assert (card(chat)["state"], carrier.keys) == (state, [in_doubt["id"]] * runs)
    assert [mail["To"] for mail in mailbox.messages] == [EMAIL]


def test_what_was_never_sent_cannot_be_marked_done(chat, model, carrier, permit, decide):
    permit("approve")
    chat.confirm(ask(chat, model))

    assert "has never been sent" in decide("done", 0)
    assert card(chat)["state"] == "awaiting_approval"


def test_a_second_failure_leaves_the_first_in_doubt_and_an_old_page_decides_nothing(
    chat, carrier, in_doubt, decide
):
    carrier.will(TOO_LATE)
    decide("approve")
    run_jobs()

    assert "has been sent since you opened" in decide("approve")
    run_jobs()
    assert (card(chat)["outcome_unknown"], len(carrier.calls)) == (True, 2)


def test_what_staff_refused_goes_back_to_staff(chat, model, carrier, permit, in_doubt, decide):
    decide("refuse", reason="No.")
    permit("write")

    assert chat.confirm(ask(chat, model)).json()["state"] == "awaiting_approval"
    assert len(carrier.calls) == 1


def test_a_job_killed_during_the_call_is_not_sent_again(chat, model, carrier):
    carrier.will(Killed())
    chat.confirm(ask(chat, model))
    with pytest.raises(Killed):
        run_jobs()

    with later(minutes=2):  # Its lease has lapsed.
        run_jobs()
        run_due_turns()
    assert card(chat)["state"] == "under_way"
    with later(minutes=4):
        run_due_turns()
    assert (card(chat)["outcome_unknown"], len(carrier.calls)) == (True, 1)


def test_a_turn_killed_during_the_call_resumes_without_sending_it_again(chat, model, carrier, permit):
    permit("write")
    carrier.will(Killed())
    with pytest.raises(Killed):
        ask(chat, model)

    with later(seconds=20):
        run_due_turns()
    assert (model.results[0]["error"], chat.texts("assistant")) == ("outcome_unknown", ["There."])
    with later(minutes=4):
        run_due_turns()
    assert (card(chat)["outcome_unknown"], len(carrier.calls)) == (True, 1)


def test_a_turn_killed_after_the_outcome_resumes_with_that_outcome(chat, model, carrier, permit, monkeypatch):
    def die(_request):
        raise Killed

    permit("write")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr("assistant.gate.calls.result_of", die)
        ask(chat, model)

    with later(seconds=20):
        run_due_turns()
    assert (model.results, len(carrier.calls)) == ([{"ticket": "T-1"}], 1)


def test_a_turn_superseded_during_the_call_records_it_and_the_next_does_not_repeat_it(
    chat, model, carrier, permit, agent
):
    def staff_decide_meanwhile():
        gate.refuse(Request.objects.get(pk=waiting["id"]), "No.", staff=agent)
        return {"ticket": "T-2"}

    add_order("1", 300_00)
    waiting = chat.claim(model, "1")
    permit("write")
    carrier.will(staff_decide_meanwhile)
    model.will(call(NAME, **ARGUMENTS), call(NAME, **ARGUMENTS), say("Done."))
    chat.say("Send it elsewhere.")
    chat.wait()

    interrupted, repeated = model.results[-2:]
    assert (interrupted["error"], repeated, len(carrier.calls)) == ("interrupted", {"ticket": "T-2"}, 1)


@pytest.mark.parametrize(
    ("decision", "answer", "state", "last_event"),
    [
        (None, {}, "completed", Event.REQUEST_CARRIED_OUT),
        (None, TOO_LATE, "failed", Event.REQUEST_FAILED),
        ("approve", {}, "completed", Event.REQUEST_CARRIED_OUT),
        ("refuse", {}, "completed", Event.REQUEST_CARRIED_OUT),
        ("done", TOO_LATE, "completed", Event.REQUEST_ANSWERED_LATE),
    ],
)
def test_an_answer_that_comes_after_staff_were_asked_is_recorded(
    chat, model, carrier, decide, decision, answer, state, last_event
):
    def slowly():
        with later(minutes=4):
            gate.escalate_unanswered()
        if decision:
            decide(decision, reason="No." if decision == "refuse" else "")
        if answer is TOO_LATE:
            raise answer
        return answer

    carrier.will(slowly)
    chat.confirm(ask(chat, model))
    run_jobs()

    assert (card(chat)["state"], card(chat)["staff_reason"], len(carrier.calls)) == (state, None, 1)
    assert Entry.objects.exclude(request_id=None).latest("pk").event == last_event


@pytest.fixture(params=["switched off", "removed", "changed"])
def withdraw_the_tool(request, monkeypatch, permit, carrier):
    stricter = replace(carrier.tool, spec=replace(carrier.tool.spec, schema={"required": ["postcode"]}))
    return {
        "switched off": partial(permit, "off"),
        "removed": partial(monkeypatch.delitem, REGISTRY, NAME),
        "changed": partial(monkeypatch.setitem, REGISTRY, NAME, stricter),
    }[request.param]


def test_a_withdrawn_tool_is_not_run_at_any_stage(chat, model, carrier, agent, decide, withdraw_the_tool):
    waiting, queued, proposed = (ask(chat, model, {"address": name}) for name in "ABC")
    change_rules(actor=SYSTEM, autonomy="staff_approve")
    chat.confirm(waiting)
    change_rules(actor=SYSTEM, autonomy="normal")
    chat.confirm(queued)
    withdraw_the_tool()

    assert chat.confirm(proposed).status_code == 409
    assert "switched off, changed or removed" in decide("approve", 0)
    decide("refuse", 0, reason="We no longer do this.")
    run_jobs()
    assert [each["state"] for each in chat.read()["requests"]] == ["refused", "failed", "expired"]
    assert carrier.calls == []


def test_when_staff_approve_everything_no_write_goes_out_without_them(chat, model, carrier, permit):
    chat.confirm(ask(chat, model))
    change_rules(actor=SYSTEM, autonomy="staff_approve")
    run_jobs()
    assert card(chat)["state"] == "awaiting_approval"
    chat.cancel(card(chat))

    permit("write")
    assert chat.confirm(ask(chat, model)).json()["state"] == "awaiting_approval"
    run_jobs()
    assert carrier.calls == []


@pytest.mark.parametrize("permission", ["write", "confirm"])
def test_a_trial_sends_nothing(chat, carrier, permit, agent, permission):
    permit(permission)
    stand_in = start_trial(Customer.objects.get(), actor=Actor("staff", agent.pk))
    gate.call_tool(Caller(stand_in, ASSISTANT, Rules.current()), ToolCall("1", NAME, "{}"))
    gate.confirm(Request.objects.get(), "", actor=stand_in.actor)
    run_jobs()

    assert (Request.objects.get().state, carrier.calls) == ("completed", [])
    assert Entry.objects.get(event=Event.REQUEST_CARRIED_OUT).data["cause"] == "trial"


def test_a_guest_cannot_write_outside(carrier, permit):
    permit("write")
    caller = Caller(None, ASSISTANT, Rules.current(), Conversation.objects.create())

    assert gate.call_tool(caller, ToolCall("1", NAME, "{}")).content["error"] == "not_signed_in"
    assert carrier.calls == []


@pytest.mark.slow_so_only_on("postgresql")
def test_simultaneous_clicks_jobs_and_decisions_send_it_once_each(chat, model, carrier, agent):
    carrier.will(TIMED_OUT, TIMED_OUT)
    proposed = ask(chat, model)
    click, deliver = partial(chat.confirm, proposed), partial(send_agreed, proposed["id"])

    assert [each.status_code for each in at_once(*[click] * 4)] == [200] * 4
    assert at_once(*[deliver] * 4) == [None] * 4
    assert len(carrier.calls) == 1

    again = partial(gate.approve, Request.objects.get(), seen_cents=None, seen_times_sent=1, staff=agent)
    outcomes = at_once(*[again, deliver] * 3)
    run_jobs()
    assert sum(isinstance(each, gate.Conflict) for each in outcomes) == 2
    assert (len(carrier.calls), events().count("left_in_doubt")) == (2, 2)


@pytest.mark.slow_so_only_on("postgresql")
def test_the_same_write_from_several_doors_at_once_goes_out_once(chat, carrier, permit):
    permit("write")
    carrier.will(TIMED_OUT)
    write = partial(
        gate.call_tool, Caller(Customer.objects.get(), ASSISTANT, Rules.current()), ToolCall("1", NAME, "{}")
    )

    assert [each.content["error"] for each in at_once(*[write] * 4)] == ["outcome_unknown"] * 4
    assert (len(carrier.calls), Request.objects.count()) == (1, 1)


def test_a_second_card_waits_for_the_first_and_then_for_staff_if_that_is_in_doubt(chat, model, carrier):
    for address in ("3 rue des Lilas", "3, rue des Lilas"):
        second = chat.confirm(ask(chat, model, {"address": address})).json()

    def time_out_while_the_second_is_due():
        assert send_agreed(second["id"]) is not None
        raise TIMED_OUT

    carrier.will(time_out_while_the_second_is_due)
    run_jobs()
    assert (len(carrier.calls), Request.objects.get(pk=second["id"]).review_reasons) == (
        1,
        ["earlier_unknown"],
    )


def test_a_customer_who_has_left_is_told_of_a_failure(chat, model, carrier, mailbox):
    carrier.will(TOO_LATE)
    chat.confirm(ask(chat, model))
    Conversation.objects.update(seen_position=Conversation.objects.get().entries.last().position)
    run_jobs()
    assert Mail.objects.get(recipient=EMAIL).kind == Mail.Kind.DECISION
    assert unread_in(Conversation.objects.all()).total() == 1


@pytest.mark.parametrize(("outcome", "state"), [({}, "done"), (TOO_LATE, "failed"), (TIMED_OUT, "waiting")])
def test_a_plans_step_follows_a_write_that_had_no_card(chat, model, carrier, permit, outcome, state):
    permit("write")
    carrier.will(outcome)
    model.will(call("plan", steps=[{"title": "Go", "tool": NAME}] * 2), call(NAME, **ARGUMENTS), say("So."))
    chat.say("Two things.")
    [plan] = [item.checklist for item in Timeline(Conversation.objects.get()).items() if item.checklist]
    assert (plan.steps[0].state, plan.steps[0].done_by) == (state, "Redirection")
