"""Runs one job under a lease, so that it has one worker at a time, and another if that one dies."""

import logging
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from threading import Event, Thread

from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.models import Job
from assistant.plumbing import metrics
from assistant.plumbing.jobs.declaration import KINDS, GiveUp, TryAgain

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=60)
HEARTBEAT_SECONDS = 15
FIRST_RETRY = timedelta(seconds=10)
LONGEST_RETRY = timedelta(hours=1)
_held: set[uuid.UUID] = set()  # This process knows that these are alive, whatever became of their leases.


def due_jobs() -> QuerySet[Job]:
    now = timezone.now()
    is_free = Q(lease_until__isnull=True) | Q(lease_until__lt=now)
    return Job.objects.filter(is_free, due_at__lte=now, kind__in=KINDS).order_by("due_at")


def run_job(job_id: int) -> None:
    """Safe to call at any time and from any number of workers."""
    _held.add(token := uuid.uuid4())
    try:
        if claimed := _claim(job_id, token):
            _attempt(claimed)
    except Exception:
        logger.exception("A job was cut short; the sweeper will start it again")
    finally:
        _held.remove(token)
        connection.close()


def _claim(job_id: int, token: uuid.UUID) -> Job | None:
    found = due_jobs().filter(pk=job_id).first()
    if found is None or found.lease_token in _held:
        return None
    lease = {"lease_token": token, "lease_until": timezone.now() + LEASE}
    as_found = due_jobs().filter(pk=job_id, lease_token=found.lease_token)
    if as_found.update(**lease, attempts=F("attempts") + 1) and found.lease_token:
        logger.warning("The job %s was reclaimed: its worker died on attempt %s", found.kind, found.attempts)
        metrics.add({"reclaims:job": 1})
    return Job.objects.filter(pk=job_id, lease_token=token).first()


def _attempt(job: Job) -> None:
    kind = KINDS[job.kind]
    try:
        if job.attempts > kind.most_attempts:  # Its last worker died, perhaps of this very job.
            raise GiveUp(job.last_error or _("The work was interrupted too many times."))
        with _kept_alive(job):
            delay = kind.work(job.subject)
    except GiveUp as error:
        _fail(job, str(error), None)
    except TryAgain as error:
        _fail(job, str(error), _retry_delay(job, error.after))
    except Exception:
        logger.exception("The job %s failed", job.kind)
        _fail(job, _("An unexpected error happened. The server's log has the details."), _retry_delay(job))
    else:
        _succeed(job, delay)


def _retry_delay(job: Job, asked: timedelta | None = None) -> timedelta | None:
    if job.attempts >= KINDS[job.kind].most_attempts:
        return None
    doubling: timedelta = FIRST_RETRY * 2 ** min(job.attempts - 1, 10)
    return min(doubling if asked is None else asked, LONGEST_RETRY)


@transaction.atomic
def _succeed(job: Job, delay: timedelta | None) -> None:
    if delay is None:
        _unless_asked_again(job).delete()
    else:
        _unless_asked_again(job).update(due_at=timezone.now() + delay, attempts=0, last_error="")
    _leased(job).update(lease_token=None, lease_until=None)


def _fail(job: Job, error: str, delay: timedelta | None) -> None:
    logger.warning("The job %s failed on attempt %s", job.kind, job.attempts)
    on_give_up = KINDS[job.kind].on_give_up
    if delay is None and on_give_up and _unless_asked_again(job).exists():
        on_give_up(job.subject, error)
    with transaction.atomic():
        _unless_asked_again(job).update(due_at=None if delay is None else timezone.now() + delay)
        _leased(job).update(last_error=error, lease_token=None, lease_until=None)


def _leased(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, lease_token=job.lease_token)


def _unless_asked_again(job: Job) -> QuerySet[Job]:
    return _leased(job).filter(times_asked=job.times_asked)


@contextmanager
def _kept_alive(job: Job) -> Iterator[None]:
    has_ended = Event()

    def beat() -> None:
        while not has_ended.wait(HEARTBEAT_SECONDS):
            with suppress(DatabaseError):  # The lease outlasts a few missed beats.
                _leased(job).update(lease_until=timezone.now() + LEASE)
            connection.close()

    Thread(target=beat, name="job-heartbeat", daemon=True).start()
    try:
        yield
    finally:
        has_ended.set()
