"""The streams that are open in this process, by conversation and by visit."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from threading import Lock
from typing import Any

CHANGED = "changed"
DRAFT = "draft"
DISMISSED = "dismissed"


class Listener:
    """Keeps only the latest event of each kind, so a slow browser costs no memory."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._has_news = asyncio.Event()
        self._news: dict[str, Any] = {}
        self.is_dismissed = False

    def tell(self, kind: str, data: Any) -> None:
        """Safe from any thread."""
        with suppress(RuntimeError):  # The loop has closed, as it does at shutdown.
            self._loop.call_soon_threadsafe(self._keep, kind, data)

    def _keep(self, kind: str, data: Any) -> None:
        self.is_dismissed |= kind == DISMISSED
        self._news[kind] = data
        self._has_news.set()

    async def news(self, timeout_seconds: float) -> dict[str, Any]:
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_seconds):
                await self._has_news.wait()
        self._has_news.clear()
        news, self._news = self._news, {}
        return news


_listeners: dict[str, set[Listener]] = {}
_lock = Lock()


@contextmanager
def listen(*topics: str) -> Iterator[Listener]:
    listener = Listener()
    with _lock:
        for topic in topics:
            _listeners.setdefault(topic, set()).add(listener)
    try:
        yield listener
    finally:
        with _lock:
            for topic in topics:
                _listeners[topic].remove(listener)
                if not _listeners[topic]:
                    del _listeners[topic]


def dismiss_listeners() -> None:
    """End every stream, so that none holds up a shutdown. Browsers reconnect by themselves."""
    for listener in _everyone():
        listener.tell(DISMISSED, {})


def nudge_everyone() -> None:
    for listener in _everyone():
        listener.tell(CHANGED, {})


def _everyone() -> set[Listener]:
    with _lock:
        return set(chain.from_iterable(_listeners.values()))


def deliver(topic: str, kind: str, data: Any) -> None:
    with _lock:
        listeners = list(_listeners.get(topic, ()))
    for listener in listeners:
        listener.tell(kind, data)
