import time
from functools import cache, partial
from threading import Event, Lock, Thread
from typing import Any
from uuid import UUID

from django.db import transaction

from assistant.plumbing.live.listeners import CHANGED, DISMISSED, DRAFT
from assistant.plumbing.live.relay import send

BATCH_SECONDS = 0.05


def announce_change(conversation_id: UUID) -> None:
    """Tell open chats to read the log again, once the change has committed."""
    transaction.on_commit(partial(send, str(conversation_id), CHANGED, {}), robust=True)


def dismiss_visit(visit_id: UUID) -> None:
    """End its streams, once the change has committed. Each page must then show its pass again."""
    transaction.on_commit(partial(send, str(visit_id), DISMISSED, {}), robust=True)


def dismiss_conversation(conversation_id: UUID) -> None:
    """As `dismiss_visit`. A widget that shows the shop's token has no visit."""
    transaction.on_commit(partial(send, str(conversation_id), DISMISSED, {}), robust=True)


def publish_draft(conversation_id: UUID, draft: dict[str, Any], *, at_once: bool) -> None:
    """A draft holds all the text so far, so later ones can be batched: one per token doubles a turn's CPU."""
    if at_once:
        send(str(conversation_id), DRAFT, draft)
    else:
        _batcher().add(str(conversation_id), draft)


class _Batcher:
    def __init__(self) -> None:
        self._drafts: dict[str, dict[str, Any]] = {}
        self._lock = Lock()
        self._has_drafts = Event()
        Thread(target=self._flush_forever, name="drafts", daemon=True).start()

    def add(self, conversation_id: str, draft: dict[str, Any]) -> None:
        with self._lock:
            self._drafts[conversation_id] = draft
            self._has_drafts.set()

    def _flush_forever(self) -> None:
        while self._has_drafts.wait():
            time.sleep(BATCH_SECONDS)
            with self._lock:
                drafts, self._drafts = self._drafts, {}
                self._has_drafts.clear()
            for conversation_id, draft in drafts.items():
                send(conversation_id, DRAFT, draft)


_batcher = cache(_Batcher)
