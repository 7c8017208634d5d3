"""Speaks MCP, through the official SDK, to a client that the door has let in."""

import json
import logging
from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext as _
from mcp import MCPError, types
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from assistant.api.mcp import calls, offer
from assistant.plumbing import metrics
from assistant.plumbing.asgi import Value

logger = logging.getLogger(__name__)
# The SDK quotes what a client sent when it cannot read it, and our logs hold nothing that anyone wrote.
logging.getLogger("mcp.server").setLevel(logging.ERROR)


async def serve(token_id: int, scope: Any, receive: Any, send: Any) -> None:
    """A server for this one request, so that nothing outlives it and any process can take the next."""

    async def list_tools(_context: Any, _page: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=await _work(_tools, token_id))

    async def call_tool(_context: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        result = await _work(calls.call, token_id, call.name, call.arguments or {})
        return types.CallToolResult(
            content=[types.TextContent(text=json.dumps(result.content, ensure_ascii=False))],
            structured_content=result.content,
            is_error=result.is_error,
        )

    server = Server(
        "comptoir",
        version="1",
        instructions=offer.INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        get_tool_input_schema=lambda _name: None,  # No argument is copied to a header: spare the look-up.
    )
    manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
    async with manager.run():
        await manager.handle_request(scope, receive, send)


def _tools(token_id: int) -> list[types.Tool]:
    return [
        types.Tool(
            name=each.spec.name,
            description=each.spec.description,
            input_schema=each.spec.schema,
            annotations=types.ToolAnnotations(
                read_only_hint=each.only_reads,
                destructive_hint=False,
                idempotent_hint=True,
                open_world_hint=False,
            ),
        )
        for each in offer.tools_for(calls.current_token(token_id))
    ]


async def _work(function: Callable[..., Value], *arguments: Any) -> Value:
    try:
        return await calls.threads.run(function, *arguments)
    except Exception:  # The SDK would send the error's own text to a client that shook hands.
        logger.exception("An MCP request failed")
        await calls.threads.run(metrics.count_error, "web")
        message = _("The service is unavailable for a moment. Please try again.")
        raise MCPError(types.INTERNAL_ERROR, message) from None
