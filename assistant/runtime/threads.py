"""Embedded mode: turns and the sweeper run on threads of the web process."""

import logging
import time
from collections.abc import Callable
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import connection

from assistant.actions.conversations import turn_due
from assistant.runtime import sweeper
from assistant.runtime.turns import run_due_turn

logger = logging.getLogger(__name__)


class TurnThreads:
    """Its threads die with the process. A turn that they leave open resumes at the next start."""

    def __init__(self, most_threads: int) -> None:
        self._most_threads = most_threads
        self._queue = SimpleQueue[UUID]()
        self._queued: set[UUID] = set()
        self._threads = self._unfinished = 0
        self._lock = Lock()

    def start(self) -> None:
        turn_due.connect(self._hear, weak=False)
        repeat(self.sweep, settings.SWEEP_SECONDS)
        repeat(sweeper.upkeep, settings.UPKEEP_SECONDS)

    def sweep(self) -> None:
        sweeper.sweep(self.submit)

    def submit(self, conversation_id: UUID) -> None:
        with self._lock:
            if conversation_id in self._queued:
                return
            self._queued.add(conversation_id)
            self._unfinished += 1
            if self._threads < min(self._unfinished, self._most_threads):
                self._threads += 1
                Thread(target=self._work_forever, name=f"turn-{self._threads}", daemon=True).start()
        self._queue.put(conversation_id)

    def _hear(self, conversation_id: UUID, **_: Any) -> None:
        self.submit(conversation_id)

    def _work_forever(self) -> None:
        while conversation_id := self._queue.get():
            with self._lock:
                self._queued.remove(conversation_id)
            run_due_turn(conversation_id)
            with self._lock:
                self._unfinished -= 1


def repeat(work: Callable[[], None], seconds: float) -> None:
    """Run it on a thread of its own for as long as the process lives, whatever it raises."""

    def forever() -> None:
        while True:
            try:
                work()
            except Exception:
                logger.exception("Periodic work failed")
            finally:
                connection.close()
            time.sleep(seconds)

    Thread(target=forever, name=work.__name__, daemon=True).start()
