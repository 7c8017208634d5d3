"""The few threads on which `/mcp` does its database work, apart from those that serve the pages."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, TypeVar

from django.db import connection

Value = TypeVar("Value")

THREADS = 4
_pool = ThreadPoolExecutor(THREADS, "mcp")


async def in_thread(function: Callable[..., Value], *arguments: Any) -> Value:
    def run() -> Value:
        with closing(connection):
            return function(*arguments)

    return await asyncio.get_running_loop().run_in_executor(_pool, run)
