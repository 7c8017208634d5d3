"""Posts to a provider and hands over the streamed body, under one deadline and while it keeps pace."""

import json
import math
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import Any
from weakref import WeakSet

import httpx
import orjson

from assistant import Json
from assistant.language.llm.failures import http_error
from assistant.language.llm.stalls import Pace, Stalled
from assistant.language.llm.types import Failure, ModelError
from assistant.language.llm.unicode import well_formed

CONNECT_SECONDS = 10
DRAIN_SECONDS = 0.25
ERROR_BODY_SECONDS = 2
WATCHDOG_SECONDS = 0.1
LONGEST_TICK_SECONDS = 1
MAX_ERROR_BYTES = 64 * 1024
_HEADERS = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
_ssl_context = cache(httpx.create_ssl_context)
_local = threading.local()
_busy_lines: set["_Line"] = set()


class _Line:
    """One thread's client, and the means to hang up on it.

    httpx times each read, not the whole call, so keep-alives or dribbled headers would hold a call open
    for ever. A watchdog shuts the socket instead, which ends whatever read is waiting.
    """

    def __init__(self) -> None:
        # A shared client stops at 100 calls, and a new one costs 40 ms unless its SSL context is shared.
        self.client = httpx.Client(verify=_ssl_context(), headers=_HEADERS)
        self.deadline = math.inf
        self.stall: Stalled | None = None
        self._pace: Pace | None = None
        self._sockets: WeakSet[socket.socket] = WeakSet()
        self._lock = threading.Lock()

    def watch(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            with self._lock:
                self._sockets.add(details["return_value"].get_extra_info("socket"))

    @contextmanager
    def hanging_up_at(self, deadline: float, pace: Pace | None) -> Iterator[None]:
        _start_watchdog(os.getpid())
        self.deadline, self._pace = deadline, pace
        _busy_lines.add(self)
        try:
            yield
        finally:
            _busy_lines.remove(self)
            with self._lock:  # Or it could hang up on the next call.
                self.deadline, self._pace, self.stall = math.inf, None, None

    def hang_up_within(self, seconds: float) -> None:
        self.deadline = min(self.deadline, time.monotonic() + seconds)

    def seconds_left(self) -> float:
        """Raises once there are none, or the call has stalled."""
        if self.stall:
            raise self.stall from None
        if (seconds := self.deadline - time.monotonic()) <= 0:
            raise ModelError("The model did not finish in time.", Failure.UNREACHABLE) from None
        return seconds

    def hang_up_if_late(self, elapsed_seconds: float) -> None:
        with self._lock:
            if self._pace and not self.stall:
                self.stall = self._pace.stall_after(elapsed_seconds)
            for connection in self._sockets if self.stall or time.monotonic() >= self.deadline else ():
                with suppress(OSError):
                    # Below TLS, whose own shutdown is not safe while another thread reads.
                    socket.socket.shutdown(connection, socket.SHUT_RDWR)


@cache
def _start_watchdog(_process_id: int) -> None:
    """One watchdog thread for all calls, since starting a thread costs as much as the request."""

    def watch() -> None:
        while True:
            before = time.monotonic()
            time.sleep(WATCHDOG_SECONDS)
            # While this process was frozen, the answer may have come: that is no stall of the model's.
            elapsed_seconds = min(time.monotonic() - before, LONGEST_TICK_SECONDS)
            for line in _busy_lines.copy():
                line.hang_up_if_late(elapsed_seconds)

    threading.Thread(target=watch, name="watchdog", daemon=True).start()


@contextmanager
def post(
    url: str, headers: dict[str, str], body: bytes, deadline: float, pace: Pace | None = None
) -> Iterator[Iterator[bytes]]:
    """The body of a successful response, in chunks. The deadline is on the monotonic clock."""
    if not hasattr(_local, "line"):
        _local.line = _Line()
    line: _Line = _local.line
    with (
        line.hanging_up_at(deadline, pace),
        closing(_send(line, url, headers, body)) as response,
    ):
        chunks = _chunks(line, response)
        if not response.is_success:
            line.hang_up_within(ERROR_BODY_SECONDS)
            raise http_error(response.status_code, response.headers, _error_body(chunks))
        if response.headers.get("content-type", "").startswith("text/html"):
            raise ModelError("The address serves a web page, not a model.", Failure.NOT_FOUND)
        yield chunks
        # A connection is used again only if its response was read to the end.
        line.hang_up_within(DRAIN_SECONDS)
        with suppress(ModelError):
            for _ in chunks:
                pass


def encoded(body: Json) -> bytes:
    try:
        return orjson.dumps(body)
    except TypeError:  # Half of a surrogate pair, or a number past 64 bits.
        return well_formed(json.dumps(body, ensure_ascii=False, separators=(",", ":"))).encode()


def _send(line: _Line, url: str, headers: dict[str, str], body: bytes) -> httpx.Response:
    def trace(event: str, details: dict[str, Any]) -> None:
        line.watch(event, details)
        if event.endswith("send_request_headers.started"):
            line.seconds_left()  # The watchdog may have fired before there was a socket to shut.

    seconds = line.seconds_left()
    timeout = httpx.Timeout(seconds, connect=min(CONNECT_SECONDS, seconds))
    line.client.cookies.clear()
    try:
        request = line.client.build_request(
            "POST", url, headers=headers, content=body, timeout=timeout, extensions={"trace": trace}
        )
        return line.client.send(request, stream=True)
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:  # The last two: a malformed redirect.
        line.seconds_left()
        message = f"The model could not be reached ({type(error).__name__})."
        raise ModelError(message, Failure.UNREACHABLE) from None


def _chunks(line: _Line, response: httpx.Response) -> Iterator[bytes]:
    try:
        for chunk in response.iter_bytes():
            line.seconds_left()
            yield chunk
    except httpx.HTTPError as error:
        line.seconds_left()
        raise ModelError(f"The stream broke ({type(error).__name__}).", Failure.PASSING) from None
    line.seconds_left()  # Hanging up can look like the end of the body.


def _error_body(chunks: Iterator[bytes]) -> str:
    body = bytearray()
    with suppress(ModelError):  # The status says enough without it.
        while len(body) < MAX_ERROR_BYTES and (chunk := next(chunks, b"")):
            body += chunk
    return body.decode(errors="replace")
