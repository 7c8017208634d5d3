"""Reads a WooCommerce shop's orders, makes its coupons, and carries out our writes."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from orders.actions.orders import OrderRecord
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
    UnreadableOrder,
    cursor_after_pass,
    plain_id,
)
from orders.connectors.order_reading import only_record, reading_of
from orders.connectors.signatures import check_platform_signature
from orders.connectors.transport import Answer, Transport, secrets_of
from orders.connectors.woocommerce.checks import describe_shop, obstacles_to
from orders.connectors.woocommerce.client import EXACT, Client
from orders.connectors.woocommerce.live_order import LiveOrder
from orders.connectors.woocommerce.writing import carry_out, look_for
from orders.connectors.writes import ShopWrite, WriteRefused
from orders.imports.options import Options
from orders.imports.shops import woocommerce_json
from orders.imports.shops.woocommerce_deliveries import has_fulfilments
from orders.imports.shops.woocommerce_rest import Node
from orders.imports.statuses import statuses_of
from orders.mailboxes import mailbox, spellings
from orders.models import Connection, Write
from orders.money import from_cents, plain_amount

PAGE_SIZE = 100
MOST_REFUNDS = 1_000  # Of one order.
_PING = re.compile(rb"webhook_id=\d+")
_NO_SUCH_ORDER = "woocommerce_rest_shop_order_invalid_id"
_CODE_TAKEN = "woocommerce_rest_coupon_code_already_exists"


class WooCommerce:
    def __init__(self, connection: Connection, transport: Transport) -> None:
        self._client = Client(connection, transport)
        self._source = connection.source
        self._webhook_secret = secrets_of(connection)["webhook_secret"]

    @expecting_documented_answers()
    def describe(self) -> ShopFacts:
        return describe_shop(self._client)

    @expecting_documented_answers()
    def changes(self, cursor: Cursor) -> Page:
        """A pass goes by id through what changed since the last pass began, and then through the bin.

        Pages are offsets. Sorted by date, they would shift whenever an order changed, and ties would have
        no fixed order. By id, only a deletion moves an unread order back, which overlapping pages reveal.
        """
        offset, last_id = cursor.get("offset", 0), cursor.get("last_id", 0)
        try:
            answer, is_whole = self._changed_orders(cursor, offset)
        except ShopError as error:
            if "is_in_bin" not in cursor or _is_outage(error):
                raise
            # A bin that cannot be listed must not hold back the next pass.
            return Page(cursor_after_pass(cursor["started_at"]), is_last=True)
        nodes = answer.json()
        ids = _ids(nodes)
        cursor = {"started_at": answer.sent_at.isoformat(), **cursor}
        if offset and not (ids and ids[0] <= last_id):
            return Page({**cursor, "offset": max(offset - PAGE_SIZE + 1, 0)}, is_last=False)
        total = answer.headers.get("X-WP-Total")
        is_list_read = len(ids) < 2 or (offset + len(ids) >= int(total) if total else len(ids) < PAGE_SIZE)
        if is_last := is_list_read and "is_in_bin" in cursor:
            cursor = cursor_after_pass(cursor["started_at"])
        elif is_list_read:
            cursor |= {"is_in_bin": True, "offset": 0, "last_id": 0}
        else:
            cursor |= {"offset": offset + len(ids) - 1, "last_id": max(last_id, ids[-1])}
        unseen = [node for node in nodes if int(node["id"]) > last_id]
        if is_whole:
            return Page(cursor, is_last, *self._read_page(unseen))
        return Page(cursor, is_last, unread_ids=[str(node["id"]) for node in unseen])

    @expecting_documented_answers()
    def order(self, shop_id: str) -> Reading | None:
        answer = self._client.call("GET", f"orders/{plain_id(shop_id)}", EXACT, tolerated=_NO_SUCH_ORDER)
        if answer.status != 200:
            return None
        node = answer.json()
        try:
            refunds = self._refunds_of(node)
        except ShopUnavailable:
            raise
        except ShopError:  # Asking again would not help, and its customer must still find the order.
            refunds = None
        return self._reading(node | self._fulfilments_of(node), refunds)

    @expecting_documented_answers()
    def order_ids_of(self, email: str) -> dict[str, str]:
        """There is no filter by number, and a search also finds other people's orders."""
        found: dict[str, str] = {}
        for spelling in spellings(email):
            query = {"search": spelling, "per_page": PAGE_SIZE, "_fields": "id,number,billing"}
            for offset in range(0, ORDERS_SEARCHED, PAGE_SIZE):
                nodes = self._client.call("GET", "orders", {**query, "offset": offset}).json()
                for node in nodes:
                    if mailbox((node.get("billing") or {}).get("email") or "") == mailbox(email):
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
        answer = self._client.call("POST", "coupons", body=coupon, tolerated=_CODE_TAKEN)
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
        lowered = self._client.call(
            "PUT", f"coupons/{plain_id(coupon['id'])}", body={"amount": f"{amount:f}"}
        )
        if Decimal(lowered.json()["amount"]) > amount:
            raise ShopError(_("The shop did not lower the amount of the code."))

    @expecting_documented_answers()
    def missing_rights(self, switches: Collection[Write]) -> list[str]:
        return obstacles_to(self._client, switches)

    @expecting_documented_answers()
    def write(self, write: ShopWrite) -> str:
        return carry_out(self._client, self._live_order(write.order_id), write)

    @expecting_documented_answers()
    def find(self, write: ShopWrite) -> str | None:
        return look_for(self._client, self._live_order(write.order_id), write)

    def notified_order_id(self, headers: Mapping[str, str], body: bytes) -> str | None:
        if _PING.fullmatch(body):  # Sent unsigned when the webhook is saved, and must get a 200.
            return None
        signature = headers.get("X-WC-Webhook-Signature", "")
        check_platform_signature(signature, body, [self._webhook_secret])
        if headers.get("X-WC-Webhook-Topic", "").startswith("order."):
            with suppress(*WRONG_SHAPE, RecursionError):
                return plain_id(json.loads(body)["id"])
        return None

    def _live_order(self, shop_id: str) -> LiveOrder:
        answer = self._client.call("GET", f"orders/{plain_id(shop_id)}", EXACT, tolerated=_NO_SUCH_ORDER)
        if answer.status != 200:
            raise WriteRefused(_("The shop no longer has this order."))
        node = answer.json()
        refunds = self._refunds_of(node)
        reading = self._reading(node, refunds)
        if isinstance(reading, UnreadableOrder):
            raise WriteRefused(reading.reason)
        return LiveOrder(node, refunds, reading)

    def _coupon(self, code: str) -> Node | None:
        code = code.lower()  # As WooCommerce stores it.
        coupons = self._client.call("GET", "coupons", {"code": code}).json()
        return next((each for each in coupons if each["code"].lower() == code), None)

    @expecting_documented_answers()
    def _changed_orders(self, cursor: Cursor, offset: int) -> tuple[Answer, bool]:
        """The page, and whether it has whole orders. One that breaks the shop must not hide the rest."""
        query = {"orderby": "id", "order": "asc", "per_page": PAGE_SIZE, "offset": offset, **EXACT}
        if "is_in_bin" in cursor:  # No one query lists both the bin and the other orders.
            query["status"] = "trash"
        # With a zone, WordPress would convert it to local time before comparing it with GMT.
        if since := cursor.get("since"):
            query |= {"modified_after": since.removesuffix("+00:00"), "dates_are_gmt": "true"}
        try:
            answer, is_whole = self._client.call("GET", "orders", query), True
            nodes = answer.json()
        except ShopFault:
            answer, is_whole = self._client.call("GET", "orders", {**query, "_fields": "id"}), False
            nodes = answer.json()
        if (ids := _ids(nodes)) != sorted(ids):
            raise ValueError("not sorted by id")
        return answer, is_whole

    def _read_page(self, nodes: Sequence[Node]) -> tuple[list[Reading], list[str]]:
        """The orders, and the ids of those to read again for their refunds or their fulfilments."""
        readings, unread_ids, is_reachable = [], [], True
        for node in nodes:
            refunds = None
            if node.get("refunds"):
                try:
                    refunds = self._refunds_of(node) if is_reachable else None
                except ShopError as error:
                    is_reachable = not _is_outage(error)
                if refunds is None:
                    unread_ids.append(str(node["id"]))
            if has_fulfilments(node) and str(node["id"]) not in unread_ids:
                unread_ids.append(str(node["id"]))
            readings.append(self._reading(node, refunds))
        return readings, unread_ids

    def _fulfilments_of(self, node: Node) -> Node:
        """The route exists only while the shop has that feature on."""
        if not has_fulfilments(node):
            return {}
        answer = self._client.attempt("GET", f"orders/{plain_id(node['id'])}/fulfillments")
        return {"fulfillments": answer.json()} if answer.status == 200 else {}

    @expecting_documented_answers()
    def _refunds_of(self, node: Node) -> list[Node]:
        """The order's refunds with their lines, which the order's own list of refunds leaves out."""
        refunds: list[Node] = []
        while node.get("refunds") != [] and len(refunds) < MOST_REFUNDS:
            query = {"per_page": PAGE_SIZE, "offset": len(refunds), "orderby": "id", **EXACT}
            page = self._client.call("GET", f"orders/{plain_id(node['id'])}/refunds", query).json()
            refunds += page
            if len(_ids(page)) < PAGE_SIZE:
                break
        return refunds

    def _reading(self, node: Node, refunds: list[Node] | None) -> Reading:
        shop_id = plain_id(node["id"])

        def read() -> OrderRecord:
            text = json.dumps([node | {"refunds": _merged(node.get("refunds"), refunds)}])
            record = only_record(woocommerce_json.read_orders(text, self._options))
            changed_at = datetime.fromisoformat(node.get("date_modified_gmt") or node["date_created_gmt"])
            return replace(record, shop_id=shop_id, shop_updated_at=changed_at.replace(tzinfo=UTC))

        return reading_of(shop_id, node.get("number"), read)

    @cached_property
    def _options(self) -> Options:
        return Options(statuses=statuses_of(self._source))


