"""Sends a document, and deals with tokens, throttling and errors that come with a 200."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext as _

from orders.actions.connections import keep_token
from orders.connectors.errors import (
    WRONG_SHAPE,
    ShopBusy,
    ShopError,
    ShopFault,
    ShopUnavailable,
    ShopUnreached,
    expecting_documented_answers,
)
from orders.connectors.shopify.documents import API_VERSION, OPTIONAL_FIELDS
from orders.connectors.shopify.nodes import Node
from orders.connectors.transport import Answer, Transport, quoted, secrets_of
from orders.connectors.writes import WriteRefused, WriteUnsure
from orders.encryption import UnreadableSecrets, decrypt
from orders.models import Connection

TOKEN_MARGIN_SECONDS = 300
POLL_SECONDS = (0.5, 1, 1, 2, 2, 3)  # The pauses between looks at something that Shopify has yet to finish.


class AccessDenied(ShopError):
    """The app lacks a scope, or access to protected customer data."""


class Client:
    def __init__(self, connection: Connection, transport: Transport) -> None:
        self._connection, self._transport = connection, transport
        self._secrets = secrets_of(connection)
        self._token = "" if self._secrets["client_id"] else self._secrets["access_token"]

    def run(self, document: str, **variables: Any) -> Answer:
        """Raises on a partial answer, in which a hidden e-mail address would look like a missing one."""
        return self._transport.patiently(lambda: self._run({"query": document, "variables": variables}))

    def data(self, document: str, **variables: Any) -> Any:
        return self.run(document, **variables).json()["data"]

    def mutate(self, document: str, **variables: Any) -> Node:
        """A mutation's payload. It is sent again only if Shopify turned it away before running it."""
        body = {"query": document, "variables": variables}
        return self._transport.patiently(lambda: self._payload(self._signed_in(self._post_mutation, body)))

    def polls(self) -> Iterator[None]:
        """Yields at once, then after each pause that the deadline allows."""
        yield
        for seconds in POLL_SECONDS:
            if not self._transport.pause(seconds):
                return
            yield

    def answered(self, errors: list[Node]) -> str:
        words = self.quote(errors[0]["message"]) if errors else "FAILED"
        return _("Shopify answered: %(message)s") % {"message": words}

    def quote(self, text: object) -> str:
        return quoted(text, [*self._secrets.values(), self._token])

    def _run(self, body: dict[str, Any]) -> Answer:
        answer = self._signed_in(self._post, body)
        answer.raise_for_status()
        self._raise_errors(answer.json())
        return answer

    def _signed_in(self, post: Callable[[dict[str, Any]], Answer], body: dict[str, Any]) -> Answer:
        can_renew = bool(self._secrets["client_id"])
        if can_renew and not self._token:
            self._token = self._kept_token() or self._new_token()
        answer = post(body)
        if answer.status == 401 and can_renew:  # Revoked, or it has just run out.
            self._token = self._new_token()
            answer = post(body)
        return answer

    def _post_mutation(self, body: dict[str, Any]) -> Answer:
        try:
            return self._post(body)
        except ShopUnreached:
            raise
        except ShopUnavailable as error:
            raise WriteUnsure(str(error)) from None

    def _payload(self, answer: Answer) -> Node:
        was_turned_away = 400 <= answer.status < 500 and answer.status != 408
        try:
            with expecting_documented_answers():
                answer.raise_for_status()
                reply = answer.json()
                was_turned_away = _was_turned_away(reply)
                self._raise_errors(reply)
                (result,) = reply["data"].values()
                payload: Node = dict(result)
                errors = payload["orderCancelUserErrors" if "jobResult" in payload else "userErrors"]
                is_fault = any(error.get("code") == "INTERNAL_ERROR" for error in errors)
                message = self.answered(errors)
        except ShopError as error:
            if was_turned_away:
                raise
            raise WriteUnsure(str(error)) from None
        if errors:
            raise WriteUnsure(message) if is_fault else WriteRefused(message)
        return payload

    def _post(self, body: dict[str, Any]) -> Answer:
        url = f"{self._connection.shop_url}/admin/api/{API_VERSION}/graphql.json"
        return self._transport.send("POST", url, json=body, headers={"X-Shopify-Access-Token": self._token})

    def _kept_token(self) -> str:
        with suppress(UnreadableSecrets):
            kept = decrypt(self._connection.encrypted_token)
            if kept and float(kept["expires_at"]) > time.time() + TOKEN_MARGIN_SECONDS:
                return kept["token"]
        return ""

    def _new_token(self) -> str:
        form = {name: self._secrets[name] for name in ("client_id", "client_secret")}
        url = f"{self._connection.shop_url}/admin/oauth/access_token"
        answer = self._transport.send("POST", url, data={"grant_type": "client_credentials", **form})
        if answer.status in (400, 401, 403):
            raise ShopError(
                _("Shopify gave no token. Check the client ID and secret, and that the app is installed.")
            )
        answer.raise_for_status()
        grant = answer.json()
        token, expires_at = str(grant["access_token"]), time.time() + float(grant["expires_in"])
        keep_token(self._connection, {"token": token, "expires_at": str(expires_at)})
        return token

    def _raise_errors(self, reply: dict[str, Any]) -> None:
        errors = reply.get("errors") or ()
        if not errors or (reply.get("data") and all(map(_hides_an_optional_field, errors))):
            return
        codes = {error.get("extensions", {}).get("code") for error in errors}
        if "THROTTLED" in codes:
            raise ShopBusy(_refill_seconds(reply))
        message = self.answered(errors)
        if "INTERNAL_SERVER_ERROR" in codes:
            raise ShopFault(message)
        raise AccessDenied(message) if "ACCESS_DENIED" in codes else ShopError(message)


def _hides_an_optional_field(error: dict[str, Any]) -> bool:
    path = error.get("path") or [""]
    is_denied = error.get("extensions", {}).get("code") == "ACCESS_DENIED"
    return is_denied and path[0] in ("order", "orders") and path[-1] in OPTIONAL_FIELDS


def _was_turned_away(reply: dict[str, Any]) -> bool:
    """Whether the errors came before the mutation ran. One about a field of its answer came after."""
    errors = reply.get("errors") or ()
    codes = {error.get("extensions", {}).get("code") for error in errors}
    if not errors or "INTERNAL_SERVER_ERROR" in codes:
        return False
    is_denied = codes == {"ACCESS_DENIED"} and all(len(error.get("path", ())) == 1 for error in errors)
    return is_denied or "data" not in reply


def _refill_seconds(reply: dict[str, Any]) -> float:
    with suppress(*WRONG_SHAPE):
        cost = reply["extensions"]["cost"]
        bucket = cost["throttleStatus"]
        missing = float(cost["requestedQueryCost"]) - float(bucket["currentlyAvailable"])
        return min(max(missing / float(bucket["restoreRate"]), 0.1), 60)
    return 2
