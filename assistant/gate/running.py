"""The one place where a tool's function is called."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.db import InterfaceError, OperationalError, transaction

from assistant import Json
from assistant.gate.results import plain_result
from assistant.plumbing import metrics
from assistant.tools import Caller, Refusal, Result, Tool
from orders.sql import release_connection

logger = logging.getLogger(__name__)


def run_tool(caller: Caller, tool: Tool, arguments: Json) -> Result:
    if tool.calls_out or tool.has_kind or not tool.is_built_in:
        release_connection()
    try:
        returned = tool.run(caller, **arguments)
    except Refusal as refusal:
        if not tool.is_built_in:
            # A cut takes the code with it, and without that it would read as a success.
            refusal.content = {"error": str(refusal.code)} | plain_result(refusal.content)
        raise
    if isinstance(returned, Result):
        return returned if tool.is_built_in else replace(returned, content=plain_result(returned.content))
    return Result(returned if tool.is_built_in else plain_result(returned))


@contextmanager
def crash_as_refusal(tool: Tool) -> Iterator[None]:
    try:
        yield
    except (Refusal, OperationalError, InterfaceError):  # Without its database, the whole turn starts again.
        raise
    except Exception:
        report_crash(tool)
        raise Refusal("tool_failed", "The tool failed. Apologise, and offer a person.") from None


def report_crash(tool: Tool) -> None:
    logger.exception("The tool %s failed", tool.spec.name)
    transaction.on_commit(lambda: metrics.count_error("tool"))
