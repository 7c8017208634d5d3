"""One role's GET or POST on one route: whether it got in, and what it wrote."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass
from functools import cache, partial
from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.contrib import admin
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import RequestFactory, override_settings
from django.test.client import BOUNDARY, MULTIPART_CONTENT, ClientHandler, encode_multipart

from assistant.api.routes import api
from assistant.backoffice.two_factor.sessions import StaffBackend
from assistant.config.asgi import application
from assistant.models import Rules
from tests.support.permissions import routes

_CSRF_SECRET = "c" * 32  # Everyone passes that check, so that no refusal is owed to it.
_WRITE = re.compile(r'(?:INSERT(?: OR IGNORE)? INTO|UPDATE|DELETE FROM) "?(\w+)')
_BOOKKEEPING = {"django_session", "assistant_tally"}
# A wrong signature is counted on its connection. No other column may change with it.
_COUNTS_BAD_SIGNATURE = re.compile(
    r'UPDATE "orders_connection" SET "bad_signatures" = [^=]+, "last_bad_signature_at" = %s WHERE'
)


@dataclass(frozen=True)
class Outcome:
    status: int
    location: str = ""
    written: frozenset = frozenset()  # Tables. It is not known for what goes through config/asgi.py.

    @property
    def got_in(self):
        """A complaint about what was sent (400, 409, 422) comes after the check, so it counts."""
        is_sent_away = urlsplit(self.location).path in ("/admin/", "/admin/login/")
        return not (is_sent_away or self.status in (401, 403, 404, 405))

    def __str__(self):
        return f"{self.status} {self.location}".strip()


def try_all(roles, route):
    """The outcomes of GET and those of POST, each by role."""
    if route.address.startswith("/admin/") and route.name != "admin:index":
        roles = {name: role for name, role in roles.items() if role.tries_every_admin_route}
    is_demo = route.variant == "demo"
    with override_settings(DEMO=True, ROOT_URLCONF=routes.__name__) if is_demo else nullcontext():
        return [
            {name: _attempt(role, method, route) for name, role in roles.items()}
            for method in ("GET", "POST")
        ]


def spare_repeated_work(monkeypatch):
    """Each attempt is undone, so these would give the same answer thousands of times."""
    monkeypatch.setattr(StaffBackend, "get_user", staticmethod(cache(StaffBackend().get_user)))
    sessions = {each.pk: each for each in Session.objects.all()}
    monkeypatch.setattr(SessionStore, "_get_session_from_db", lambda store: sessions.get(store.session_key))
    monkeypatch.setattr(Rules, "current", partial(copy, Rules.current()))
    monkeypatch.setattr(admin.site, "enable_nav_sidebar", False)
    schema = api.get_openapi_schema()
    monkeypatch.setattr(api, "get_openapi_schema", lambda **_options: schema)


def _attempt(role, method, route):
    content_type, body = _encoded(route) if method == "POST" else ("text/plain", b"")
    cookies = role.cookies | {settings.CSRF_COOKIE_NAME: _CSRF_SECRET}
    headers = role.headers(body) | {
        "Host": "localhost",
        "Accept": "application/json, text/event-stream",
        "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
        "Origin": "http://localhost",
        "X-CSRFToken": _CSRF_SECRET,
    }
    if route.variant in ("asgi", "large"):
        headers |= {"Content-Type": content_type, "Content-Length": str(len(body))}
        with ThreadPoolExecutor(1) as pool:  # After a browser test, this thread has a loop already.
            return pool.submit(asyncio.run, _through_asgi(method, route.address, headers, body)).result()
    request = RequestFactory().generic(method, route.address, body, content_type, headers=headers)
    return _through_django(request.environ)


def _encoded(route):
    if route.variant == "large":
        padding = SimpleUploadedFile("padding.txt", b"." * settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
        return MULTIPART_CONTENT, encode_multipart(BOUNDARY, {"padding": padding})
    if route.address.startswith(("/api/", "/mcp", "/webhooks/")):
        return "application/json", json.dumps(route.body).encode()
    return "application/x-www-form-urlencoded", urlencode(route.body, doseq=True).encode()


@cache
def _django():
    """Without the test client, which copies the context of every template."""
    return ClientHandler(enforce_csrf_checks=True)


def _through_django(environ):
    """It is undone, so that each attempt meets the same rows."""
    written = set()

    def watch(execute, sql, *rest):
        if _WRITE.match(sql) and not _COUNTS_BAD_SIGNATURE.match(sql):
            written.update(_WRITE.findall(sql))
        return execute(sql, *rest)

    with transaction.atomic(), connection.execute_wrapper(watch):
        response = _django()(environ)
        if response.streaming:
            b"".join(response.streaming_content)
        transaction.set_rollback(True)
    return Outcome(response.status_code, response.get("Location", ""), frozenset(written - _BOOKKEEPING))


async def _through_asgi(method, address, headers, body):
    unread, started, replies = [{"type": "http.request", "body": body}], asyncio.Event(), []

    async def receive():
        if unread:
            return unread.pop()
        await started.wait()
        return {"type": "http.disconnect"}

    async def send(message):
        replies.append(message)
        started.set()

    scope = {"type": "http", "http_version": "1.1", "scheme": "http", "method": method, "path": address}
    scope |= {"query_string": b"", "root_path": "", "client": ("127.0.0.1", 1), "server": ("localhost", 80)}
    scope["headers"] = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
    await asyncio.wait_for(application(scope, receive, send), 60)
    return Outcome(replies[0]["status"], dict(replies[0]["headers"]).get(b"location", b"").decode())
