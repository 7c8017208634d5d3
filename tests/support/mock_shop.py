"""What the mock shops share: a loopback server, a clock, and ways to misbehave."""

import base64
import hmac
import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.message import Message
from email.utils import format_datetime
from urllib.parse import parse_qsl, urlsplit

from assistant.integrations.shop.connections import add_connection, check_connection
from orders.actors import SYSTEM
from tests.support.loopback import LoopbackServer, QuietHandler

HANG_UP = object()  # In place of a reply: close the connection.
DRIBBLE = object()  # In place of a reply: send headers for ever.


@dataclass
class Call:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    status: int = 200
    body: object = b""
    headers: dict = field(default_factory=dict)


def platform_signature(secret, body):
    return base64.b64encode(hmac.digest(secret.encode(), body, "sha256")).decode()


class MockServer(LoopbackServer):
    """Gives its queued replies first. `meddle(call, reply)` may act after each answer, or replace it."""

    def __init__(self):
        super().__init__(_Handler)
        self.calls, self.queued, self.meddle = [], deque(), lambda _call, _reply: None
        self.clock_offset = timedelta()
        self.lock, self.closed = threading.RLock(), threading.Event()

    def now(self):
        return datetime.now(UTC).replace(microsecond=0) + self.clock_offset

    def wait(self, **delay):
        self.clock_offset += timedelta(**delay)

    def will(self, *replies):
        self.queued.extend(replies)

    def answer(self, call):
        return Reply(204)

    def close(self):
        self.closed.set()
        super().close()


class MockShop(MockServer):
    platform: str
    secrets: dict

    def connect(self, source="shop", **values):
        """An active, tested Connection in this process's database. Its first sync is due."""
        values = {"platform": self.platform, "shop_url": self.url, "secrets": self.secrets} | values
        connection = add_connection(actor=SYSTEM, source=source, **values)
        check_connection(connection, actor=SYSTEM)
        return connection

    def form(self, source="shop"):
        """What an administrator types, by field name."""
        return {"source": source, "is_active": "on", "shop_url": self.url, **self.secrets}


class _Handler(QuietHandler):
    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        body = self.read_body()
        call = Call(self.command, address.path, dict(parse_qsl(address.query)), self.headers, body)
        with server.lock:
            server.calls.append(call)
            self.answered_at = server.now()
            reply = server.queued.popleft() if server.queued else server.answer(call)
            reply = server.meddle(call, reply) or reply
        with suppress(ConnectionError):
            self._send(reply)

    do_POST = do_PUT = do_GET

    def _send(self, reply):
        if reply is DRIBBLE:
            self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
            while not self.server.closed.wait(0.02):
                self.wfile.write(b".")
        elif reply is not HANG_UP:
            body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(body), **reply.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def date_time_string(self, timestamp=None):
        return format_datetime(self.answered_at, usegmt=True)
