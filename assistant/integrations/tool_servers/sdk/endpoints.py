"""Sessions over Streamable HTTP: one for each exchange, so that none can go stale."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

import httpx
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from assistant.integrations.tool_servers.exchanges import Endpoint, ServerError
from assistant.integrations.tool_servers.sdk.clients import client_over
from assistant.models import ServerFailure
from orders.connectors.addresses import checked_url, is_on_this_machine

RESPONSE_MEGABYTES = 4
_ssl_context = cache(httpx.create_ssl_context)


class HttpSession:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self.fault: ServerError | None = None  # Of the last answer. The SDK words them all alike.

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Client]:
        address, token = self._endpoint.address, self._endpoint.token
        headers = {"Accept-Encoding": "identity", "User-Agent": "Comptoir"}
        async with (
            httpx2.AsyncClient(
                headers=headers | ({"Authorization": f"Bearer {token}"} if token else {}),
                verify=_ssl_context(),
                trust_env=not is_on_this_machine(checked_url(address)),  # No proxy sees a token in clear.
                timeout=None,  # The whole exchange has a deadline.
                event_hooks={"response": [self._inspect]},
            ) as http,
            client_over(streamable_http_client(address, http_client=http)) as client,
        ):
            yield client

    async def _inspect(self, response: httpx2.Response) -> None:
        status = response.status_code
        if response.request.method == "POST":
            failure = ServerFailure.DENIED if status in (401, 403) else ServerFailure.HTTP_ERROR
            self.fault = ServerError(failure, f"HTTP {status}") if status >= 300 else None
        if response.headers.get("Content-Encoding", "identity") != "identity":  # Its size would be unbounded.
            raise ServerError(ServerFailure.GARBLED, "Content-Encoding")
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _Capped(response.stream)


class _Capped(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > RESPONSE_MEGABYTES * 2**20:
                raise ServerError(ServerFailure.TOO_LARGE, f"> {RESPONSE_MEGABYTES} MB")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
