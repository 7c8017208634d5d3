"""Sets the retention periods, and schedules the job in `retention` that applies them."""

from datetime import timedelta

from django.db import transaction

from assistant.gate.rules import change_rules
from assistant.models import Retention, Rules
from assistant.plumbing import jobs
from orders.actors import Actor

APPLY = "indexing.apply_retention"
SUBJECT = "shop"
TIME_TO_RECONSIDER = timedelta(hours=1)


def has_periods(rules: Rules) -> bool:
    return any(getattr(rules, name) for name in Retention.PERIODS)


@transaction.atomic
def change_periods(*, actor: Actor, **days: int | None) -> None:
    """Nothing is deleted at once, so that a mistyped period can be corrected."""
    if has_periods(change_rules(actor=actor, **days)):
        jobs.enqueue(APPLY, SUBJECT, delay=TIME_TO_RECONSIDER)


def watch_retention() -> None:
    """The job repeats by itself. This starts it if it is missing, or was given up."""
    if has_periods(Rules.current()) and not ((job := jobs.find(APPLY, SUBJECT)) and job.due_at):
        jobs.enqueue(APPLY, SUBJECT)
