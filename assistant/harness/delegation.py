"""Runs sub-agents side by side. They spend their turn's time, tokens and calls, and pass the same gate."""

import logging
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from django.db import InterfaceError, OperationalError, connection

from assistant import Json, gate
from assistant.harness.asking import ask_model
from assistant.harness.plans import step_for
from assistant.harness.task import Task, preamble_for_tasks, tools_for_tasks
from assistant.harness.turn import Superseded, Turn
from assistant.language.llm.types import ModelError
from assistant.models import Rules
from assistant.tools import Caller, Refusal
from orders.actors import ASSISTANT

logger = logging.getLogger(__name__)

MAX_TASK_STEPS = 5
KEPT_CALLS = 3  # For `delegate` itself, and for the main agent to act on what it learns.


def run_tasks(turn: Turn, texts: list[str]) -> list[Json]:
    spent = len(turn.history.answered) + len(turn.delegated_calls)
    calls_each = (gate.MAX_CALLS - spent - KEPT_CALLS) // len(texts)
    if calls_each < 1:
        raise Refusal("too_many_calls", "Too few calls are left in this turn for so many tasks.")
    preamble = preamble_for_tasks(Rules.current())
    preamble.store()
    try:
        tasks = [Task(turn, preamble, number, text) for number, text in enumerate(texts, 1)]
        connection.close()  # Not held while waiting on threads that need the same pool.
        with ThreadPoolExecutor(len(tasks), "task") as pool:
            return list(pool.map(partial(_report, turn, calls=calls_each), tasks))
    except Superseded:  # No fault of the tool's. The turn ends at its next write.
        raise Refusal("superseded", "The turn was interrupted.") from None


def _report(turn: Turn, task: Task, calls: int) -> Json:
    try:
        return {"task": task.number, **_work(turn, task, calls)}
    except (Superseded, OperationalError, InterfaceError):
        raise
    except Exception as error:
        if not isinstance(error, ModelError):
            logger.exception("A sub-agent failed")
        return {
            "task": task.number,
            "error": "failed",
            "message": "It gave no answer. Look this up yourself.",
        }
    finally:
        connection.close()


def _work(turn: Turn, task: Task, calls: int) -> Json:
    for _step in range(MAX_TASK_STEPS):
        reply = ask_model(turn, task)
        if not reply.calls:
            return {"answer": task.history.last_text}  # As it was stored, so as it was guarded.
        for call in reply.calls:
            rules = Rules.current()
            caller = Caller(
                turn.customer,
                ASSISTANT,
                rules,
                turn.conversation,
                turn.message.pk,
                only=frozenset(tool.spec.name for tool in tools_for_tasks(rules)),
                calls_spent=gate.MAX_CALLS - calls,
            )
            gate.call_tool(
                caller,
                call,
                task.history.answered,
                writing=turn.writing,
                origin=lambda call: task.mark | step_for(call, turn.entries),
            )
    return {"error": "step_limit", "message": "It did not finish. Look this up yourself."}
