"""How much of a customer's files the web process takes off the wire, and from whom."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from assistant.config import asgi, receiving
from assistant.models import Attachment
from tests.support.customers import token
from tests.support.files import photo
from tests.support.shop import EMAIL, OTHER_EMAIL

BODY = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile("a.jpg", photo() + bytes(10**6))})
PIECES = [BODY[start : start + 2**16] for start in range(0, len(BODY), 2**16)]
DECLARED = ("content-length", str(len(BODY)))


async def post(chat, email=EMAIL, length=DECLARED, on_stall=None):
    """The status, and how many pieces were taken."""
    taken, sent = [], []
    headers = [("host", "localhost"), ("content-type", MULTIPART_CONTENT), length]
    headers.append(("authorization", f"Bearer {token(email)}"))
    scope = {"type": "http", "method": "POST", "path": f"/api/v1/conversations/{chat.id}/attachments"}
    scope |= {"query_string": b"", "http_version": "1.1"}
    scope["headers"] = [(name.encode(), value.encode()) for name, value in headers]

    async def receive():
        if on_stall and taken:
            await on_stall()
            await asyncio.Event().wait()
        taken.append(PIECES[len(taken)])
        return {"type": "http.request", "body": taken[-1], "more_body": len(taken) < len(PIECES)}

    async def send(message):
        sent.append(message)

    await asgi.application(scope, receive, send)
    return sent[0]["status"], len(taken)


def run(work):
    with ThreadPoolExecutor(1) as apart:  # A browser test may have left an event loop on this thread.
        return apart.submit(asyncio.run, asyncio.wait_for(work, 60)).result()


def test_refusal_comes_before_any_of_the_body_is_taken(chat):
    assert run(post(chat, OTHER_EMAIL)) == (404, 0)
    assert run(post(chat, length=("content-length", str(10**9)))) == (413, 0)
    assert run(post(chat, length=("transfer-encoding", "chunked"))) == (202, len(PIECES))


def test_slow_senders_hold_no_thread_and_their_number_is_bounded(chat, settings, monkeypatch):
    count = settings.WEB_THREADS
    monkeypatch.setattr(receiving, "SENDERS_PER_NETWORK", count + 1)

    async def among_slow_senders():
        stalled, slow, outcomes = asyncio.Barrier(2), [], []
        for number in range(1, count + 2):
            slow.append(asyncio.create_task(post(chat, on_stall=stalled.wait)))
            await stalled.wait()
            if number >= count:
                outcomes.append(await post(chat))
        return outcomes

    assert run(among_slow_senders()) == [(202, len(PIECES)), (429, 0)]


def test_a_sender_who_goes_quiet_is_dropped(chat, monkeypatch):
    monkeypatch.setattr(receiving, "SILENCE_SECONDS", 0.05)
    assert run(post(chat, on_stall=lambda: asyncio.sleep(0))) == (408, 1)
    assert not Attachment.objects.exists()
