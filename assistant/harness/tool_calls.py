"""Sends a reply's calls to the gate: reads that stand side by side run together, and writes in order."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import takewhile

from django.db import connection

from assistant import gate
from assistant.harness.turn import Turn
from assistant.llm.types import Reply, ToolCall, ToolResult
from assistant.models import Conversation, Rules
from assistant.tools import Caller
from orders.actors import ASSISTANT

PARALLEL_READS = 4


def run_next_calls(turn: Turn) -> None:
    # The rules are read again, since a tool may have been switched off while the model wrote.
    caller = Caller(turn.customer, ASSISTANT, Rules.current(), turn.conversation, turn.message.pk)
    waiting, made = list(turn.history.unanswered), _answered_calls(turn)
    reads = list(takewhile(partial(gate.only_reads, caller), waiting))
    if len(reads) < 2:
        gate.call_tool(caller, waiting[0], made, writing=turn.writing)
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

    try:
        return gate.call_tool(caller, call, earlier, writing=in_the_calls_order)
    finally:
        connection.close()


def _answered_calls(turn: Turn) -> list[ToolCall]:
    replies = (message for message in turn.history.exchanges[-1].messages if isinstance(message, Reply))
    calls = [call for reply in replies for call in reply.calls]
    return calls[: len(calls) - len(turn.history.unanswered)]
