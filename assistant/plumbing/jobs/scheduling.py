from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import F
from django.dispatch import Signal
from django.utils import timezone

from assistant.models import Job

job_due = Signal()  # Sent after the commit. If nobody hears it, the sweeper finds the job later.


def enqueue(kind: str, subject: object, *, delay: timedelta = timedelta()) -> None:
    """Call it in the transaction that makes the work needed. A job that is running will run once more."""
    afresh = {"due_at": timezone.now() + delay, "attempts": 0}
    queued, _ = Job.objects.update_or_create(
        kind=kind,
        subject=str(subject),
        defaults={**afresh, "times_asked": F("times_asked") + 1},
        create_defaults=afresh,
    )
    if not delay:
        transaction.on_commit(partial(_signal_job, queued.pk, kind), robust=True)


def find(kind: str, subject: object) -> Job | None:
    return Job.objects.filter(kind=kind, subject=str(subject)).first()


def _signal_job(job_id: int, kind: str) -> None:
    job_due.send(Job, job_id=job_id, kind=kind)
