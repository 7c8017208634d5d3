"""Reason, act, observe. All state is in the log, so a turn that is cut short resumes where it stopped."""

from datetime import datetime

from assistant.harness.asking import NotYet, ask_model
from assistant.harness.card_answers import settle_card_answer
from assistant.harness.help_feedback import note_objection
from assistant.harness.outages import put_back
from assistant.harness.tool_calls import run_next_calls
from assistant.harness.turn import Turn
from assistant.language.llm.types import ModelError
from assistant.models import Autonomy, Event, Handover


def run_turn(turn: Turn) -> datetime | None:
    """If the turn was put back to wait for its model, the time at which it may go on."""
    try:
        _run(turn)
    except NotYet as wait:
        put_back(turn, wait.resume_at)
        return wait.resume_at
    return None


def _run(turn: Turn) -> None:
    if turn.rules.autonomy == Autonomy.PAUSED:
        return turn.give_up(Handover.PAUSED)
    if settle_card_answer(turn):
        return None
    note_objection(turn)

    while True:
        while turn.history.unanswered:
            run_next_calls(turn)
            if turn.is_handed_off:
                return None

        if turn.is_out_of_steps:
            return turn.give_up(Handover.STEP_LIMIT)

        try:
            reply = ask_model(turn)
        except ModelError as error:
            return turn.give_up(Handover.MODEL_FAILED, str(error))

        if not reply.calls and not turn.logged(Event.MODEL_REPLIED)[-1].is_withheld:
            return None
