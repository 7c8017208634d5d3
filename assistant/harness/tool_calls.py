"""Sends a reply's calls to the gate: reads that stand side by side run together, and writes in order."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

from django.db import connection

from assistant import Json, gate
from assistant.harness.context import Context
from assistant.harness.delegation import run_tasks
from assistant.harness.plans import step_for
from assistant.harness.turn import Turn
from assistant.knowledge.memory.recall import Recall
from assistant.language.llm.types import ToolCall, ToolResult
from assistant.models import Conversation, Rules
from assistant.tools import Caller
from orders.actors import ASSISTANT

PARALLEL_READS = 4


@dataclass(frozen=True)
class _Harness:
    turn: Turn

    def delegate(self, tasks: list[str]) -> list[Json]:
        return run_tasks(self.turn, tasks)

    def guarded(self, text: str) -> str:
        prompt = Context(self.turn.preamble, Recall(), self.turn.history).prompt
        return self.turn.guard_for(prompt).clean(text)


def run_next_calls(turn: Turn) -> None:
    caller = Caller(
        turn.customer,
        ASSISTANT,
        Rules.current(),  # Read again, since a tool may have been switched off while the model wrote.
        turn.conversation,
        turn.message.pk,
        calls_spent=len(turn.delegated_calls),
        harness=_Harness(turn),
    )
    waiting, made = list(turn.history.unanswered), turn.history.answered
    # `delegate` runs alone, since it shares out all the calls that are left.
    reads = list(takewhile(lambda call: call.name != "delegate" and gate.only_reads(caller, call), waiting))
    if len(reads) < 2:
        gate.call_tool(caller, waiting[0], made, writing=turn.writing, origin=_origin(turn))
        return

    connection.close()  # Not held while waiting on threads that need the same pool.
    with ThreadPoolExecutor(PARALLEL_READS, "read") as pool:
        previous = None
        for index, call in enumerate(reads):
            previous = pool.submit(_read, turn, caller, call, made + reads[:index], previous)
        assert previous
        previous.result()  # Each waits for the one before it, so a failure of any is raised here.


def _read(
    turn: Turn, caller: Caller, call: ToolCall, earlier: list[ToolCall], previous: Future[ToolResult] | None
) -> ToolResult:
    @contextmanager
    def in_the_calls_order() -> Iterator[Conversation]:
        if previous:
            connection.close()
            previous.result()
        with turn.writing() as conversation:
            yield conversation

    with closing(connection):
        return gate.call_tool(caller, call, earlier, writing=in_the_calls_order, origin=_origin(turn))


def _origin(turn: Turn) -> Callable[[ToolCall], Json]:
    return partial(step_for, entries=turn.entries)
