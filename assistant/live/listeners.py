"""The streams that are open in this process, by conversation."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from threading import Lock
from typing import Any

CHANGED = "changed"
DRAFT = "draft"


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
def listen(conversation_id: str) -> Iterator[Listener]:
    listener = Listener()
    with _lock:
        _listeners.setdefault(conversation_id, set()).add(listener)
    try:
        yield listener
    finally:
        with _lock:
            _listeners[conversation_id].remove(listener)
            if not _listeners[conversation_id]:
                del _listeners[conversation_id]


def dismiss_listeners() -> None:
    """End every stream, so that none holds up a shutdown. Browsers reconnect by themselves."""
    for listener in _everyone():
        listener.is_dismissed = True
    nudge_everyone()


def nudge_everyone() -> None:
    for listener in _everyone():
        listener.tell(CHANGED, {})


def _everyone() -> list[Listener]:
    with _lock:
        return list(chain.from_iterable(_listeners.values()))


def deliver(conversation_id: str, kind: str, data: Any) -> None:
    with _lock:
        listeners = list(_listeners.get(conversation_id, ()))
    for listener in listeners:
        listener.tell(kind, data)
