"""Server-sent events for an open chat, as a bare ASGI app: a stream holds no thread and no connection."""

import asyncio
import json
import re
import time
from collections.abc import Awaitable, Callable
from typing import Any

from asgiref.sync import sync_to_async
from django.db import connection
from django.http import parse_cookie

from assistant import live
from assistant.identity.cookies import Visitor, read_visitor
from assistant.models import Conversation

Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]

PATH = re.compile(r"/chat/(?P<id>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/events/")
KEEP_ALIVE_SECONDS = 20
_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),  # Asks nginx not to hold events back.
]


async def serve(conversation_id: str, scope: dict[str, Any], receive: Receive, send: Send) -> None:
    cookie = b"; ".join(value for name, value in scope["headers"] if name == b"cookie")
    visitor = read_visitor(parse_cookie(cookie.decode("latin-1")))
    if visitor is None:
        return await _refuse(401, send)
    if not await _is_own(conversation_id, visitor):
        return await _refuse(404, send)

    tasks = [
        asyncio.create_task(_send_events(conversation_id, visitor, send)),
        asyncio.create_task(_until_disconnected(receive)),
    ]
    try:
        await next(asyncio.as_completed(tasks))
    finally:
        for task in tasks:
            task.cancel()


@sync_to_async
def _is_own(conversation_id: str, visitor: Visitor) -> bool:
    try:
        return Conversation.objects.filter(pk=conversation_id, customer=visitor.customer_id).exists()
    finally:
        connection.close()


async def _send_events(conversation_id: str, visitor: Visitor, send: Send) -> None:
    await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
    with live.listen(conversation_id) as listener:
        news: dict[str, Any] = {live.CHANGED: {}}  # Now that we listen, the page fetches what it missed.
        while time.time() < visitor.expires_at and not listener.is_dismissed:
            events = "".join(f"event: {kind}\ndata: {json.dumps(data)}\n\n" for kind, data in news.items())
            await send(
                {"type": "http.response.body", "body": (events or ":\n\n").encode(), "more_body": True}
            )
            news = await listener.news(KEEP_ALIVE_SECONDS)
    await send({"type": "http.response.body"})


async def _until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _refuse(status: int, send: Send) -> None:
    await send({"type": "http.response.start", "status": status, "headers": []})
    await send({"type": "http.response.body"})
