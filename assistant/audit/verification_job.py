"""Verifies the audit log in the background: when an operator asks, and once a day."""

import logging

from django.db import transaction

from assistant.audit import verdicts
from assistant.models import Entry, Job
from assistant.plumbing import jobs
from orders.actors import Actor

logger = logging.getLogger(__name__)

VERIFY = "indexing.verify_audit"
_DAILY = "daily"


def pending_verification() -> Job | None:
    return Job.objects.filter(kind=VERIFY).exclude(due_at=None).first()


@transaction.atomic
def start_verification(*, actor: Actor) -> None:
    """Asking while one is under way adds nothing."""
    if not pending_verification():
        jobs.enqueue(VERIFY, actor.id or _DAILY)


@jobs.chore
def verify_daily() -> None:
    if verdicts.is_due() and Entry.objects.exists():
        start_verification(actor=Actor("system"))


@jobs.job(VERIFY)
def _verify(subject: str) -> None:
    result = (
        verdicts.examine(_DAILY) if subject == _DAILY else verdicts.examine("page", staff_id=int(subject))
    )
    if not result.is_intact:
        logger.error("The audit log does not verify", extra={"fields": result.findings})
    result.save()
