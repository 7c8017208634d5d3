"""Calls a shop once, within a deadline and a size. It follows no redirect, and logs no address."""

import json
import logging
import socket
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from time import monotonic, sleep
from typing import Any, TypeVar

import httpx
from django import db
from django.utils.translation import gettext as _

from orders.connectors.addresses import checked_url, is_on_this_machine
from orders.connectors.errors import ShopBusy, ShopError, ShopFault, ShopUnavailable, ShopUnreached
from orders.encryption import UnreadableSecrets
from orders.models import Connection

CALL_SECONDS = 30
RESPONSE_MEGABYTES = 20
LONGEST_WAIT_SECONDS = 10  # Beyond that, a throttled job gives its thread back.
MOST_WAITS = 3
QUOTED_CHARACTERS = 200
_HEADERS = {
    "Accept": "application/json",
    "Accept-Encoding": "identity",
    "Cache-Control": "no-cache",
    "User-Agent": "Comptoir",
}
_THREAD_NAME = "shop-call"
_ssl_context = cache(httpx.create_ssl_context)

Result = TypeVar("Result")

# httpx logs each address, and some hold a key. httpcore logs the answer's headers, which repeat the address.
for _logger in ("httpx", "httpcore.http11"):
    logging.getLogger(_logger).addFilter(lambda record: record.threadName != _THREAD_NAME)


@dataclass(frozen=True, repr=False)
class Answer:
    status: int
    headers: httpx.Headers
    body: bytes

    def json(self) -> Any:
        try:
            return json.loads(self.body, parse_float=str)  # No amount passes through a float.
        except (ValueError, RecursionError):
            raise ShopFault(_("The answer is not JSON. Check the shop's address.")) from None

    @property
    def sent_at(self) -> datetime:
        """By the shop's clock, which dates its orders and may differ from ours."""
        try:
            return parsedate_to_datetime(self.headers.get("Date", "")).astimezone(UTC)
        except ValueError:
            return datetime.now(UTC)

    def raise_for_status(self, detail: str = "") -> None:
        if 200 <= self.status < 300:
            return
        status = {"status": f"HTTP {self.status}, {detail}" if detail else f"HTTP {self.status}"}
        if self.status == 429:
            asked = self.headers.get("Retry-After", "").partition(".")[0]
            raise ShopBusy(max(int(asked), 1) if asked.isdecimal() and len(asked) < 6 else 2)
        if self.status >= 500 or self.status == 408:
            raise ShopFault(_("The shop failed to answer (%(status)s).") % status)
        if self.status in (401, 403):
            raise ShopError(_("Access was denied (%(status)s). Check the keys and their rights.") % status)
        if 300 <= self.status < 400:
            raise ShopError(_("The address redirects (%(status)s). Enter the final address.") % status)
        raise ShopError(_("The shop refused the request (%(status)s). Check the address.") % status)


class Transport:
    def __init__(self, deadline: float | None = None) -> None:
        """The deadline is for all calls together, on the monotonic clock."""
        self._deadline = deadline

    def send(self, method: str, url: str, *, wants_body: bool = True, **request: Any) -> Answer:
        """After any `ShopUnavailable` but `ShopUnreached`, the shop may have carried the request out."""
        if db.connection.in_atomic_block:
            raise RuntimeError("A shop must not be called inside a transaction.")
        db.connection.close()  # No connection is held across a network call.
        seconds = min(self._seconds_left(), CALL_SECONDS)
        call = _Call(method, checked_url(url), request, wants_body)
        try:
            return call.finish_within(seconds)
        except (TimeoutError, httpx.TimeoutException):
            raise call.failure(_("The shop did not answer in time.")) from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
            # Only its type: its message can quote the address or a header.
            message = _("The shop could not be reached (%(cause)s).")
            raise call.failure(message % {"cause": type(error).__name__}) from None
        except _TooLarge:
            message = _("The shop's answer is larger than %(limit)s MB.")
            raise ShopFault(message % {"limit": RESPONSE_MEGABYTES}) from None

    def patiently(self, ask: Callable[[], Result]) -> Result:
        """Sit out a short throttling. A throttled request was not carried out, so it can be repeated."""
        for _wait in range(MOST_WAITS):
            try:
                return ask()
            except ShopBusy as busy:
                if busy.wait_seconds > min(self._seconds_left(), LONGEST_WAIT_SECONDS):
                    raise
                sleep(busy.wait_seconds)
        return ask()

    def pause(self, seconds: float) -> bool:
        """Wait before asking again, unless that would leave no time to ask."""
        if has_time := seconds < self._seconds_left():
            sleep(seconds)
        return has_time

    def _seconds_left(self) -> float:
        return CALL_SECONDS if self._deadline is None else self._deadline - monotonic()


def quoted(text: object, secrets: Iterable[str]) -> str:
    """A shop's own words, fit to be stored: servers do echo what they were sent."""
    words = str(text)
    for secret in filter(None, secrets):
        words = words.replace(secret, "…")
    return "".join(char if char.isprintable() else " " for char in words[:QUOTED_CHARACTERS])


class _TooLarge(Exception):
    pass


class _Call:
    """Runs on its own thread, since httpx times each read, and neither a name's lookup nor the whole."""

    def __init__(self, method: str, url: httpx.URL, request: dict[str, Any], wants_body: bool) -> None:
        self._method, self._url, self._request, self._wants_body = method, url, request, wants_body
        self._outcome = Future[Answer]()
        self._sockets: list[socket.socket] = []
        self._is_abandoned = self._is_sent = False

    def failure(self, message: str) -> ShopUnavailable:
        return ShopUnavailable(message) if self._is_sent else ShopUnreached(message)

    def finish_within(self, seconds: float) -> Answer:
        if seconds <= 0:
            raise TimeoutError
        threading.Thread(target=self._run, args=[seconds], name=_THREAD_NAME, daemon=True).start()
        try:
            return self._outcome.result(seconds)
        except TimeoutError:
            self._is_abandoned = True
            for opened in self._sockets:
                with suppress(OSError):
                    # Below TLS, whose own shutdown is not safe while another thread reads.
                    socket.socket.shutdown(opened, socket.SHUT_RDWR)
            raise

    def _run(self, seconds: float) -> None:
        try:
            self._outcome.set_result(self._exchange(seconds))
        except Exception as error:
            self._outcome.set_exception(error)

    def _exchange(self, seconds: float) -> Answer:
        may_use_proxy = not is_on_this_machine(self._url)
        with (
            httpx.Client(verify=_ssl_context(), headers=_HEADERS, trust_env=may_use_proxy) as client,
            client.stream(
                self._method, self._url, timeout=seconds, extensions={"trace": self._watch}, **self._request
            ) as response,
        ):
            body = bytearray()
            for chunk in response.iter_bytes() if self._wants_body else ():
                body += chunk
                if len(body) > RESPONSE_MEGABYTES * 1_000_000:
                    raise _TooLarge
            return Answer(response.status_code, response.headers, bytes(body))

    def _watch(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._sockets.append(details["return_value"].get_extra_info("socket"))
        elif event.endswith("send_request_headers.started"):
            # Set before the check, so that a call which is abandoned as unsent can never be sent afterwards.
            self._is_sent |= details["request"].method != b"CONNECT"  # That one only asks a proxy.
            if self._is_abandoned:
                raise TimeoutError


def secrets_of(connection: Connection) -> defaultdict[str, str]:
    """The connection's secrets by name. One that was never entered is blank."""
    try:
        return defaultdict(str, connection.secrets)
    except UnreadableSecrets:
        raise ShopError(_("SECRET_KEY has changed. Enter this connection's secrets again.")) from None
