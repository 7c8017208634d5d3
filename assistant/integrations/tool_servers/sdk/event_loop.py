"""The SDK is asynchronous. Every thread of a process hands its exchanges to this one event loop."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import Future
from threading import Thread
from typing import Any

_loop = asyncio.new_event_loop()
Thread(target=_loop.run_forever, name="tool-servers", daemon=True).start()


def start(work: Coroutine[Any, Any, None]) -> Future[None]:
    return asyncio.run_coroutine_threadsafe(work, _loop)
