"""The official SDK's client at `/mcp`, over real HTTP, on the test's own database (`transactional_db`)."""

import asyncio
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from uuid import uuid4

import httpx2
import uvicorn
from django.contrib.auth.models import User
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from assistant.customers.identity.access_tokens import make_token
from orders.models import Customer
from tests.support.shop import EMAIL, add_staff


@cache
def door_url():
    """The web process's own ASGI app, on a thread that lasts the whole run. It runs no turn and no job."""
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config("assistant.config.asgi:application", lifespan="off", log_config=None)
    config.load()
    threading.Thread(target=uvicorn.Server(config).run, args=([listener],), daemon=True).start()
    return f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"


class TokenClient:
    """Has a new token, for a member of staff or a customer's address. `mode="legacy"` shakes hands first."""

    def __init__(self, holder=EMAIL, *, mode="auto", **options):
        holder = Customer.objects.get(email=holder) if isinstance(holder, str) else holder
        maker = User.objects.filter(is_superuser=True).first() or add_staff("token-maker")
        self.token, self.secret = make_token(f"App {uuid4().hex[:6]}", holder, maker=maker, **options)
        self.headers, self._mode = {"Authorization": f"Bearer {self.secret}"}, mode

    def tools(self):
        return {tool.name: tool for tool in self._connected(lambda client: client.list_tools()).tools}

    def call(self, name, /, **arguments):
        """The tool's content. It has an "error" if, and only if, the result is flagged as one."""
        result = self._connected(lambda client: client.call_tool(name, arguments))
        assert result.is_error == ("error" in result.structured_content)
        return result.structured_content

    def _connected(self, work):
        async def connect():
            async with (
                # Loading certificates would take longer than the call, and this is plain HTTP.
                httpx2.AsyncClient(headers=self.headers, timeout=60, verify=False, trust_env=False) as http,
                Client(streamable_http_client(door_url(), http_client=http), mode=self._mode) as client,
            ):
                self.protocol_version = client.protocol_version
                return await work(client)

        with ThreadPoolExecutor(1) as pool:  # After a browser test, this thread has a loop already.
            return pool.submit(asyncio.run, connect()).result()
