"""The one way to a server. It remembers a failure, so that the next callers do not wait for it too."""

import logging
from datetime import timedelta
from typing import Any

from django import db
from django.db.models import QuerySet
from django.utils import timezone

from assistant.integrations.tool_servers.definitions import ListedTool
from assistant.integrations.tool_servers.exchanges import Answer, Call, Endpoint, Program, ServerError
from assistant.integrations.tool_servers.results import without_secrets
from assistant.models import ServerFailure, ToolServer
from orders.connectors.transport import quoted
from orders.encryption import UnreadableSecrets, decrypt

logger = logging.getLogger(__name__)

REST = timedelta(seconds=15)
FAIR_WAIT_SECONDS = 5  # A server that was given less, by a turn near its end, is not blamed.
# Failures that say nothing of how the next call will go.
_OF_ONE_CALL = (ServerFailure.REJECTED, ServerFailure.TOO_LARGE, ServerFailure.WANTS_INPUT)


def list_tools(server: ToolServer, seconds: float) -> list[ListedTool]:
    try:
        return list(_ask(_target(server), None, seconds))
    except ServerError as error:
        _note_failure(server, error)
        raise


def call_tool(server: ToolServer, call: Call, seconds: float) -> Answer:
    """Raises `ServerError`, or `ToolChanged` if the server no longer lists the tool as it was approved."""
    if server.failed_at and timezone.now() - server.failed_at < REST:
        raise ServerError(ServerFailure(server.failure))
    target = _target(server)
    secrets = [target.token] if isinstance(target, Endpoint) else []
    try:
        answer = _ask(target, call, seconds)
    except ServerError as error:
        error.detail = quoted(error.detail, secrets)
        had_its_chance = seconds >= min(server.seconds_allowed, FAIR_WAIT_SECONDS)
        if error.failure not in _OF_ONE_CALL and (had_its_chance or error.failure != ServerFailure.SLOW):
            _note_failure(server, error)
        raise
    if server.failed_at:
        _as_it_was(server).update(failed_at=None, failure="", failure_detail="")
    return without_secrets(answer, secrets)


def _ask(target: Endpoint | Program, call: Call | None, seconds: float) -> Any:
    if db.connection.in_atomic_block:
        raise RuntimeError("A tool server must not be called inside a transaction.")
    db.connection.close()  # No connection is held across a network call.
    if seconds <= 0:
        raise ServerError(ServerFailure.SLOW)
    from assistant.integrations.tool_servers import sdk  # noqa: PLC0415 - it takes a second to import

    return sdk.ask(target, call, seconds)


def _target(server: ToolServer) -> Endpoint | Program:
    if program := server.program:
        command = (program["command"], *program.get("args", []))
        return Program(server.name, command, tuple(program.get("env", {}).items()))
    try:
        return Endpoint(server.address, decrypt(server.encrypted_token).get("token", ""))
    except UnreadableSecrets:
        raise ServerError(ServerFailure.TOKEN_LOST) from None


def _note_failure(server: ToolServer, error: ServerError) -> None:
    logger.warning("The tool server %s failed: %s", server.name, error.failure.value)
    _as_it_was(server).update(failed_at=timezone.now(), failure=error.failure, failure_detail=error.detail)


def _as_it_was(server: ToolServer) -> QuerySet[ToolServer]:
    """Staff may have corrected the server during the call."""
    return ToolServer.objects.filter(
        pk=server.pk, address=server.address, encrypted_token=server.encrypted_token
    )
