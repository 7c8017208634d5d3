import json
from datetime import timedelta

import pytest
from django.utils import timezone

from assistant import gate
from assistant.harness import loop
from assistant.harness.runtime import pulse
from assistant.plumbing.logs import JsonFormatter
from tests.support.customers import run_due_turns


def test_metrics_are_off_until_they_have_a_token(client, chat, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "token"
    assert client.get("/metrics", headers={"Authorization": "Bearer tokén"}).status_code == 401
    chat.post("Hello")
    assert (
        "comptoir_waiting_turns 1.0" in client.get("/metrics", headers={"Authorization": "Bearer token"}).text
    )


def test_a_crash_is_logged_with_its_conversation_and_place_but_not_its_text(chat, monkeypatch, caplog):
    monkeypatch.setattr(loop, "ask_model", lambda turn: int(turn.message.text))
    caplog.handler.setFormatter(JsonFormatter())
    chat.say("MARKER")
    [line] = (line for line in map(json.loads, caplog.text.splitlines()) if line["level"] == "ERROR")
    assert (line["conversation_id"], line["exception"]["type"]) == (chat.id, "builtins.ValueError")
    assert "in run_turn" in str(line["exception"]["stack"])
    assert "MARKER" not in caplog.text


def test_readiness_needs_a_recent_sweep_that_ran_to_its_end(client, transactional_db, monkeypatch):
    assert client.get("/readyz").status_code == 503
    run_due_turns()
    assert client.get("/readyz").json() == {"status": "ok", "database": True, "sweeper": True}

    later = timezone.now() + timedelta(seconds=pulse.SILENCE_SECONDS)
    monkeypatch.setattr(timezone, "now", lambda: later)
    with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):
        broken.setattr(gate, "expire_proposals", lambda: 1 / 0)
        run_due_turns()
    answer = client.get("/readyz")
    assert answer.status_code == 503
    assert answer.json()["cause"].startswith("No sweeper has run in the last 30 seconds")

    run_due_turns()
    assert client.get("/readyz").status_code == 200
