"""What has been read of a conversation's log. A process keeps the latest, and reads only what is new."""

import time
from collections.abc import Sequence
from threading import Lock

from django.db.models import Count, Max

from assistant.harness.history import History
from assistant.models import Conversation, Entry, Event

KEPT_CONVERSATIONS = 64
KEPT_SECONDS = 600  # Also how long what has been erased can stay in memory.
_kept: dict[str, "Reading"] = {}  # By chain, the oldest first.
_lock = Lock()


class Reading:
    def __init__(self, conversation: Conversation) -> None:
        self._chain_key = conversation.chain_key
        # What a summary has replaced is never read again, so a long conversation costs no more.
        self._start = self.position = max(conversation.context_position - 1, 0)
        self.entries: list[Entry] = []
        self.history = History()
        self.calls_of_tasks: list[Entry] = []
        self._payloads = 0
        self.kept_at = 0.0

    @classmethod
    def take(cls, conversation: Conversation) -> "Reading":
        """The one that was kept, if reading the log again would give the same. It is the caller's alone."""
        with _lock:
            kept = _kept.pop(conversation.chain_key, None)
        fresh = cls(conversation)
        return kept if kept and kept._start == fresh._start and kept._is_still_true() else fresh

    def keep(self) -> None:
        with _lock:
            _kept[self._chain_key], self.kept_at = self, time.monotonic()
            if len(_kept) > KEPT_CONVERSATIONS:
                del _kept[next(iter(_kept))]

    def catch_up(self, written: Sequence[Entry] = ()) -> None:
        """What the caller has just `written` is not read back, unless someone else's entry came before it."""
        if not written or written[-1].position != self.position + len(written):
            written = list(Entry.objects.of_chain(self._chain_key).filter(position__gt=self.position))
        for entry in written:
            self.entries.append(entry)
            self.history.add(entry)
            if entry.event == Event.TOOL_CALLED and entry.task:
                self.calls_of_tasks.append(entry)
            self.position = entry.position
            self._payloads += bool(entry.digest) and not entry.is_erased

    def _is_still_true(self) -> bool:
        """Entries never change, but a payload can be erased, and a database restored."""
        read = Entry.objects.filter(
            chain=self._chain_key, position__gt=self._start, position__lte=self.position
        )
        stored = read.aggregate(payloads=Count("payload"), end=Max("at"))
        return stored == {"payloads": self._payloads, "end": self.entries[-1].at}


def drop_old_readings() -> None:
    with _lock:
        for key in [key for key, each in _kept.items() if each.kept_at < time.monotonic() - KEPT_SECONDS]:
            del _kept[key]
