"""Takes customers' files off the wire. It happens on the event loop, so a slow sender holds no thread."""

import asyncio
from collections.abc import Awaitable, Callable
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.core.handlers.asgi import ASGIRequest
from django.utils import translation
from django.utils.translation import gettext as _

from assistant.config.middleware import ATTACHING_BYTES
from assistant.conversations.attachments.knocking import COME_IN, KNOCK
from assistant.plumbing.asgi import Receive, Scope, Send, answer
from assistant.plumbing.limits.keys import network_of

Application = Callable[[Scope, Receive, Send], Awaitable[None]]

SENDERS_PER_PROCESS = 64
SENDERS_PER_NETWORK = 8
DECODERS_PER_PROCESS = 2  # Each takes a web thread, and its decoder's memory.
SILENCE_SECONDS = 60
SENDING_SECONDS = 900
PIECE_BYTES = 2**18


class FileReceiver:
    def __init__(self, pages: Application) -> None:
        self._pages = pages
        self._senders: list[str] = []  # The network of each.
        self._decoders = asyncio.Semaphore(DECODERS_PER_PROCESS)

    async def serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        network = network_of((scope.get("client") or [""])[0])
        if len(self._senders) >= SENDERS_PER_PROCESS or self._senders.count(network) >= SENDERS_PER_NETWORK:
            await _turn_away(scope, send)
            return
        self._senders.append(network)
        try:
            if await self._is_admitted(scope, send):
                await self._take_in(scope, receive, send)
        finally:
            self._senders.remove(network)

    async def _is_admitted(self, scope: Scope, send: Send) -> bool:
        """Ask the route itself, without the body. Its refusal is the sender's answer."""
        declared, reply = int(dict(scope["headers"]).get(b"content-length", 0)), []

        async def no_body() -> dict[str, Any]:
            return {"type": "http.request"}

        async def keep(message: dict[str, Any]) -> None:
            reply.append(message)

        knock = _with_length(scope, declared if declared > ATTACHING_BYTES else 0) | {KNOCK: True}
        await self._pages(knock, no_body, keep)
        if reply[0]["status"] == COME_IN:
            return True
        for message in reply:
            await send(message)
        return False

    async def _take_in(self, scope: Scope, receive: Receive, send: Send) -> None:
        with SpooledTemporaryFile(PIECE_BYTES) as body:
            try:
                await asyncio.wait_for(_spool(receive, body), SENDING_SECONDS)
            except TimeoutError:
                await answer(send, 408, headers={"Connection": "close"})
                return
            except ConnectionError:
                return
            size = body.tell()
            body.seek(0)

            async def next_piece() -> dict[str, Any]:
                piece = body.read(PIECE_BYTES)
                return {"type": "http.request", "body": piece, "more_body": body.tell() < size}

            async with self._decoders:
                await self._pages(_with_length(scope, size), next_piece, send)


async def _spool(receive: Receive, body: IO[bytes]) -> None:
    """To its end, or to just past the limit, for which it is then refused."""
    has_more = True
    while has_more and body.tell() <= ATTACHING_BYTES:
        message = await asyncio.wait_for(receive(), SILENCE_SECONDS)
        if message["type"] == "http.disconnect":
            raise ConnectionError
        body.write(message.get("body", b""))
        has_more = message.get("more_body", False)


def _with_length(scope: Scope, size: int) -> Scope:
    headers = [each for each in scope["headers"] if each[0] not in (b"content-length", b"transfer-encoding")]
    return scope | {"headers": [*headers, (b"content-length", b"%d" % size)]}


async def _turn_away(scope: Scope, send: Send) -> None:
    with translation.override(translation.get_language_from_request(ASGIRequest(scope, BytesIO()))):
        detail = _("Many files are being sent just now. Please try again in a moment.")
    await answer(send, 429, {"detail": detail}, {"Retry-After": "10"})
