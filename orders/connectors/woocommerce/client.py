"""Calls WooCommerce's REST API, version 3, with a connection's keys."""

from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext as _

from orders.actions.connections import record_where_keys_go
from orders.connectors.errors import (
    WRONG_SHAPE,
    ShopError,
    ShopFault,
    ShopUnavailable,
    ShopUnreached,
)
from orders.connectors.transport import Answer, Transport, quoted, secrets_of
from orders.connectors.writes import WriteRefused, WriteUnsure, WriteUntraceable, unsure_after
from orders.models import Connection

_NOBODY_SIGNED_IN = "woocommerce_rest_cannot_view"
_KEY_RECOGNISED = "woocommerce_rest_authentication_error"  # But the secret or the permission is wrong.
# With HTTP 500, whether the gateway declined or paid and lost its answer. The shop then deletes the refund.
_GATEWAY_FAILED = "woocommerce_rest_cannot_create_order_refund"
EXACT = {"dp": 6}  # Amounts as they are stored, rather than rounded one by one.


class Client:
    def __init__(self, connection: Connection, transport: Transport) -> None:
        self._root = f"{connection.shop_url}/wp-json/wc/v3"
        self._secrets = secrets_of(connection)
        self._transport = transport
        self._connection = connection

    def call(
        self, method: str, path: str, query: Any = None, *, body: Any = None, tolerated: str | None = None
    ) -> Answer:
        """Raises unless it succeeds, or fails with the `tolerated` error code."""
        answer = self.attempt(method, path, query, body=body)
        if answer.status >= 300 and (code := error_code(answer)) != tolerated:
            if _ignores_keys(answer):
                raise self._keys_ignored(code)
            answer.raise_for_status(self.quote(code))
        return answer

    def attempt(self, method: str, path: str, query: Any = None, *, body: Any = None) -> Answer:
        """As `call`, but a refusal is returned. Raises only if the shop is down or busy."""

        def send() -> Answer:
            return self._checked(self._send(method, path, query or {}, body))

        def ask() -> Answer:
            return self._find_where_keys_go(send) if self._connection.sends_keys_in_url is None else send()

        return self._transport.patiently(ask)

    def change(self, method: str, path: str, body: Any) -> dict[str, Any]:
        """Send a write, once. Only WooCommerce's own refusal, or throttling, proves that nothing changed."""
        try:
            answer = self._send(method, path, EXACT, body)
        except ShopUnreached:
            raise
        except ShopUnavailable as error:
            raise WriteUnsure(str(error)) from None
        if answer.status == 429:
            answer.raise_for_status()
        with unsure_after(_("The change was sent, and the shop may have made it.")):
            code = error_code(answer)
            is_rejected = 400 <= answer.status < 500 and code.startswith(("woocommerce_", "rest_"))
            if not (is_rejected or code == _GATEWAY_FAILED):
                answer.raise_for_status(self.quote(code))
                return dict(answer.json())
            words = self.quote(answer.json()["message"])
        if code == _GATEWAY_FAILED:
            message = _(
                "The refund ended in an error: “%(words)s”. The money may have left all the same, and the "
                "shop would not show it. Look at your payment provider first: if it did leave, only record a "
                "manual refund in the shop."
            )
            raise WriteUntraceable(message % {"words": words})
        raise WriteRefused(_("The shop refused: %(words)s") % {"words": words})

    def quote(self, text: object) -> str:
        return quoted(text, self._secrets.values())

    def _find_where_keys_go(self, send: Callable[[], Answer]) -> Answer:
        """The secret goes in an address only once the shop has shown that it reads keys there alone."""
        answer = send()
        if _ignores_keys(answer):
            decoy = {"consumer_key": self._secrets["consumer_key"], "consumer_secret": "not-the-secret"}
            probe = self._checked(self._transport.send("GET", f"{self._root}/orders", params=decoy))
            if error_code(probe) not in (_KEY_RECOGNISED, _NOBODY_SIGNED_IN):
                return answer  # Something stands in front of WooCommerce, so nothing is known yet.
            if error_code(probe) == _KEY_RECOGNISED:
                answer = send()  # The first refusal may have been a passing one.
                if _ignores_keys(answer):
                    record_where_keys_go(self._connection, in_url=True)
                    return send()
        if answer.status < 300 or answer.status == 401:
            record_where_keys_go(self._connection, in_url=False)
        return answer

    def _send(self, method: str, path: str, query: dict[str, Any], body: Any) -> Answer:
        keys = {name: self._secrets[name] for name in ("consumer_key", "consumer_secret")}
        url = f"{self._root}/{path}"
        if self._connection.sends_keys_in_url:
            return self._transport.send(method, url, params=query | keys, json=body)
        return self._transport.send(method, url, params=query, json=body, auth=tuple(keys.values()))

    def _checked(self, answer: Answer) -> Answer:
        if answer.status >= 500 or answer.status in (408, 429):
            answer.raise_for_status(self.quote(error_code(answer)))
        return answer

    def _keys_ignored(self, code: str) -> ShopError:
        """WooCommerce gives the same answer to an unknown key as to a good one that comes without HTTPS."""
        if code != _NOBODY_SIGNED_IN:
            message = _("Access was denied (%(status)s). Check the keys and their rights.")
        elif self._root.startswith("http://"):
            message = _(
                "Access was denied (%(status)s). The address must be HTTPS: WooCommerce ignores its keys "
                "over plain HTTP. If it is denied there too, check the consumer key."
            )
        else:
            message = _(
                "Access was denied (%(status)s). Check the consumer key. If it is right, WordPress may not "
                "see that the request came by HTTPS, as happens behind a proxy."
            )
        message %= {"status": f"HTTP 401, {self.quote(code)}".rstrip(", ")}
        if not self._connection.sends_keys_in_url:
            message += " " + _(
                "If all that is right, the shop's host may drop the Authorization header. Ask for it to be "
                "passed on, or else turn on “Send the keys in the address” in this connection."
            )
        return ShopError(message)


def _ignores_keys(answer: Answer) -> bool:
    return answer.status == 401 and error_code(answer) != _KEY_RECOGNISED


def error_code(answer: Answer) -> str:
    try:
        return str(answer.json()["code"])
    except (ShopFault, *WRONG_SHAPE):
        return ""
