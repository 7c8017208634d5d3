"""With real processes and a real clock, on each set-up. There is one thread for turns."""

import pytest

from tests.support.customers import RemoteChat
from tests.support.scripted import HttpError, say
from tests.support.waiting import eventually


@pytest.mark.parametrize("set_up", ["embedded", "production"])
def test_an_outage_sends_nobody_to_staff(request, set_up, model):
    shop = request.getfixturevalue(set_up)
    shop.environment |= model.environment | {"COMPTOIR_TURN_THREADS": "1"}
    answers = {
        "Later": [HttpError(429, headers=[("Retry-After", "3")])],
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
    assert [chat.wait()["state"] for chat in chats.values()] == ["idle"] * 3
    assert asked.index("Never") < len(asked) - 1 - asked[::-1].index("Later")  # The wait held no thread.
    assert chats["Later"].texts("assistant") == chats["Blip"].texts("assistant") == ["Here I am."]
    assert ["slower" in each for each in chats["Later"].texts("notice")] == [True]
    assert ["guided" in each for each in chats["Never"].texts("notice")] == [True]

    # The alarm dies with its process, and the sweeper takes its place.
    answers["Later"], chat = [HttpError(429, headers=[("Retry-After", "3")])], chats["Later"]
    chat.post("Later")
    eventually(lambda: len(chat.texts("notice")) == 2)
    runner.stop()
    runner.start()
    if set_up == "production":
        shop.beat()
    assert (chat.wait()["state"], chat.texts("assistant")) == ("idle", ["Here I am."] * 2)
