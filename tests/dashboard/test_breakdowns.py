"""By topic, by agent and by product."""

from assistant.backoffice.dashboard.breakdowns import by_agent, by_topic
from assistant.conversations import teamwork
from assistant.conversations.handover import ask_for_a_person, close, reply_as_staff
from assistant.conversations.messages import post_message
from assistant.conversations.taking_back import take_back
from assistant.conversations.triage import Correction, correct_matter
from assistant.conversations.writing_first import write_first
from assistant.customers.rights.texts import erase_conversation
from assistant.dashboard import rollups
from assistant.models import Gist, Setback
from orders.actions.customers import ensure_customer
from orders.actors import Actor
from tests.support.history import on, stored_days
from tests.support.scripted import say
from tests.support.shop import add_staff

MINUTE = 60_000


def table(breakdown):
    lines = [*breakdown.lines, breakdown.total]
    return {line.name: [cell.base or cell.value for _heading, cell in line.cells] for line in lines}


def test_only_a_word_or_a_grant_resolves_and_only_if_no_person_had_a_part(history):
    for name, cents in {"ana": 30_00, "ben": 300_00, "cy": 30_00}.items():
        history.order(name, name, cents)
    history.claim("ana", "01 10:00", "ana")
    approved = history.approve(history.claim("ben", "01 10:00", "ben"), "01 11:00")
    history.says(approved.conversation, "01 11:05", is_solved=True)
    history.claim("cy", "01 10:00", "cy")
    history.says(history.chat("dee", "01 10:00"), "01 10:05", is_solved=True)
    history.chat("eve", "01 10:00")
    assert history.report("01 12:00").whole["resolved_alone"] == 1
    assert history.report("03 10:00").whole["resolved_alone"] == 3
    history.chat("cy", "04 10:00")  # She comes back.

    whole = history.report("06 10:00").whole
    assert table(by_topic(whole))["Total"] == ["6", "2 of 6", "median of 6", "–", "2 of 2"]
    for name in ("resolved_alone", "verdict:solved", "reply:assistant:0"):
        assert sum(each[name] for each in whole.split_by("topic").values()) == whole[name]
    assert table(by_agent(whole)) == {
        history.agent.username: ["1", "0", "–", "1 of 1"],
        "Assistant alone": ["5", "0", "–", "1 of 1"],
        "Total": ["6", "0", "–", "2 of 2"],
    }


def test_the_first_to_reply_has_the_wait_and_the_last_the_conversation(history):
    colleague = add_staff("zoe", "Agents")
    zoe, chat, waiting = (
        Actor("staff", colleague.pk),
        history.chat("ana", "01 10:00"),
        history.chat("ben", "01 10:00"),
    )
    with on("01 10:00"):
        for each in (chat, waiting):
            ask_for_a_person(each, actor=each.customer.actor)
        teamwork.assign(waiting, colleague, actor=zoe)
    with on("01 10:10"):  # None of this answers the customer, or starts their wait again.
        reply_as_staff(chat, "Meant for someone else.", actor=history.staff)
        take_back(chat, chat.entries.last().position, actor=history.staff)
        teamwork.snooze(chat, None, actor=history.staff, seen_position=100)
        close(chat, actor=history.staff, seen_position=100)
        teamwork.reopen(chat, actor=history.staff)
    with on("01 10:30"):
        reply_as_staff(chat, "Let me ask Zoe.", actor=history.staff)
        teamwork.assign(chat, colleague, actor=history.staff)
        reply_as_staff(chat, "Done.", actor=zoe)
        close(chat, actor=zoe, seen_position=100)
    history.says(chat, "01 10:40", is_solved=False)
    colleague.is_active = False
    colleague.save()

    whole = history.report("02 12:00").whole
    assert whole.waits("reply:staff") == (1, 30 * MINUTE, 30 * MINUTE)
    assert table(by_agent(whole)) == {
        "zoe (deactivated)": ["1", "1", "–", "0 of 1"],
        history.agent.username: ["0", "0", "median of 1", "–"],
        "Needed a person, nobody answered": ["1", "0", "–", "–"],
        "Total": ["2", "1", "median of 1", "0 of 1"],
    }


def test_a_correction_moves_the_figures_and_an_older_episode_keeps_its_topic(history):
    def topics():
        return {
            name: each["conversations"]
            for name, each in history.report("30 10:00").whole.split_by("topic").items()
        }

    chat = history.chat("ana", "01 10:00", text="Where is my parcel? It has not arrived.")
    history.says(chat, "01 10:05", is_solved=False)
    assert topics() == {"delivery": 1}
    with on("02 10:00"):
        correct_matter(chat, Correction("payment"), actor=history.staff)
    assert topics() == {"payment": 1} and Setback.objects.get().topic == "payment"
    history.chat(chat, "20 10:00", say("I see."), text="I want to cancel my order")
    assert topics() == {"payment": 1, "cancellation": 1}
    counted = stored_days()

    Gist.objects.all().delete()  # As in a shop that has just been upgraded.
    for forget in (lambda: None, lambda: erase_conversation(chat, actor=history.staff)):
        forget()
        rollups.start_again()
        topics()
        assert stored_days() == counted


def test_what_staff_begin_counts_once_the_customer_writes_and_rewrites_no_old_day(history):
    old = history.chat("ana", "01 10:00")
    history.says(old, "01 10:05", is_solved=True)
    with on("20 10:00"):
        write_first(ensure_customer("ben@example.com"), "Some news.", actor=history.staff, language="en")
        reply_as_staff(old, "Some news.", actor=history.staff)
    assert history.outcomes("20 11:00") == {"solved": 1}
    with on("21 10:00"):
        post_message(old, "Thanks, and when?", actor=old.customer.actor)
    whole = history.report("21 11:00").whole
    assert whole.under("outcome") == {"solved": 1, "handed_off": 1}
    assert (whole[f"agent={history.agent.pk}:conversations"], whole.waits("reply:staff").measured) == (1, 0)
