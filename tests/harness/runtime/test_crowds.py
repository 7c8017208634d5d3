"""The real product under a crowd: embedded on the SQLite run, with Celery on the PostgreSQL run."""

from functools import partial
from threading import Event

import httpx

from tests.support.customers import RemoteChat
from tests.support.scripted import say
from tests.support.waiting import at_once, eventually


class RemoteGuest:
    _client = httpx.Client()

    def __init__(self, url, address):
        self.url, self.headers = url, {"X-Forwarded-For": address}
        self._client.cookies.clear()
        self._client.get(f"{url}/chat/", headers=self.headers, follow_redirects=True)
        self.cookies = dict(self._client.cookies)
        self.headers["X-CSRFToken"] = self.cookies["comptoir_csrf"]

    def begin(self, text):
        self._client.cookies = self.cookies
        path = self._client.post(f"{self.url}/chat/new/", headers=self.headers).headers["Location"]
        posted = self._client.post(f"{self.url}{path}messages/", data={"text": text}, headers=self.headers)
        assert posted.status_code == 202


def test_guests_keep_to_their_shares_and_a_hundred_customers_are_each_answered_once(product, model):
    product.environment |= model.environment | {"COMPTOIR_TURN_THREADS": "16"}
    product.environment["COMPTOIR_TURN_SECONDS"] = "3600"  # So that no guest's call is dropped as stalled.
    web, guests_may_end = product.serve(), Event()

    def asked(word):
        return sum(word in str(body["messages"][1:]) for body in model.requests.copy())

    def answer(body):
        is_a_guests = "FLOOD" in str(body["messages"])
        return [*([partial(guests_may_end.wait, 300)] if is_a_guests else []), *say("Hello.")]

    model.otherwise = answer
    floods = {
        "FLOOD-GUEST": ([RemoteGuest(web.url, "192.0.2.1")] * 5, 2),
        "FLOOD-NETWORK": ([RemoteGuest(web.url, f"2001:db8::{each + 1}") for each in range(5)], 4),
        "FLOOD-REST": ([RemoteGuest(web.url, f"198.51.100.{each}") for each in range(4)], 2),
    }
    for text, (guests, share) in floods.items():
        for guest in guests:
            guest.begin(text)
        eventually(lambda text=text, share=share: asked(text) >= share)

    chats = [RemoteChat(web.url, f"customer{number}@example.com") for number in range(100)]
    posts = at_once(*(partial(chat.post, "RUSH") for chat in chats))
    assert [post.status_code for post in posts] == [202] * 100
    eventually(lambda: asked("RUSH") >= 100, 300)
    assert [[each["text"] for each in chat.wait()["messages"]] for chat in chats] == [
        ["RUSH", "Hello."]
    ] * 100
    assert [*map(asked, floods)] == [share for _guests, share in floods.values()]

    guests_may_end.set()
    eventually(lambda: asked("FLOOD") == 14)
    assert len(model.requests) == 114
    logs = "".join(process.log for process in product.processes)
    assert "locked" not in logs
    assert "reclaimed" not in logs
