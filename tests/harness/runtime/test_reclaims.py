"""A live turn is never run twice, and a dead one is taken over, logged and counted."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import transaction
from django.utils import timezone

from assistant.harness.runtime import dispatch, leases
from assistant.harness.runtime.dispatch import run_next_turn
from assistant.harness.runtime.shares import Places
from assistant.harness.runtime.sweeper import invented_past
from assistant.harness.turn import Turn
from assistant.models import Conversation
from assistant.plumbing import metrics
from tests.support.scripted import say
from tests.support.waiting import at_once


def lapse(**others):
    Conversation.objects.update(lease_until=timezone.now() - timedelta(seconds=1), **others)


def lapse_elsewhere():
    lapse(lease_token=uuid4(), attempts=1, deadline=timezone.now() + timedelta(minutes=5))


def test_a_process_never_takes_its_own_live_turn(chat, model, monkeypatch, caplog):
    monkeypatch.setattr(leases, "WATCH_SECONDS", 0)
    model.will([lambda: at_once(lambda: (lapse(), run_next_turn())), *say("Once.")])
    chat.say("Hello")
    assert (chat.texts("assistant"), len(model.requests)) == (["Once."], 1)
    assert "reclaimed" not in caplog.text


def test_a_lapsed_lease_is_watched_and_then_reclaimed(chat, model, monkeypatch, caplog):
    before = metrics.totals()["reclaims:turn"]
    chat.post("Hello")
    lapse_elsewhere()
    run_next_turn()
    assert not model.requests

    monkeypatch.setattr(leases, "WATCH_SECONDS", 1e-6)
    lapse()  # Renewed meanwhile, so its holder was alive.
    run_next_turn()
    assert not model.requests

    run_next_turn()
    assert chat.texts("assistant") == ["You said: Hello"]
    assert f"{chat.id} was reclaimed" in caplog.text
    assert metrics.totals()["reclaims:turn"] == before + 1


def test_the_loser_of_a_slow_race_for_a_turn_does_not_reclaim_it(chat, model, monkeypatch):
    take = Places.take
    monkeypatch.setattr(Places, "take", lambda *arguments: (take(*arguments), lapse_elsewhere())[0])
    chat.post("Hello")
    run_next_turn()
    assert not model.requests


def test_a_thread_that_hangs_does_not_hide_a_later_attempt_at_its_turn(chat, monkeypatch):
    monkeypatch.setattr(dispatch, "places", places := Places())
    chat.post("Hello")
    assert places.take(dispatch._due_turns())
    Conversation.objects.update(attempts=2)  # It was reclaimed, and that attempt crashed.
    run_next_turn()
    assert chat.texts("assistant") == ["You said: Hello"]


def test_a_turn_that_hangs_past_its_deadline_is_taken_even_from_this_process(chat):
    chat.post("Hello")
    with leases.leased(chat.id):
        lapse(deadline=timezone.now() - timedelta(minutes=1))
        run_next_turn()
    assert chat.texts("assistant") == ["You said: Hello"]


@pytest.mark.needs_postgresql  # SQLite has no row locks.
def test_a_locked_row_is_renewed_again_soon_and_is_not_taken_for_abandoned(chat, monkeypatch):
    monkeypatch.setattr(leases, "WATCH_SECONDS", 0)
    chat.post("Hello")
    with leases.leased(chat.id), transaction.atomic():
        Conversation.objects.select_for_update().get()
        assert at_once(leases.renew_leases) == [False]
    lapse_elsewhere()
    with transaction.atomic():
        Conversation.objects.select_for_update().get()
        assert at_once(lambda: leases.abandoned([chat.id])) == [set()]
    assert leases.abandoned([chat.id])


def test_a_turn_that_lost_its_lease_calls_no_model(chat, model, monkeypatch):
    begin = Turn.__init__
    monkeypatch.setattr(Turn, "__init__", lambda *arguments: begin(*arguments) or lapse_elsewhere())
    chat.say("Hello")
    assert not model.requests


def test_a_turn_of_the_demos_invented_past_is_left_to_its_player(chat, model):
    chat.post("Hello")
    invented_past.begin(timezone.now())
    try:
        run_next_turn()
    finally:
        invented_past.end()
    assert not model.requests
