"""Sessions over stdio: one child for each program, shared by this process's calls and kept between them."""

import asyncio
import atexit
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters, stdio_client

from assistant.integrations.tool_servers.exchanges import Program, ServerError
from assistant.integrations.tool_servers.sdk import event_loop
from assistant.integrations.tool_servers.sdk.clients import client_over
from assistant.models import ServerFailure

START_SECONDS = 120  # A slow start goes on after its caller has left, so that a later call finds it done.
STOP_SECONDS = 8
_TETHER = [sys.executable, "-I", "-S", str(Path(__file__).parent.with_name("tether.py"))]

_current: dict[Program, "Child"] = {}  # Both are touched only on the loop.
_alive: set["Child"] = set()


class Child:
    def __init__(self, program: Program) -> None:
        self._program, self._scope = program, anyio.CancelScope()
        self._client: Client | None = None
        self._has_started = asyncio.Event()
        self._parameters = _parameters(program)
        self.task = asyncio.create_task(self._live())
        _alive.add(self)

    @classmethod
    def of(cls, program: Program) -> "Child":
        if program not in _current:
            _current[program] = cls(program)
        return _current[program]

    @property
    def is_ready(self) -> bool:
        return self._client is not None

    async def client(self) -> Client:
        await self._has_started.wait()
        if self._client is None:
            raise ServerError(ServerFailure.STOPPED)
        return self._client

    def stop(self) -> None:
        """The SDK closes its input, then kills its process group. The next call starts another."""
        if _current.get(self._program) is self:
            del _current[self._program]
        self._scope.cancel()

    async def _live(self) -> None:
        self._scope.deadline = anyio.current_time() + START_SECONDS
        try:
            with suppress(Exception), self._scope:  # Those who wait hear of it from `client`.
                # Celery replaces sys.stderr with something that is not a file.
                async with client_over(
                    stdio_client(self._parameters, sys.__stderr__ or sys.stderr)
                ) as client:
                    self._client, self._scope.deadline = client, float("inf")
                    self._has_started.set()
                    await anyio.sleep_forever()
        finally:
            self.stop()
            self._has_started.set()
            _alive.discard(self)


def _parameters(program: Program) -> StdioServerParameters:
    """The SDK adds PATH, HOME and a few like them to the environment, and nothing else of ours."""
    environment = dict(program.environment)
    if not (executable := shutil.which(program.command[0], path=environment.get("PATH"))):
        raise ServerError(ServerFailure.NO_PROGRAM)
    words = [*(_TETHER if sys.platform == "linux" else []), executable, *program.command[1:]]
    return StdioServerParameters(command=words[0], args=words[1:], env=environment)


@atexit.register
def stop_children() -> None:
    async def stop() -> None:
        children = list(_alive)
        for child in children:
            child.stop()
        await asyncio.gather(*(child.task for child in children))

    with suppress(TimeoutError):
        event_loop.start(stop()).result(STOP_SECONDS)
