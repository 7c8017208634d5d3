"""An open chat page, reduced to what its script does: listen, and fetch on each nudge."""

import re
import threading
from contextlib import suppress

import httpx

from tests.support.customers import token


class OpenChat:
    """It reconnects, but never polls: what it shows, a stream told it to fetch."""

    def __init__(self, chat, email):
        self.url, self.shown, self.nudges = chat.url, "", 0
        self._path, self._after = f"/chat/{chat.id}", 0
        self._client, self._closed = httpx.Client(timeout=30), threading.Event()
        self._client.get(f"{chat.url}/chat/", params={"token": token(email)})
        self.cookies = dict(self._client.cookies)
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        while not self._closed.wait(0.2):
            with (
                suppress(httpx.HTTPError),
                self._client.stream("GET", f"{self.url}{self._path}/events/") as stream,
            ):
                for line in stream.iter_lines():
                    if line == "event: changed":
                        self._fetch()

    def _fetch(self):
        updates = self._client.get(f"{self.url}{self._path}/updates/", params={"after": self._after})
        self.shown += updates.raise_for_status().text
        self._after = re.search(r'name="after" value="(\d+)"', updates.text)[1]
        self.nudges += 1

    def close(self):
        self._closed.set()