def _ids(nodes: Any) -> list[int]:
    if not isinstance(nodes, list):
        raise TypeError("not a list")
    return [int(plain_id(node["id"])) for node in nodes]


def _is_outage(error: ShopError) -> bool:
    """Whether the whole shop is down or busy, rather than failing at one request."""
    return isinstance(error, ShopUnavailable) and not isinstance(error, ShopFault)


def _merged(listed: list[Node] | None, detailed: list[Node] | None) -> list[Node] | None:
    """Unless both lists have the same refunds, the order is taken to have one more, of an unknown amount."""
    if not listed:
        return detailed if listed is None else []
    by_id = {refund["id"]: refund for refund in detailed or ()}
    if detailed is None or by_id.keys() != {refund.get("id") for refund in listed}:
        return [*listed, {}]
    return [refund | by_id[refund["id"]] for refund in listed]


def _has_terms_of(coupon: Node, credit: Credit) -> bool:
    return (
        coupon["discount_type"] == "fixed_cart"
        and Decimal(coupon["amount"]) == from_cents(credit.amount_cents, credit.currency)
        and coupon["usage_limit"] == 1
        and list(map(mailbox, coupon["email_restrictions"])) == [mailbox(credit.email)]
        and coupon.get("status", "publish") == "publish"
        and not coupon.get("date_expires_gmt")
    )
