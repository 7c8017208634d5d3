"""`/mcp`, as a bare ASGI app. Django's middleware does not cover it, so its checks are all here."""

import asyncio
import logging
import time
from functools import cache
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http.request import split_domain_port, validate_host
from django.utils.translation import gettext as _

from assistant.api.mcp import calls
from assistant.customers.identity.access_tokens import PREFIX, find_token, note_use
from assistant.models import AccessToken
from assistant.plumbing import limits, metrics
from assistant.plumbing.asgi import Receive, Scope, Send, answer

logger = logging.getLogger("assistant.requests")


PATHS = ("/mcp", "/mcp/")
BODY_BYTES = 64 * 1024
BODY_SECONDS = 30
REQUESTS_AT_ONCE = 100
_INVALID_REQUEST = -32600
_ALWAYS = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]
_open_requests: set["_Exchange"] = set()


class TurnedAway(Exception):
    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.headers = status, headers or {}


async def serve(scope: Scope, receive: Receive, send: Send) -> None:
    exchange, started = _Exchange(scope, receive, send), time.monotonic()
    _open_requests.add(exchange)
    try:
        await exchange.respond()
    except TurnedAway as refusal:
        await exchange.refuse(refusal)
    except limits.LimitReached as error:
        await exchange.refuse(TurnedAway(429, str(error), error.headers))
    except (OperationalError, InterfaceError):
        logger.exception("The database is not answering")
        message = _("The service is unavailable for a moment. Please try again.")
        await exchange.refuse(TurnedAway(503, message, {"Retry-After": "5"}))
    finally:
        _open_requests.remove(exchange)
    fields = {"status": exchange.status, "ms": round((time.monotonic() - started) * 1000)}
    logger.info("%s /mcp", scope["method"], extra={"fields": fields | {"mcp_token": exchange.token_id}})
    if exchange.status >= 500:
        await calls.threads.run(metrics.count_error, "web")


class _Exchange:
    """One request and its answer."""

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._scope, self._receive, self._send = scope, receive, send
        self.status = 0
        self.token_id: int | None = None

    async def respond(self) -> None:
        self._check_address()
        secret = self._secret()
        if len(_open_requests) > REQUESTS_AT_ONCE:
            raise TurnedAway(429, _("Too many requests at once. Please try again."), {"Retry-After": "1"})
        self.token_id = await calls.threads.run(_admit, secret, (self._scope.get("client") or [""])[0])
        if self._scope["method"] != "POST":
            message = _("This server keeps no session and no stream. Send each request by POST.")
            raise TurnedAway(405, message, {"Allow": "POST"})
        unread = [{"type": "http.request", "body": await self._body()}]

        async def receive() -> dict[str, Any]:
            return unread.pop() if unread else await self._receive()

        protocol = await calls.threads.run(_protocol)
        await protocol.serve(self.token_id, self._scope, receive, self._reply)

    async def refuse(self, refusal: TurnedAway) -> None:
        """As a JSON-RPC error, whose message a client can show."""
        body = {"jsonrpc": "2.0", "id": None, "error": {"code": _INVALID_REQUEST, "message": str(refusal)}}
        await answer(self._reply, refusal.status, body, refusal.headers)

    async def _reply(self, message: dict[str, Any]) -> None:
        if message["type"] == "http.response.start":
            self.status = message["status"]
            message = message | {"headers": [*message["headers"], *_ALWAYS]}
        await self._send(message)

    def _header(self, name: bytes) -> str:
        """One that is sent twice is joined, and so passes no check."""
        return ",".join(value.decode("latin-1") for key, value in self._scope["headers"] if key == name)

    def _check_address(self) -> None:
        """Host and Origin together keep another site's page from using a browser to reach us."""
        host, scheme = self._header(b"host").lower(), self._scope["scheme"]
        if not validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
            raise TurnedAway(421, _("Comptoir is not served under this name. Check COMPTOIR_PUBLIC_URL."))
        if self._header(b"origin").lower() not in ("", settings.PUBLIC_URL.lower(), f"{scheme}://{host}"):
            raise TurnedAway(403, _("A page of another site cannot call this server."))
        if settings.SECURE_SSL_REDIRECT and scheme != "https":  # A redirect would hide that the token leaks.
            message = _("Use HTTPS, at %(address)s. Behind a proxy, check COMPTOIR_TRUSTED_PROXIES.")
            raise TurnedAway(403, message % {"address": f"{settings.PUBLIC_URL}/mcp"})

    def _secret(self) -> str:
        scheme, _space, secret = self._header(b"authorization").partition(" ")
        if scheme.lower() != "bearer" or not secret.strip().startswith(PREFIX):
            message = _("Send an MCP token, made in the admin, as: Authorization: Bearer TOKEN")
            raise TurnedAway(401, message, {"WWW-Authenticate": "Bearer"})
        return secret.strip()

    async def _body(self) -> bytes:
        body, has_more, declared = bytearray(), True, int(self._header(b"content-length") or 0)
        try:
            async with asyncio.timeout(BODY_SECONDS):
                while has_more and max(declared, len(body)) <= BODY_BYTES:
                    piece = await self._receive()
                    if piece["type"] == "http.disconnect":
                        raise TimeoutError
                    body += piece.get("body", b"")
                    has_more = piece.get("more_body", False)
        except TimeoutError:
            raise TurnedAway(408, _("The request did not arrive whole."), {"Connection": "close"}) from None
        if max(declared, len(body)) > BODY_BYTES:
            message = _("This request is too large: the limit is %(size)s KiB.")
            raise TurnedAway(413, message % {"size": BODY_BYTES // 1024})
        return bytes(body)


def _admit(secret: str, address: str) -> int:
    token = find_token(secret)
    if token is None or token.state != AccessToken.State.ACTIVE:
        limits.count_refused_token(address)
        message = _("This token is unknown, has expired or was revoked, or its holder's account is disabled.")
        raise TurnedAway(401, message, {"WWW-Authenticate": 'Bearer error="invalid_token"'})
    limits.count_token_request(token.pk)
    note_use(token)
    return token.pk


@cache
def _protocol() -> Any:
    """The SDK takes a second to import, which a shop that has no token never pays."""
    from assistant.api.mcp import protocol  # noqa: PLC0415

    return protocol
