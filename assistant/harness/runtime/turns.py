import logging
from contextlib import suppress
from datetime import datetime
from threading import Thread
from uuid import UUID

from django.db import DatabaseError, connection
from django.utils import timezone

from assistant.conversations.handover import hand_off
from assistant.harness.loop import run_turn
from assistant.harness.model_choice import all_who_answer
from assistant.harness.runtime import leases
from assistant.harness.runtime.alarms import set_alarm
from assistant.harness.turn import Superseded, Turn, fenced
from assistant.knowledge.help import search
from assistant.language.guided import GuidedModel
from assistant.models import Conversation, Handover
from assistant.plumbing import logs, metrics
from orders.actors import SYSTEM

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3


def run_due_turn(conversation_id: UUID, *, may_reclaim: bool = True) -> bool:
    """Safe to call at any time and from any number of workers: only the holder of the lease does anything.

    False if it crashed, or if there was no turn to take.
    """
    with logs.about(conversation_id):
        try:
            with leases.leased(conversation_id, may_reclaim=may_reclaim) as conversation:
                resume_at = _attempt(conversation) if conversation else None
            if resume_at:
                set_alarm(conversation_id, resume_at)
            elif conversation:
                _report(conversation)
            return conversation is not None
        except Superseded:
            logger.info("The turn was superseded")
            return True
        except Exception:
            logger.exception("The turn failed; the sweeper will start it again")
            metrics.count_error("turn")
            return False
        finally:
            connection.close()


def warm_up() -> None:
    """Load the built-in model and the help in the background, so that the first customer does not wait."""
    Thread(target=_read_the_help, name="warm-up", daemon=True).start()
    for candidate in all_who_answer():
        if isinstance(candidate.model, GuidedModel):
            Thread(target=candidate.model.warm_up, name="warm-up", daemon=True).start()


def _read_the_help() -> None:
    with suppress(DatabaseError):  # The first search will do it.
        search.warm_up()
    connection.close()


def _report(conversation: Conversation) -> None:
    now = timezone.now()
    seconds = (now - (conversation.due_at or now)).total_seconds()
    metrics.add(metrics.timing("turn", seconds))
    logger.info(
        "The turn ended", extra={"fields": {"ms": round(seconds * 1000), "attempt": conversation.attempts}}
    )


def _attempt(conversation: Conversation) -> datetime | None:
    """When to go on, if the turn was put back to wait for its model."""
    if conversation.attempts > MAX_ATTEMPTS:
        # Without reading the log, since that may be the very thing that crashes.
        with fenced(conversation) as locked:
            hand_off(locked, Handover.CRASHED, actor=SYSTEM)
        return None
    try:
        resume_at = run_turn(turn := Turn(conversation))
        turn.reading.keep()
    except Exception:
        leases.release(conversation)
        raise
    return resume_at
