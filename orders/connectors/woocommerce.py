"""WooCommerce's REST API, version 3."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from orders.actions.orders import OrderRecord
from orders.connectors.credentials import secrets_of
from orders.connectors.errors import (
    WRONG_SHAPE,
    ShopError,
    ShopFault,
    ShopUnavailable,
    expecting_documented_answers,
    other_terms,
)
from orders.connectors.interface import (
    ORDERS_SEARCHED,
    Credit,
    Cursor,
    Page,
    Reading,
    ShopFacts,
    currency_code,
    cursor_after_pass,
    plain_id,
)
from orders.connectors.readings import only_record, reading_of
from orders.connectors.signatures import check_platform_signature
from orders.connectors.transport import Answer, Transport, quoted
from orders.imports.options import Options
from orders.imports.shops import woocommerce_json
from orders.mailboxes import mailbox, spellings
from orders.models import Connection
from orders.money import from_cents, plain_amount

PAGE_SIZE = 100
_PING = re.compile(rb"webhook_id=\d+")
_NO_SUCH_ORDER = "woocommerce_rest_shop_order_invalid_id"
_CODE_TAKEN = "woocommerce_rest_coupon_code_already_exists"


class WooCommerce:
    def __init__(self, connection: Connection, transport: Transport) -> None:
        self._root = f"{connection.shop_url}/wp-json/wc/v3"
        self._secrets = secrets_of(connection)
        self._transport = transport
        self._keys_go_in_query = False

    @expecting_documented_answers()
    def describe(self) -> ShopFacts:
        _ids(self._call("GET", "orders", {"per_page": 1, "_fields": "id"}).json())
        try:
            return ShopFacts(currency_code(self._call("GET", "data/currencies/current").json()["code"]))
        except ShopUnavailable:
            raise
        except ShopError:
            return ShopFacts("", [_("These keys may not read the shop's currency, so no code is created.")])

    @expecting_documented_answers()
    def changes(self, cursor: Cursor) -> Page:
        """A pass goes by id through what changed since the last pass began.

        Pages are offsets. Sorted by date, they would shift whenever an order changed, and ties would have
        no fixed order. By id, only a deletion moves an unread order back, which overlapping pages reveal.
        """
        offset, last_id = cursor.get("offset", 0), cursor.get("last_id", 0)
        answer, is_whole = self._changed_orders(cursor.get("since"), offset)
        nodes = answer.json()
        ids = _ids(nodes)
        if ids != sorted(ids):
            raise ValueError("not sorted by id")
        cursor = {"started_at": answer.sent_at.isoformat(), **cursor}
        if offset and not (ids and ids[0] <= last_id):
            return Page({**cursor, "offset": max(offset - PAGE_SIZE + 1, 0)}, is_last=False)
        total = answer.headers.get("X-WP-Total")
        is_last = len(ids) < 2 or (offset + len(ids) >= int(total) if total else len(ids) < PAGE_SIZE)
        if is_last:
            cursor = cursor_after_pass(cursor["started_at"])
        else:
            cursor |= {"offset": offset + len(ids) - 1, "last_id": max(last_id, ids[-1])}
        unseen = [node for node in nodes if int(node["id"]) > last_id]
        if is_whole:
            return Page(cursor, is_last, readings=list(map(_reading, unseen)))
        return Page(cursor, is_last, unread_ids=[str(node["id"]) for node in unseen])

    @expecting_documented_answers()
    def order(self, shop_id: str) -> Reading | None:
        answer = self._call("GET", f"orders/{plain_id(shop_id)}", tolerated=_NO_SUCH_ORDER)
        return _reading(answer.json()) if answer.status == 200 else None

    @expecting_documented_answers()
    def order_ids_of(self, email: str) -> dict[str, str]:
        """There is no filter by number, and a search also finds other people's orders."""
        found: dict[str, str] = {}
        for spelling in spellings(email):
            query = {"search": spelling, "per_page": PAGE_SIZE, "_fields": "id,number,billing"}
            for offset in range(0, ORDERS_SEARCHED, PAGE_SIZE):
                nodes = self._call("GET", "orders", {**query, "offset": offset}).json()
                for node in nodes:
                    if mailbox(node["billing"].get("email") or "") == mailbox(email):
                        found.setdefault(str(node["number"]), plain_id(node["id"]))
                if len(nodes) < PAGE_SIZE:
                    break
        return found

    @expecting_documented_answers()
    def has_credit(self, credit: Credit) -> bool:
        coupon = self._coupon(credit.code)
        if coupon and not _has_terms_of(coupon, credit):
            raise other_terms()
        return coupon is not None

    @expecting_documented_answers()
    def create_credit(self, credit: Credit) -> None:
        coupon = {
            "code": credit.code,
            "description": credit.label,
            "discount_type": "fixed_cart",
            "amount": plain_amount(credit.amount_cents, credit.currency),
            "usage_limit": 1,
            "email_restrictions": [mailbox(credit.email)],
        }
        answer = self._call("POST", "coupons", body=coupon, tolerated=_CODE_TAKEN)
        if answer.status < 300:
            if not _has_terms_of(answer.json(), credit):
                raise other_terms()
        elif not self.has_credit(credit):
            raise ShopUnavailable(_("The shop says that the code exists, but does not show it."))

    @expecting_documented_answers()
    def lower_credit(self, credit: Credit) -> None:
        """WooCommerce makes a single-use coupon usable again when its order is cancelled."""
        coupon, amount = self._coupon(credit.code), from_cents(credit.amount_cents, credit.currency)
        if coupon is None or Decimal(coupon["amount"]) <= amount:
            return
        lowered = self._call("PUT", f"coupons/{plain_id(coupon['id'])}", body={"amount": f"{amount:f}"})
        if Decimal(lowered.json()["amount"]) > amount:
            raise ShopError(_("The shop did not lower the amount of the code."))

    def notified_order_id(self, headers: Mapping[str, str], body: bytes) -> str | None:
        if _PING.fullmatch(body):  # Sent unsigned when the webhook is saved, and must get a 200.
            return None
        signature = headers.get("X-WC-Webhook-Signature", "")
        check_platform_signature(signature, body, [self._secrets["webhook_secret"]])
        if headers.get("X-WC-Webhook-Topic", "").startswith("order."):
            with suppress(*WRONG_SHAPE, RecursionError):
                return plain_id(json.loads(body)["id"])
        return None

    def _coupon(self, code: str) -> dict[str, Any] | None:
        code = code.lower()  # As WooCommerce stores it.
        coupons = self._call("GET", "coupons", {"code": code}).json()
        return next((each for each in coupons if each["code"].lower() == code), None)

    def _changed_orders(self, since: str | None, offset: int) -> tuple[Answer, bool]:
        """The page, and whether it has whole orders. One that breaks the shop must not hide the rest."""
        query = {"orderby": "id", "order": "asc", "per_page": PAGE_SIZE, "offset": offset}
        if since:  # With a zone, WordPress would convert it to local time before comparing it with GMT.
            query |= {"modified_after": since.removesuffix("+00:00"), "dates_are_gmt": "true"}
        try:
            answer = self._call("GET", "orders", query)
            answer.json()
        except ShopFault:
            return self._call("GET", "orders", {**query, "_fields": "id"}), False
        return answer, True

    def _call(
        self, method: str, path: str, query: Any = None, *, body: Any = None, tolerated: str | None = None
    ) -> Answer:
        def ask() -> Answer:
            answer = self._send(method, path, query or {}, body)
            if answer.status == 401 and not self._keys_go_in_query:  # Some hosts drop the header.
                self._keys_go_in_query = True
                answer = self._send(method, path, query or {}, body)
            if answer.status >= 300 and (code := _error_code(answer)) != tolerated:
                answer.raise_for_status(quoted(code, self._secrets.values()))
            return answer

        return self._transport.patiently(ask)

    def _send(self, method: str, path: str, query: dict[str, Any], body: Any) -> Answer:
        keys = {name: self._secrets[name] for name in ("consumer_key", "consumer_secret")}
        url = f"{self._root}/{path}"
        if self._keys_go_in_query:
            return self._transport.send(method, url, params=query | keys, json=body)
        return self._transport.send(method, url, params=query, json=body, auth=tuple(keys.values()))


