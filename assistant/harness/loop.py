"""Reason, act, observe. All state is in the log, so a turn that is cut short resumes where it stopped."""

from assistant.harness.card_answers import settle_card_answer
from assistant.harness.model_calls import ask_model
from assistant.harness.turn import Turn
from assistant.llm.types import Model, ModelError
from assistant.models import Handover

MAX_STEPS = 8


def run_turn(turn: Turn, model: Model) -> None:
    if settle_card_answer(turn):
        return

    while True:
        while call := turn.next_call():
            turn.run_tool(call)
            if turn.is_handed_off:
                return

        if turn.steps >= MAX_STEPS:
            turn.give_up(Handover.STEP_LIMIT)
            return

        try:
            reply = ask_model(turn, model)
        except ModelError:
            turn.give_up(Handover.MODEL_FAILED)
            return

        if not reply.calls:
            return
