import json

from assistant.harness import loop
from assistant.logs import JsonFormatter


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