def _error_code(answer: Answer) -> str:
    try:
        return str(answer.json()["code"])
    except (ShopFault, *WRONG_SHAPE):
        return ""


def _ids(nodes: Any) -> list[int]:
    if not isinstance(nodes, list):
        raise TypeError("not a list of orders")
    return [int(plain_id(node["id"])) for node in nodes]


def _reading(node: dict[str, Any]) -> Reading:
    shop_id = plain_id(node["id"])

    def read() -> OrderRecord:
        record = only_record(woocommerce_json.read_orders(json.dumps([node]), Options()))
        changed_at = datetime.fromisoformat(node["date_modified_gmt"] or node["date_created_gmt"])
        return replace(record, shop_id=shop_id, shop_updated_at=changed_at.replace(tzinfo=UTC))

    return reading_of(shop_id, node.get("number"), read)


def _has_terms_of(coupon: dict[str, Any], credit: Credit) -> bool:
    return (
        coupon["discount_type"] == "fixed_cart"
        and Decimal(coupon["amount"]) == from_cents(credit.amount_cents, credit.currency)
        and coupon["usage_limit"] == 1
        and list(map(mailbox, coupon["email_restrictions"])) == [mailbox(credit.email)]
        and coupon.get("status", "publish") == "publish"
        and not coupon.get("date_expires_gmt")
    )
