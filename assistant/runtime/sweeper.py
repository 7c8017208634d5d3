"""Finds the work whose signal was lost, or whose worker died. The database alone says what is due."""

from collections.abc import Callable
from uuid import UUID

from assistant import gate, limits
from assistant.audit.checkpoints import make_checkpoint
from assistant.runtime import leases

TURNS_PER_SWEEP = 500


def sweep(start_turn: Callable[[UUID], None]) -> None:
    due = leases.claimable().order_by("due_at").values_list("pk", flat=True)
    for conversation_id in due[:TURNS_PER_SWEEP]:
        start_turn(conversation_id)
    gate.expire_proposals()


def upkeep() -> None:
    make_checkpoint()
    limits.forget_lapsed()
