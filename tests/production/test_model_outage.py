"""With real processes and a real clock, on each set-up. There is one thread for turns."""

import pytest

from tests.support.customers import RemoteChat
from tests.support.scripted import HttpError, Pause, chunk, say
from tests.support.waiting import eventually


@pytest.mark.parametrize("set_up", ["embedded", "production"])
def test_an_outage_sends_nobody_to_staff(request, set_up, model):
    shop = request.getfixturevalue(set_up)
    shop.environment |= model.environment | {"COMPTOIR_TURN_THREADS": "1", "COMPTOIR_TURN_SECONDS": "600"}
    del shop.environment["COMPTOIR_GUIDED_FALLBACK"]
    answers = {
        "Later": [HttpError(429, headers=[("Retry-After", "300")])],
        "Blip": [HttpError(500), HttpError(503)],
        "Never": [HttpError(429, headers=[("Retry-After", "3600")])],
    }
    asked = []

    def answer(body):
        asked.append(text := body["messages"][-1]["content"])
        return answers[text].pop(0) if answers[text] else say("Here I am.")

    model.otherwise = answer
    if set_up == "production":
        runner = shop.worker()  # No beat: nothing but its own alarm resumes a turn.
        web = shop.web()
    else:
        runner = web = shop.web()
    chats = {text: RemoteChat(web.url, f"{text}@example.com") for text in answers}
    for text, chat in chats.items():
        chat.post(text)
    assert [chats[text].wait()["state"] for text in ("Blip", "Never")] == ["idle"] * 2
    assert chats["Blip"].texts("assistant") == ["Here I am."]
    assert ["guided" in each for each in chats["Never"].texts("notice")] == [True]
    waiting = chats["Later"]
    assert ["slower" in each for each in waiting.texts("notice")] == [True]
    assert (waiting.read()["state"], asked.count("Later")) == ("working", 1)

    # An alarm dies with its process, and the sweeper takes its place.
    answers["Restart"] = [HttpError(429, headers=[("Retry-After", "2")])]
    (chat := RemoteChat(web.url, "restart@example.com")).post("Restart")
    eventually(lambda: chat.texts("notice"))
    runner.stop()
    runner.start()
    if set_up == "production":
        shop.beat()
    assert (chat.wait()["state"], chat.texts("assistant")) == ("idle", ["Here I am."])
    assert asked.count("Later") == 1


def test_a_worker_sweeps_while_calls_hold_its_threads_and_resumes_a_turn_without_redis(production, model):
    production.environment |= model.environment
    production.environment |= {"COMPTOIR_TURN_THREADS": "1", "COMPTOIR_TURN_SECONDS": "600"}
    model.will([pause := Pause(), chunk({"content": "Broken off"})], say("Here I am."))
    production.worker()
    (chat := RemoteChat(production.web().url, "ada@example.com")).post("Hello")
    pause.wait()
    # No thread is left for beat's tasks, and /readyz would take the shop out of service.
    eventually(lambda: production.query("SELECT 1 FROM assistant_tally WHERE key = 'sweeper'"))

    production.redis.stop()
    pause.release()
    assert (chat.wait()["state"], chat.texts("assistant")) == ("idle", ["Here I am."])
    assert len(model.requests) == 2
