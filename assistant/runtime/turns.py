import logging
from uuid import UUID

from django.db import connection

from assistant.actions.handover import hand_off
from assistant.harness.loop import run_turn
from assistant.harness.model_choice import configured_model
from assistant.harness.turn import Superseded, Turn, fenced
from assistant.models import Conversation, Handover
from assistant.runtime import leases
from orders.actors import SYSTEM

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3


def run_due_turn(conversation_id: UUID) -> None:
    """Safe to call at any time and from any number of workers: only the holder of the lease does anything."""
    try:
        with leases.leased(conversation_id) as conversation:
            if conversation:
                _attempt(conversation)
    except Superseded:
        pass
    except Exception:
        logger.exception("A turn failed; the sweeper will start it again")
    finally:
        connection.close()


def _attempt(conversation: Conversation) -> None:
    if conversation.attempts > MAX_ATTEMPTS:
        # Without reading the log, since that may be the very thing that crashes.
        with fenced(conversation) as locked:
            hand_off(locked, Handover.CRASHED, actor=SYSTEM)
        return
    try:
        run_turn(Turn(conversation), configured_model())
    except Exception:
        leases.release(conversation)
        raise
