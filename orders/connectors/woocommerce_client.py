"""Calls WooCommerce's REST API, version 3, with a connection's keys."""

from typing import Any

from django.utils.translation import gettext as _

from orders.connectors.credentials import secrets_of
from orders.connectors.errors import WRONG_SHAPE, ShopError, ShopFault
from orders.connectors.transport import Answer, Transport, quoted
from orders.models import Connection

_NOBODY_SIGNED_IN = "woocommerce_rest_cannot_view"


class Client:
    def __init__(self, connection: Connection, transport: Transport) -> None:
        self._root = f"{connection.shop_url}/wp-json/wc/v3"
        self._secrets = secrets_of(connection)
        self._transport = transport
        self._keys_go_in_query = False
        self._were_keys_taken = False

    def call(
        self, method: str, path: str, query: Any = None, *, body: Any = None, tolerated: str | None = None
    ) -> Answer:
        """Raises unless it succeeds, or fails with the `tolerated` error code."""
        answer = self.attempt(method, path, query, body=body)
        if answer.status >= 300 and (code := error_code(answer)) != tolerated:
            if (answer.status, code) == (401, _NOBODY_SIGNED_IN):
                raise self._keys_ignored()
            answer.raise_for_status(self.quote(code))
        return answer

    def attempt(self, method: str, path: str, query: Any = None, *, body: Any = None) -> Answer:
        """Gives a refusal as an answer. Raises only if the shop is down or busy."""

        def ask() -> Answer:
            answer = self._send(method, path, query or {}, body)
            # Some hosts drop the header. If it got through before, a second try would only log the keys.
            if answer.status == 401 and not (self._keys_go_in_query or self._were_keys_taken):
                self._keys_go_in_query = True
                answer = self._send(method, path, query or {}, body)
            self._were_keys_taken |= answer.status < 300
            if answer.status >= 500 or answer.status in (408, 429):
                answer.raise_for_status(self.quote(error_code(answer)))
            return answer

        return self._transport.patiently(ask)

    def quote(self, text: object) -> str:
        return quoted(text, self._secrets.values())

    def _send(self, method: str, path: str, query: dict[str, Any], body: Any) -> Answer:
        keys = {name: self._secrets[name] for name in ("consumer_key", "consumer_secret")}
        url = f"{self._root}/{path}"
        if self._keys_go_in_query:
            return self._transport.send(method, url, params=query | keys, json=body)
        return self._transport.send(method, url, params=query, json=body, auth=tuple(keys.values()))

    def _keys_ignored(self) -> ShopError:
        """WooCommerce gives the same answer to an unknown key as to a good one that comes without HTTPS."""
        if self._root.startswith("http://"):
            message = _(
                "Access was denied (%(status)s). The address must be HTTPS: WooCommerce ignores its keys "
                "over plain HTTP. If it is denied there too, check the consumer key."
            )
        else:
            message = _(
                "Access was denied (%(status)s). Check the consumer key. If it is right, WordPress may not "
                "see that the request came by HTTPS, as happens behind a proxy."
            )
        return ShopError(message % {"status": f"HTTP 401, {_NOBODY_SIGNED_IN}"})


def error_code(answer: Answer) -> str:
    try:
        return str(answer.json()["code"])
    except (ShopFault, *WRONG_SHAPE):
        return ""
