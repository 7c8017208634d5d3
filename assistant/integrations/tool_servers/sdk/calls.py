"""Lists a server's tools, or calls one, within a deadline. A call is sent once at most."""

from collections.abc import AsyncGenerator
from concurrent.futures import Future
from contextlib import aclosing, suppress
from itertools import count
from typing import Any

import anyio
import httpx2
import mcp_types as types
from mcp import Client
from mcp.shared.exceptions import ConnectionClosedError, MCPError

from assistant.integrations.tool_servers.definitions import ListedTool
from assistant.integrations.tool_servers.exchanges import (
    Answer,
    Call,
    Endpoint,
    Program,
    ServerError,
    ToolChanged,
)
from assistant.integrations.tool_servers.sdk import event_loop
from assistant.integrations.tool_servers.sdk.endpoints import HttpSession
from assistant.integrations.tool_servers.sdk.programs import Child
from assistant.models import ServerFailure

MAX_PAGES = 50
MAX_TOOLS = 500
HUNG_SECONDS = 5  # A program that cannot even list its tools for that long is restarted.
_TURNED_AWAY = (types.INVALID_PARAMS, types.METHOD_NOT_FOUND, types.HEADER_MISMATCH)


def ask(target: Endpoint | Program, call: Call | None, seconds: float) -> list[ListedTool] | Answer:
    """The list of tools if there is no call. Raises `ServerError` or `ToolChanged`."""
    exchange = _Exchange(call)
    event_loop.start(exchange.run(target, seconds))
    with suppress(TimeoutError):
        return exchange.outcome.result(seconds)
    # The outcome is marked as running just before the call leaves, so one of the two threads wins.
    raise ServerError(ServerFailure.SLOW, may_have_run=not exchange.outcome.cancel())


class _Exchange:
    def __init__(self, call: Call | None) -> None:
        self._call, self._is_sent = call, False
        self._http: HttpSession | None = None
        self.outcome = Future[list[ListedTool] | Answer]()

    async def run(self, target: Endpoint | Program, seconds: float) -> None:
        try:
            with anyio.move_on_after(seconds):
                if isinstance(target, Program):
                    await self._with_program(target)
                else:
                    self._http = HttpSession(target)
                    async with self._http.open() as client:
                        await self._with_client(client)
        except Exception as error:
            self._settle(self._explained(error))

    async def _with_program(self, program: Program) -> None:
        child = Child.of(program)
        if child.is_ready:  # It may have died or hung since its last call.
            asked_at = anyio.current_time()
            try:
                return await self._with_client(await child.client())
            except ConnectionClosedError:
                child.stop()
                if self._is_sent:
                    raise
            except anyio.get_cancelled_exc_class():
                if not self._is_sent and anyio.current_time() - asked_at >= HUNG_SECONDS:
                    child.stop()
                raise
        return await self._with_client(await Child.of(program).client())

    async def _with_client(self, client: Client) -> None:
        """Settles before the session closes, which the caller need not wait for."""
        call, listing = self._call, []
        async with aclosing(_listed_tools(client)) as tools:
            async for tool in tools:
                if call and tool.name == call.name and tool.fingerprint == call.fingerprint:
                    return await self._send(client, call)
                listing.append(tool)
        return self._settle(ToolChanged(listing) if call else listing)

    async def _send(self, client: Client, call: Call) -> None:
        if not self.outcome.set_running_or_notify_cancel():
            return
        self._is_sent = True
        # Not `client.call_tool`, which in some cases sends the call again.
        result = await client.session.call_tool(call.name, call.arguments, allow_input_required=True)
        if isinstance(result, types.CallToolResult):
            self._settle(_answer(result))
        else:
            self._settle(ServerError(ServerFailure.WANTS_INPUT, may_have_run=True))

    def _settle(self, outcome: list[ListedTool] | Answer | Exception) -> None:
        if self.outcome.done() or not (self._is_sent or self.outcome.set_running_or_notify_cancel()):
            return
        if isinstance(outcome, Exception):
            self.outcome.set_exception(outcome)
        else:
            self.outcome.set_result(outcome)

    def _explained(self, error: BaseException) -> ServerError:
        """Only an error's type is kept: its message can quote the address or the token."""
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if self._is_sent and isinstance(error, MCPError) and error.code in _TURNED_AWAY:
            return ServerError(ServerFailure.REJECTED, error.message)
        if self._http and self._http.fault:
            error = self._http.fault
        match error:
            case ServerError(failure=failure, detail=detail):
                pass
            case ConnectionClosedError():
                failure, detail = ServerFailure.STOPPED, ""
            case MCPError(code=code) if code not in (types.PARSE_ERROR, types.INVALID_REQUEST):
                failure, detail = ServerFailure.REJECTED, f"JSON-RPC {code}"
            case httpx2.TransportError() | OSError():
                failure, detail = ServerFailure.UNREACHABLE, type(error).__name__
            case _:
                failure, detail = ServerFailure.GARBLED, type(error).__name__
        return ServerError(failure, detail, may_have_run=self._is_sent and failure != ServerFailure.DENIED)


async def _listed_tools(client: Client) -> AsyncGenerator[ListedTool, None]:
    cursor, numbers = None, count(1)
    for _page in range(MAX_PAGES):
        page = await client.list_tools(cursor=cursor)
        for tool in page.tools:
            if next(numbers) > MAX_TOOLS:
                raise ServerError(ServerFailure.TOO_MANY_TOOLS, f"> {MAX_TOOLS}")
            title = tool.title or (tool.annotations and tool.annotations.title) or ""
            yield ListedTool(tool.name, title, tool.description or "", tool.input_schema)
        if (cursor := page.next_cursor) is None:  # An empty one is a cursor.
            return
    raise ServerError(ServerFailure.TOO_MANY_TOOLS, f"> {MAX_PAGES} pages")


def _answer(result: types.CallToolResult) -> Answer:
    texts, others = [], []
    for block in result.content:
        part: Any = block.resource if isinstance(block, types.EmbeddedResource) else block
        if isinstance(part, types.TextContent | types.TextResourceContents):
            texts.append(part.text)
        else:
            others.append(block.type)
    return Answer(result.is_error, result.structured_content, "\n".join(texts), tuple(others))
