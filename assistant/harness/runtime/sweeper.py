"""Finds the work whose signal was lost, or whose worker died. The database alone says what is due."""

from collections.abc import Callable
from datetime import datetime
from threading import Event
from uuid import UUID

from django.conf import settings
from django.db.models import Q

from assistant import gate
from assistant.conversations import teamwork
from assistant.harness.runtime import leases, pulse
from assistant.plumbing import jobs

JOBS_PER_SWEEP = 100


class InventedPast:
    """While the demo's history is played, what falls due in it is the player's, though it looks overdue."""

    def __init__(self) -> None:
        self.is_over = Event()
        self.end()

    def begin(self, ends_at: datetime) -> None:
        self.is_over.clear()
        self._ends_at: datetime | None = ends_at

    def end(self) -> None:
        self._ends_at = None
        self.is_over.set()

    @property
    def real_work(self) -> Q:
        ends_at = self._ends_at
        return Q(due_at__gte=ends_at) if ends_at else Q()

    def includes(self, due_at: datetime) -> bool:
        ends_at = self._ends_at
        return ends_at is not None and due_at < ends_at


invented_past = InventedPast()


def sweep(start_turn: Callable[[UUID], None], start_job: Callable[[int, str], None]) -> None:
    due = leases.claimable().filter(invented_past.real_work).order_by("due_at").values_list("pk", flat=True)
    for conversation_id in due[: settings.TURN_THREADS]:  # Each that ends wakes a thread for another.
        start_turn(conversation_id)
    for queue in settings.JOB_QUEUES:  # Each apart, so that a backlog in one starves no other.
        queued = jobs.due_jobs().filter(invented_past.real_work, kind__startswith=f"{queue}.")
        for job_id, kind in queued.values_list("pk", "kind")[:JOBS_PER_SWEEP]:
            start_job(job_id, kind)
    if invented_past.is_over.is_set():
        gate.expire_proposals()
        gate.escalate_unanswered()
        teamwork.wake_due()
    pulse.renew()  # Last, since a sweeper that always fails is no better than none.


def upkeep() -> None:
    invented_past.is_over.wait()
    for chore in jobs.CHORES:
        chore()
