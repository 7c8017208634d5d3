import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from assistant import gate
from assistant.conversations.handover import hand_off, reply_as_staff
from assistant.conversations.withdrawals import state_withdrawal
from assistant.customers.mail import alerts
from assistant.gate.rules import change_rules
from assistant.harness.runtime.sweeper import upkeep
from assistant.models import Alert, Conversation, Handover, Mail, Request
from assistant.plumbing.hours.schedule import HOLIDAY, WEEKDAYS
from assistant.plumbing.outbox import watch_work
from orders.actors import SYSTEM
from orders.models import Customer, Voucher
from tests.support.clock import at, later
from tests.support.customers import run_due_turns
from tests.support.jobs import run_jobs
from tests.support.shop import EMAIL, add_order, add_staff

TEAM = "team@example.com"


@pytest.fixture(autouse=True)
def always_open(transactional_db, mailbox):
    hours = {day: [["00:00", "24:00"]] for day in (*WEEKDAYS, HOLIDAY)}
    change_rules(actor=SYSTEM, opening_hours=hours, team_email=TEAM)


@pytest.fixture
def told(mailbox):
    """The recipient and the counts of each mail to staff that goes out at a later time."""

    def watch(clock=None, **delay):
        before, earlier = len(mailbox.messages), list(Mail.objects.values_list("pk", flat=True))
        with clock or later(**delay):
            watch_work()
            run_jobs()
            # A field's default keeps the real clock.
            Mail.objects.exclude(pk__in=earlier).update(queued_at=timezone.now())
        subjects = ((each["To"], each["Subject"].partition(" · ")[2]) for each in mailbox.messages[before:])
        return sorted((address, counts) for address, counts in subjects if counts)

    return watch


def handed_off(cause=Handover.ASKED, actor=SYSTEM, **fields):
    return hand_off(Conversation.objects.create(language="en", **fields), cause, actor=actor)


def test_staff_are_told_then_reminded_then_warned_and_silence_never_approves(
    chat, model, told, mailbox, public
):
    add_order("1", 240_00, name="Ana Lopez")
    chat.claim(model, "1")
    assert told(seconds=0) == []
    assert told(minutes=2) == [(TEAM, "New: 1")]
    assert told(hours=5) == []
    assert told(hours=7) == [(TEAM, "Due soon: 1")]
    assert told(hours=7, minutes=30) == []
    assert told(hours=9) == [(TEAM, "Overdue: 1")]
    assert told(days=400) == []
    with later(days=400):
        upkeep()
        run_due_turns()
    request = Request.objects.get()
    assert (request.state, Voucher.objects.count()) == ("awaiting_approval", 0)
    text = mailbox.texts[0]
    assert "€240.00" in text and f"{public}/admin/assistant/request/{request.pk}/change/" in text
    assert not any(personal in text for personal in (EMAIL, "Lopez", "broken"))


def test_friday_is_reminded_of_monday_morning(told):
    change_rules(actor=SYSTEM, opening_hours={})
    with at("2099-03-06 09:30"):
        handed_off()
    assert told(at("2099-03-06 15:00")) == [(TEAM, "New: 1")]
    assert told(at("2099-03-06 15:30")) == [(TEAM, "Due soon: 1")]


def test_without_a_team_address_those_who_can_do_the_work_hear_of_it(told):
    change_rules(actor=SYSTEM, team_email="")
    handed_off()
    assert told(minutes=2) == []
    for name, group in {"agent": "Agents", "gone": "Agents", "operator": "Operators", "admin": None}.items():
        User.objects.filter(pk=add_staff(name, group).pk).update(
            email=f"{name}@example.com", is_active=name != "gone"
        )
    assert told(minutes=3) == [("admin@example.com", "New: 1"), ("agent@example.com", "New: 1")]


def test_an_agent_hears_of_their_own_conversation_and_the_team_once_it_is_late(chat, agent, staff, told):
    User.objects.update(email="agent@example.com")
    reply_as_staff(Conversation.objects.get(), "Hello", actor=staff)
    Conversation.objects.update(assignee=agent)
    chat.post("One more thing")
    assert told(minutes=2) == [("agent@example.com", "New: 1")]
    assert told(hours=9) == [("agent@example.com", "Overdue: 1"), (TEAM, "Overdue: 1")]

    reply_as_staff(Conversation.objects.get(), "Sorry", actor=staff)
    chat.post("And another")
    Mail.objects.all().delete()
    assert told(minutes=2) == [("agent@example.com", "New: 1")]
    assert Alert.objects.count() == 1


def test_a_takeover_a_trial_and_what_is_handled_are_news_to_nobody(staff, told):
    handed_off(Handover.TAKEOVER, staff)
    real = Customer.objects.create(email=EMAIL)
    handed_off(customer=Customer.objects.create(email="trial@example.com", trial_of=real))
    reply_as_staff(handed_off(), "Hello", actor=staff)
    assert told(minutes=2) == []


def test_work_done_while_the_mail_server_was_away_is_not_announced(chat, model, agent, told, mailbox):
    add_order("1", 240_00)
    chat.claim(model, "1")
    mailbox.refusal = "451 Later"
    told(minutes=2)
    assert Mail.objects.filter(kind=Mail.Kind.WORK).exists()
    gate.refuse(Request.objects.get(), "No.", staff=agent)
    mailbox.refusal = ""
    assert told(minutes=20) == []


def test_a_flood_gives_one_short_mail_in_five_minutes(told, mailbox):
    for _guest in range(12):
        handed_off()
    assert told(minutes=2) == [(TEAM, "New: 12")]
    handed_off()
    assert told(minutes=4) == []
    assert told(minutes=8) == [(TEAM, "New: 1")]
    assert mailbox.texts[0].count("A conversation to answer") == 10 and "2 more" in mailbox.texts[0]


def test_the_laws_deadlines_for_withdrawals_and_returns_are_reminded(chat, model, told):
    add_order("1", 40_00, 5_00)
    chat.claim(model, "1", reason="missing")
    typed = {"name": "Ben", "email": "ben@example.com", "order_number": "9", "items": "", "language": "en"}
    state_withdrawal(uuid.uuid4(), address="127.0.0.1", **typed)
    assert told(minutes=2) == [(TEAM, "New: 1")]
    assert told(days=10) == []
    assert told(days=13) == [(TEAM, "Due soon: 2")]
    assert told(days=16) == [(TEAM, "Overdue: 2")]


def test_two_workers_remind_once(monkeypatch):
    conversation = handed_off()
    Conversation.objects.update(waiting_since=conversation.waiting_since - timedelta(hours=7))
    Conversation.objects.update(reply_by=timezone.now() + timedelta(hours=1))
    both_have_read, staff_with = Barrier(2, timeout=30), alerts.staff_with
    monkeypatch.setattr(alerts, "staff_with", lambda name: (both_have_read.wait(), staff_with(name))[1])

    def work(subject):
        alerts.watch(subject)
        connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, ["staff", "staff"]))
    assert (Mail.objects.count(), Alert.objects.get().stage) == (1, Alert.Stage.DUE_SOON)
