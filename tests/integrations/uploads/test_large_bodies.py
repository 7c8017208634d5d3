"""How much of an upload the web process takes off the wire, and from whom."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from assistant.config import asgi
from assistant.models import Upload
from tests.support.shop import add_staff

CSRF = "a" * 32
BODY = encode_multipart(
    BOUNDARY, {"csrfmiddlewaretoken": CSRF, "file": SimpleUploadedFile("a.csv", b"x" * 10**6)}
)
DECLARED = ("content-length", str(len(BODY)))
PIECES = [BODY[start : start + 2**16] for start in range(0, len(BODY), 2**16)]


def post(session="", length=DECLARED, goes_quiet_after=None):
    """The status, and how many pieces were taken."""
    taken, sent = [], []
    cookies = f"comptoir_csrf={CSRF}; comptoir_staff={session}"
    headers = [("host", "localhost"), ("content-type", MULTIPART_CONTENT), ("cookie", cookies), length]
    scope = {"type": "http", "method": "POST", "path": "/admin/assistant/upload/add/", "query_string": b""}
    scope |= {"http_version": "1.1", "headers": [(name.encode(), value.encode()) for name, value in headers]}

    async def receive():
        if len(taken) == goes_quiet_after:
            await asyncio.Event().wait()
        taken.append(PIECES[len(taken)])
        return {"type": "http.request", "body": taken[-1], "more_body": len(taken) < len(PIECES)}

    async def send(message):
        sent.append(message)

    with ThreadPoolExecutor(1) as apart:  # A browser test may have left an event loop on this thread.
        apart.submit(asyncio.run, asgi.application(scope, receive, send)).result()
    return sent[0]["status"], len(taken)


@pytest.fixture
def session(signed_in):
    return signed_in(add_staff("admin")).session.session_key


def test_administrators_file_is_taken_whole(session):
    assert post(session) == (302, len(PIECES))
    assert Upload.objects.get().size_bytes == 10**6


def test_refusal_comes_before_any_of_the_body_is_taken(session):
    assert post() == (403, 0)
    assert post(session, ("content-length", str(10**9))) == (413, 0)


def test_body_of_no_declared_length_has_the_usual_limit(session):
    assert post(session, ("transfer-encoding", "chunked")) == (413, 5)


def test_sender_who_goes_quiet_is_dropped_and_half_a_file_is_not_kept(session, monkeypatch):
    monkeypatch.setattr(asgi, "UPLOAD_SILENCE_SECONDS", 0.2)
    assert post(session, goes_quiet_after=3) == (200, 3)
    assert not Upload.objects.exists()
