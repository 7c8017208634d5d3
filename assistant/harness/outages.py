"""What a turn does while no model answers, and what the log then says of the outage."""

import logging
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from assistant.conversations.log import append
from assistant.harness.retries import WORTH_A_WAIT
from assistant.harness.turn import Turn
from assistant.language.guided import GuidedModel
from assistant.language.llm.types import ModelError
from assistant.models import Entry, Event
from assistant.models.log_keys import data_has
from assistant.plumbing import metrics
from orders.actors import SYSTEM

logger = logging.getLogger(__name__)

NOTICEABLE_WAIT = timedelta(seconds=2)
BRIEF_WAIT = timedelta(seconds=10)  # For a model that others have already waited for in vain.
RECENT = timedelta(minutes=10)
GUIDED_TIME = timedelta(seconds=10)  # For its tools, however little the models have left.
REPORTED_PERIOD = timedelta(hours=24)


def put_back(turn: Turn, resume_at: datetime) -> None:
    """Give up the lease until then. The turn stays open and due, with its deadline."""
    is_told = any(each.event == Event.TURN_DELAYED for each in turn.since(turn.message.position))
    must_tell = not is_told and resume_at - turn.started_at >= NOTICEABLE_WAIT
    with turn.writing() as conversation:
        if must_tell:
            append(conversation, Event.TURN_DELAYED, actor=SYSTEM)
        conversation.lease_token, conversation.lease_until = None, resume_at
        conversation.save(update_fields=["lease_token", "lease_until"])
    if must_tell:
        metrics.add({"troubled_turns:delayed": 1})


def is_worth_waiting(turn: Turn, *, until: datetime) -> bool:
    """Once a turn has waited in vain, and until a model answers again, others do not wait as long."""
    recent = Entry.objects.filter(event=Event.GUIDED_STOOD_IN, at__gt=timezone.now() - RECENT)
    in_vain = recent.filter(data__has_waited=True).order_by("at").last()
    if in_vain is None or replies().filter(at__gt=in_vain.at).exclude(data__model=GuidedModel.name).exists():
        return True
    return not _is_with_guided(turn) and until - turn.started_at < BRIEF_WAIT


def let_guided_stand_in(turn: Turn, error: ModelError) -> None:
    waited_seconds = (timezone.now() - turn.started_at).total_seconds()
    data = {
        "failure": error.failure,
        "has_waited": error.failure in WORTH_A_WAIT and waited_seconds > settings.TURN_SECONDS / 2,
        "is_announced": not _is_with_guided(turn),
    }
    deadline = timezone.now() + max(GUIDED_TIME, timedelta(seconds=turn.seconds_left))
    with turn.writing() as conversation:
        append(conversation, Event.GUIDED_STOOD_IN, actor=SYSTEM, data=data)
        conversation.deadline = turn.conversation.deadline = deadline
        conversation.save(update_fields=["deadline"])
    logger.warning("The guided model stands in (%s)", error.failure)
    metrics.add({"troubled_turns:guided": 1})


def _is_with_guided(turn: Turn) -> bool:
    """The customer was lately told of the guided model, and nobody else has answered since."""
    for entry in reversed(turn.entries):
        if entry.event == Event.GUIDED_STOOD_IN:
            return entry.at > timezone.now() - RECENT
        if entry.event == Event.HANDED_OFF or (
            entry.event == Event.MODEL_REPLIED and entry.data["model"] != GuidedModel.name
        ):
            break
    return False


def failing_since() -> datetime | None:
    """When the main model first failed after its last reply, looking back over the reported period."""
    start = timezone.now() - REPORTED_PERIOD
    failures = main_failures().filter(
        data_has("prompt"), at__gt=start
    )  # A cap sends nothing, and is no outage.
    if not failures.exists():
        return None
    answer = replies().filter(data__fallback=False, at__gt=start).last()
    first = failures.filter(at__gt=answer.at if answer else start).first()
    return first.at if first else None


def replies() -> QuerySet[Entry]:
    return Entry.objects.filter(event=Event.MODEL_REPLIED).order_by("at")


def main_failures() -> QuerySet[Entry]:
    return Entry.objects.filter(event=Event.MODEL_FAILED, data__fallback=False).order_by("at")
