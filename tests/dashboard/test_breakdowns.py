"""By topic, by agent and by product."""

from assistant.backoffice.dashboard.breakdowns import by_agent, by_topic
from assistant.conversations import teamwork
from assistant.conversations.handover import ask_for_a_person, close, reply_as_staff, take_over
from assistant.conversations.log import start_conversation
from assistant.conversations.messages import post_message
from orders.actions.customers import ensure_customer
from orders.actors import Actor
from tests.support.history import on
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
    assert whole.under("reply:staff") == {str(30 * MINUTE): 1}
    assert table(by_agent(whole)) == {
        "zoe (deactivated)": ["1", "1", "–", "0 of 1"],
        history.agent.username: ["0", "0", "median of 1", "–"],
        "Needed a person, nobody answered": ["1", "0", "–", "–"],
        "Total": ["2", "1", "median of 1", "0 of 1"],
    }


def test_what_staff_begin_counts_once_the_customer_writes_and_rewrites_no_old_day(history):
    old = history.chat("ana", "01 10:00")
    history.says(old, "01 10:05", is_solved=True)
    with on("20 10:00"):
        new = start_conversation(ensure_customer("ben@example.com"), "en")
        for each in (old, new):
            take_over(each, actor=history.staff)
            reply_as_staff(each, "Some news.", actor=history.staff)
    assert history.outcomes("20 11:00") == {"solved": 1}
    with on("21 10:00"):
        post_message(old, "Thanks, and when?", actor=old.customer.actor)
    whole = history.report("21 11:00").whole
    assert whole.under("outcome") == {"solved": 1, "handed_off": 1}
    assert (whole[f"agent={history.agent.pk}:conversations"], whole.under("reply:staff")) == (1, {})
