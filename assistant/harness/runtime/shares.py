"""Says which due turn a free thread takes, so that nobody can keep a process's threads from the others."""

import time
from collections import Counter
from collections.abc import Hashable, Iterable
from datetime import datetime, timedelta
from threading import Lock
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.utils import timezone

# The most of a process's threads, and at least one. Signed-in customers have no limit by network,
# since a shop's own server may post for them all.
SHARES = {"owner": 1 / 8, "guests' network": 1 / 4, "guests": 1 / 2}
# After this long a guest no longer gives way, or a shop that is always busy would answer none.
GUESTS_GIVE_WAY = timedelta(seconds=30)
REST_SECONDS = 1  # For a turn that crashed or could not be claimed, so that a passing fault has time to pass.


class DueTurn(NamedTuple):
    conversation_id: UUID
    due_at: datetime
    run: Hashable  # Tells a turn that resumes or starts again from the run of it that came before.
    owner: int | UUID | None
    network: str
    is_guest: bool
    has_holder: bool = False

    @property
    def groups(self) -> list[tuple[str, object]]:
        """Those whose running turns it adds to."""
        groups: list[tuple[str, object]] = [("owner", self.owner), ("network", self.network)]
        return [*groups, ("guests' network", self.network), ("guests", "")] if self.is_guest else groups


class Places:
    """Counts threads, not leases: a turn that was superseded keeps its thread until its model has replied."""

    def __init__(self) -> None:
        self._taken_at: dict[DueTurn, float] = {}
        self._resting_until: dict[tuple[UUID, datetime], float] = {}
        self._has_left_some_waiting = False
        self._lock = Lock()

    @property
    def are_all_taken(self) -> bool:
        return len(self._taken_at) >= int(settings.TURN_THREADS)

    def take(self, due: Iterable[DueTurn]) -> DueTurn | None:
        """A place for the turn that goes next, if any is within its shares."""
        with self._lock:
            now, running = time.monotonic(), self._running()
            self._resting_until = {key: until for key, until in self._resting_until.items() if until > now}
            waiting = [
                each
                for each in due
                if each not in self._taken_at
                and (each.conversation_id, each.due_at) not in self._resting_until
            ]
            gives_way_if_after = timezone.now() - GUESTS_GIVE_WAY
            full = {group for group, count in running.items() if count >= _most(group[0])}
            chosen = min(
                (each for each in waiting if full.isdisjoint(each.groups)),
                key=lambda each: (
                    each.is_guest and each.due_at > gives_way_if_after,
                    running["owner", each.owner],
                    running["network", each.network],
                    each.due_at,
                ),
                default=None,
            )
            if chosen:
                self._taken_at[chosen] = now
            # Never cleared here, since this list may be older than one that had more in it.
            self._has_left_some_waiting |= len(waiting) > bool(chosen)
            return chosen

    def give_back(self, turn: DueTurn, *, has_run: bool) -> bool:
        """Whether another turn may be waiting for the place."""
        with self._lock:
            del self._taken_at[turn]
            if not has_run:
                self._resting_until[turn.conversation_id, turn.due_at] = time.monotonic() + REST_SECONDS
            may_be_awaited = self._has_left_some_waiting
            self._has_left_some_waiting &= bool(self._taken_at)
            return may_be_awaited

    def _running(self) -> Counter[tuple[str, object]]:
        """A thread that hangs for good must not shut its customer out for good."""
        hung_if_before = time.monotonic() - 2 * settings.TURN_SECONDS
        live = (turn for turn, taken_at in self._taken_at.items() if taken_at > hung_if_before)
        return Counter(group for turn in live for group in turn.groups)


def _most(kind: str) -> float:
    return max(int(settings.TURN_THREADS * SHARES[kind]), 1) if kind in SHARES else float("inf")
