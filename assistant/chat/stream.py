"""Server-sent events for an open chat, as a bare ASGI app: a stream holds no thread and no connection."""

import asyncio
import json
import re
import time
from contextlib import suppress
from io import BytesIO
from typing import Any
from uuid import UUID

from django.core.handlers.asgi import ASGIRequest
from django.db import Error as DatabaseError
from django.http import Http404, HttpRequest
from django.utils import translation

from assistant.customers.identity.visitors import Visitor, visitor_of
from assistant.customers.presentation.markdown import as_html
from assistant.plumbing import live
from assistant.plumbing.asgi import DatabaseThreads, Receive, Scope, Send, answer
from assistant.plumbing.limits import LimitReached, streams

PATH = re.compile(r"/chat/(?P<id>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/events/")
KEEP_ALIVE_SECONDS = 20
_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),  # Asks nginx not to hold events back.
]
_database = DatabaseThreads(1, "streams")


async def serve(conversation_id: str, scope: Scope, receive: Receive, send: Send) -> None:
    request = ASGIRequest(scope, BytesIO())
    try:
        visitor = await _database.run(visitor_of, request)
        if visitor is None:
            return await answer(send, 401)
        stream_id = await _database.run(_admit, request, conversation_id, visitor)
    except Http404:
        return await answer(send, 404)
    except LimitReached as error:
        return await answer(send, 429, {"detail": str(error)}, error.headers)
    except DatabaseError:
        return await answer(send, 503)

    tasks = [
        asyncio.create_task(_send_events(conversation_id, visitor, send)),
        asyncio.create_task(_until_disconnected(receive)),
    ]
    try:
        await next(asyncio.as_completed(tasks))
    finally:
        for task in tasks:
            task.cancel()
        with suppress(DatabaseError):  # Its row then lapses.
            await _database.run(streams.close_stream, stream_id)


async def keep_streams_counted() -> None:
    while True:
        await asyncio.sleep(streams.RENEW_SECONDS)
        with suppress(DatabaseError):
            await _database.run(streams.renew_streams)


def _admit(request: HttpRequest, conversation_id: str, visitor: Visitor) -> UUID:
    conversation = visitor.conversations.filter(pk=conversation_id).first()
    if conversation is None:
        raise Http404
    with translation.override(translation.get_language_from_request(request)):
        return streams.open_stream(conversation.owner, request.META.get("REMOTE_ADDR", ""))


async def _send_events(conversation_id: str, visitor: Visitor, send: Send) -> None:
    await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
    with live.listen(conversation_id, *([str(visitor.visit.pk)] if visitor.visit else [])) as listener:
        news: dict[str, Any] = {live.CHANGED: {}}  # Now that we listen, the page fetches what it missed.
        while time.time() < visitor.expires_at and not listener.is_dismissed:
            if (draft := news.get(live.DRAFT)) and draft.get("markdown"):
                # Drawn here, since most drafts are overtaken on the way. A long one would hold up the loop.
                html = await asyncio.to_thread(as_html, draft["text"], draft["links"])
                news[live.DRAFT] = draft | {"html": html}
            events = "".join(f"event: {kind}\ndata: {json.dumps(data)}\n\n" for kind, data in news.items())
            body = (events or ":\n\n").encode()
            await send({"type": "http.response.body", "body": body, "more_body": True})
            news = await listener.news(KEEP_ALIVE_SECONDS)
    await send({"type": "http.response.body"})


async def _until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
