"""The web process. Streams live on the event loop; all other requests share a few Django threads.

Django's own ASGI handler starts a thread for each request, and keeps it for as long as a stream is open.
"""

import asyncio
import logging
import os
import threading
from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "assistant.config.settings")
_pages: Any = WSGIMiddleware(get_wsgi_application(), workers=settings.WEB_THREADS)  # type: ignore[arg-type]

from assistant.api.mcp import door as mcp  # noqa: E402 - these need the apps to be ready
from assistant.chat import stream  # noqa: E402
from assistant.config.middleware import is_attaching, is_upload  # noqa: E402
from assistant.config.receiving import FileReceiver  # noqa: E402
from assistant.harness.runtime.startup import start_runtime  # noqa: E402
from assistant.management.other_processes import marked_as_served  # noqa: E402
from assistant.management.shop_secrets import refusal_to_start  # noqa: E402
from assistant.plumbing.asgi import Receive, Scope, Send, answer  # noqa: E402

UPLOAD_SILENCE_SECONDS = 60
_files = FileReceiver(_pages)
_has_its_secrets = threading.Event()


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "lifespan":
        await _lifespan(receive, send)
    elif scope["type"] != "http":
        await send({"type": "websocket.close"})
    elif refusal := await _refusal():  # Under a server that skips the lifespan.
        logging.getLogger(__name__).error(refusal)
        await answer(send, 503, {"status": "cannot start"})
    elif scope["path"] == "/healthz":  # Here, so that it answers even if every thread waits on the database.
        await answer(send, 200, {"status": "ok"})
    elif match := stream.PATH.fullmatch(scope["path"]):
        await stream.serve(match["id"], scope, receive, send)
    elif scope["path"] in mcp.PATHS:
        await mcp.serve(scope, receive, send)
    elif is_attaching(scope["method"], scope["path"]):
        await _files.serve(scope, receive, send)
    elif _declares_a_large_body(scope) and is_upload(scope["method"], scope["path"]):
        await _serve_upload(scope, receive, send)
    else:
        await _serve_page(scope, receive, send)


async def _refusal() -> str:
    if not _has_its_secrets.is_set():
        if refusal := await asyncio.to_thread(refusal_to_start):
            return refusal
        _has_its_secrets.set()
    return ""


async def _lifespan(receive: Receive, send: Send) -> None:
    await receive()
    if refusal := await _refusal():
        await send({"type": "lifespan.startup.failed", "message": refusal})
        return
    with marked_as_served():
        await asyncio.to_thread(start_runtime)
        counting = asyncio.create_task(stream.keep_streams_counted())
        await send({"type": "lifespan.startup.complete"})
        await receive()
        counting.cancel()
    await send({"type": "lifespan.shutdown.complete"})


def _declares_a_large_body(scope: Scope) -> bool:
    headers = dict(scope["headers"])
    size = 0 if b"transfer-encoding" in headers else int(headers.get(b"content-length", 0))
    return size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE


async def _serve_upload(scope: Scope, receive: Receive, send: Send) -> None:
    """Leave the body on the wire. Django reads it, to a temporary file, only if its sender may upload."""

    async def next_piece() -> Any:
        try:
            return await asyncio.wait_for(receive(), UPLOAD_SILENCE_SECONDS)
        except TimeoutError:  # A thread is waiting for it.
            return {"type": "http.disconnect"}

    await _pages(scope, next_piece, send)


async def _serve_page(scope: Scope, receive: Receive, send: Send) -> None:
    """Read the body here, up to its limit, so that a slow sender holds no thread."""
    body, has_more = bytearray(), True
    while has_more and len(body) <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        message = await receive()
        if message["type"] == "http.disconnect":
            return
        body += message.get("body", b"")
        has_more = message.get("more_body", False)

    async def whole_body() -> dict[str, Any]:
        return {"type": "http.request", "body": body}

    headers = [(name, value) for name, value in scope["headers"] if name != b"content-length"]
    headers.append((b"content-length", b"%d" % len(body)))
    has_left = threading.Event()  # Sending to a client who has left raises nothing, so a download asks.
    scope = {**scope, "headers": headers, "has_left": has_left}
    if has_more:  # Too large: Django refuses it, and the rest stays unread.
        await _pages(scope, whole_body, send)
        return
    watching = asyncio.create_task(_watch_client(receive, has_left))
    try:
        await _pages(scope, whole_body, send)
    finally:
        watching.cancel()


async def _watch_client(receive: Receive, has_left: threading.Event) -> None:
    if (await receive())["type"] == "http.disconnect":
        has_left.set()
