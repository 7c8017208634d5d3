"""Embedded mode: turns, jobs and the sweeper run on threads of the web process."""

import logging
import time
from collections.abc import Callable, Hashable
from contextlib import closing, suppress
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import DatabaseError, connection

from assistant.conversations.log import turn_due
from assistant.harness.runtime import pulse, sweeper
from assistant.harness.runtime.dispatch import run_next_turn
from assistant.plumbing import jobs

logger = logging.getLogger(__name__)

THREADS_PER_JOB_QUEUE = 4


class Threads:
    """They die with the process. Work that they leave open resumes at the next start."""

    def __init__(self) -> None:
        self._turns = _Pool("turn", self._run_turn, settings.TURN_THREADS)
        self._jobs = {name: _Pool(name, jobs.run_job, THREADS_PER_JOB_QUEUE) for name in settings.JOB_QUEUES}

    def start(self) -> None:
        turn_due.connect(self._start_turn, weak=False)
        jobs.job_due.connect(self._start_job, weak=False)
        with closing(connection), suppress(DatabaseError):
            pulse.renew()  # A probe may come before the first sweep has ended.
        repeat(self.sweep, settings.SWEEP_SECONDS)
        repeat(sweeper.upkeep, settings.UPKEEP_SECONDS)

    def sweep(self) -> None:
        sweeper.sweep(self._start_turn, self._start_job)

    def _start_turn(self, conversation_id: UUID, **_: Any) -> None:
        self._turns.submit(conversation_id)

    def _run_turn(self, woken_for: UUID) -> None:
        if run_next_turn():
            self._turns.submit(woken_for)

    def _start_job(self, job_id: int, kind: str, **_: Any) -> None:
        self._jobs[kind.partition(".")[0]].submit(job_id)


class _Pool:
    def __init__(self, name: str, work: Callable[[Any], None], most_threads: int) -> None:
        self._name, self._work, self._most_threads = name, work, most_threads
        self._queue = SimpleQueue[Hashable]()
        self._queued: set[Hashable] = set()
        self._threads = self._unfinished = 0
        self._lock = Lock()

    def submit(self, key: Hashable) -> None:
        with self._lock:
            if key in self._queued:
                return
            self._queued.add(key)
            self._unfinished += 1
            if self._threads < min(self._unfinished, self._most_threads):
                self._threads += 1
                Thread(target=self._work_forever, name=f"{self._name}-{self._threads}", daemon=True).start()
        self._queue.put(key)

    def _work_forever(self) -> None:
        while key := self._queue.get():
            with self._lock:
                self._queued.remove(key)
            self._work(key)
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
