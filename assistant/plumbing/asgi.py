"""What the bare ASGI apps share: the streams, `/mcp` and the receiver of files."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, TypeVar

from django.db import connection

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]
Value = TypeVar("Value")


class DatabaseThreads(ThreadPoolExecutor):
    """Threads apart from those that serve the pages. They hold no connection between two calls."""

    async def run(self, function: Callable[..., Value], *arguments: Any) -> Value:
        def call() -> Value:
            with closing(connection):
                return function(*arguments)

        return await asyncio.get_running_loop().run_in_executor(self, call)


async def answer(send: Send, status: int, body: Any = None, headers: dict[str, str] | None = None) -> None:
    headers = {"Content-Type": "application/json", **(headers or {})}
    encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": status, "headers": encoded})
    await send({"type": "http.response.body", "body": json.dumps(body or {}).encode()})
