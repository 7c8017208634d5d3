"""The demo's invented past."""

from datetime import date, timedelta
from threading import Event as Flag
from unittest.mock import patch

import pytest
from django.utils import timezone

from assistant.audit.verification import verify
from assistant.conversations import triage
from assistant.demo import shop
from assistant.demo.history import making
from assistant.demo.history.stories import SOURCE, midnight, stories_before
from assistant.harness.runtime.sweeper import invented_past, sweep
from assistant.harness.runtime.turns import run_due_turn
from assistant.knowledge.help import vectors
from assistant.models import AWAITS_STAFF, MODEL_CALL_EVENTS, Conversation, Entry, Mail, Request, Urgency
from assistant.models.queue_order import AWAITS_REPLY, QUEUE_ORDER, SNOOZED
from assistant.plumbing import jobs
from orders.models import Order, Voucher
from tests.support.customers import Chat

DAYS = 3


def test_a_month_is_the_same_each_time_and_has_only_invented_people():
    stories = stories_before(date(2027, 3, 31), 30)
    people = {story.person for story in stories}

    assert stories == stories_before(date(2027, 3, 31), 30)
    assert 80 <= len(stories) <= 110
    assert {person.language for person in people} == {"fr", "en"}
    assert all(person.email.endswith(".invented@example.com") for person in people)
    assert all(midnight(date(2027, 3, 1)) < each.starts_at < midnight(date(2027, 3, 31)) for each in stories)


def interrupted_at(number):
    """In the middle of a turn: its message is stored, and nothing has answered it."""
    turns = iter(range(number))

    def run_turn(conversation_id):
        if next(turns, None) is None:
            raise KeyboardInterrupt
        run_due_turn(conversation_id)

    return patch("assistant.demo.history.customers.run_due_turn", run_turn)


def test_it_is_made_once_through_the_real_actions_even_if_interrupted(
    transactional_db, settings, tmp_path, model, caplog
):
    settings.DEMO, settings.DEMO_DAYS, settings.DATA_DIR = True, DAYS, tmp_path
    shop.load()
    loaded, today = Entry.objects.latest("pk"), midnight(timezone.localdate())

    with interrupted_at(8), pytest.raises(KeyboardInterrupt):
        making.make_once()
    assert making.is_wanted()
    making.make_once()

    entries = list(Entry.objects.filter(pk__gt=loaded.pk).order_by("pk"))
    times = [entry.at for entry in entries]
    assert times == sorted(times)
    assert today - timedelta(days=DAYS + 1) < times[0] < times[-1] < today
    assert Conversation.objects.latest("started_at").started_at < today
    assert Voucher.objects.latest("issued_at").issued_at < today
    assert Order.objects.filter(source=SOURCE).count() >= len(stories_before(today.date(), DAYS))
    assert not Conversation.objects.exclude(due_at=None).exists()
    assert {None, True} <= set(Conversation.objects.values_list("is_solved", flat=True))
    assert not Request.objects.exclude(order__source=SOURCE).exists()
    assert not Mail.objects.filter(sent_at=None).exists()
    assert Request.objects.filter(AWAITS_STAFF).count() == 2
    triage.catch_up()
    waiting = list(Conversation.objects.filter(AWAITS_REPLY).order_by(*QUEUE_ORDER))
    assert {each.urgency for each in waiting[:2]} == {Urgency.BEFORE_SHIPPING, Urgency.COMPLAINT}
    assert [each.urgency for each in waiting[2:]] == [""] * 6
    assert len({each.topic for each in waiting}) >= 6
    assert [each.assignee.username for each in waiting if each.assignee] == ["agent"]
    assert Conversation.objects.get(SNOOZED).tags.exists()
    assert not any(each.data.get("input_tokens") for each in entries if each.event in MODEL_CALL_EVENTS)
    assert not model.requests
    assert "unfinished" not in caplog.text
    verify()

    assert timezone.now() > loaded.at
    making.make_once()
    assert Entry.objects.latest("pk") == entries[-1]


def test_the_sweeper_leaves_the_past_to_the_child_until_that_ends(chat, client, caplog, settings, tmp_path):
    settings.DATA_DIR, has_ended, invented = tmp_path, Flag(), Chat("ben@example.com")
    chat.post("Hello")
    invented.post("Hello")
    Conversation.objects.filter(pk=invented.id).update(due_at=timezone.now() - timedelta(days=2))

    jobs.enqueue(vectors.EMBED, "")

    def swept():
        started = []
        sweep(started.append, lambda _job, kind: kind == vectors.EMBED and started.append("help"))
        return set(map(str, started))

    with patch("subprocess.Popen") as start:
        start.return_value.wait = lambda: has_ended.wait(10) and 1
        making.start_child()

    meanwhile, readiness = swept(), client.get("/readyz")
    has_ended.set()
    assert invented_past.is_over.wait(10)
    assert (meanwhile, readiness.status_code) == ({chat.id, "help"}, 200)
    assert swept() == {chat.id, invented.id, "help"}
    assert "will go on at the next start" in caplog.text
