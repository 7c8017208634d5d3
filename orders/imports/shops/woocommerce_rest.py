"""Reads one order as WooCommerce's REST API gives it, with its numbers parsed as text."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from orders.characters import encodable
from orders.imports.errors import BadRow
from orders.imports.shops import woocommerce
from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import Sale
from orders.imports.shops.woocommerce_deliveries import add_delivery
from orders.imports.shops.woocommerce_lines import KINDS, measure_of, meta_cells
from orders.imports.shops.woocommerce_progress import add_progress
from orders.imports.shops.woocommerce_refunds import (
    DELIVERY,
    OUR_REASON,
    REMOVED_LINE,
    Refund,
    add_refunds,
    refund_cents,
)
from orders.imports.text_cells import names_a_gift_card, tidy
from orders.money import allocate
from orders.rules.flaws import Flaw

Node = dict[str, Any]

_ORDER_KEYS = {
    "id": "id",
    "number": "order_number",  # What customers quote. The id can differ.
    "date_created": "ordered_at",
    "date_modified_gmt": "updated_at",
    "date_paid": "paid_at",
    "date_paid_gmt": "paid_at",
    "date_completed": "completed_at",
    "date_completed_gmt": "completed_at",
    "status": "status",
    "payment_method": "payment_method",
    "currency": "currency",
    "shipping_total": "shipping",
    "shipping_tax": "shipping_tax",
    "total_tax": "tax",
    "total": "total",
}
_BILLING_KEYS = {"email": "email", "first_name": "first_name", "last_name": "last_name"}
_AMOUNT_KEYS = {"total": "line_total", "total_tax": "line_tax"}
_ITEM_KEYS = {
    "id": "line_id",
    "name": "title",
    "product_id": "product_id",
    "variation_id": "variant_id",
    "sku": "sku",
    "quantity": "quantity",
    **_AMOUNT_KEYS,
    "subtotal": "line_subtotal",
    "subtotal_tax": "line_subtotal_tax",
}
_FEE_KEYS = {"name": "title", "total": "fee", "total_tax": "fee_tax"}
_COUPON_KEYS = {"code": "coupon", "discount": "coupon_amount", "discount_tax": "coupon_tax"}
# Where plugins put the gift cards that paid: lists of cards, meta with amounts by code, and types of coupon.
_GIFT_CARD_LISTS = ("gift_cards", "pw_gift_cards_redeemed")
_GIFT_CARD_META = ("_ywgc_applied_gift_cards", "smart_coupons_contribution")
_GIFT_CARD_COUPON = "smart_coupon"
_MARKS = frozenset((*KINDS, "meta_data"))


def order_cells(node: Any) -> dict[str, str]:
    if not isinstance(node, dict):
        return {}
    cells = _cells(node, _ORDER_KEYS) | _cells(node.get("billing"), _BILLING_KEYS)
    if moment := _text(node.get("date_created_gmt")):
        cells["ordered_at"] = moment if moment.endswith(("Z", "+00:00")) else f"{moment}Z"
    return cells


def read_sale(order: Fields, node: Node) -> Sale:
    items = [order.with_cells(_item_cells(item)) for item in _objects(node, "line_items")]
    fees = [order.with_cells(_cells(fee, _FEE_KEYS)) for fee in _objects(node, "fee_lines")]
    codes, cards = _codes_and_gift_cards(order, node)
    # Some plugins take a card off the total, and some off the lines, as a coupon.
    as_coupons = sum(codes.pop(code) or 0 for code in cards.keys() & codes.keys())
    if as_coupons and _discount_on(items) <= sum(filter(None, codes.values())) + len(items):
        as_coupons = 0
    sale = woocommerce.itemised_sale(order, items, fees, sum(cards.values()) - as_coupons)
    sale.facts.setdefault("gift_card_cents", 0)
    if as_coupons:
        _count_as_paid(sale, as_coupons, has_other_discounts=bool(codes))
    if node.get("coupon_lines") is not None:
        woocommerce.add_codes(order, sale, codes)
    if node.get("refunds") is not None:
        add_refunds(sale, [_refund(order, sale, each) for each in _objects(node, "refunds")])
    add_progress(order, sale, dates_payments="date_paid" in node or "date_paid_gmt" in node)
    return add_delivery(order, sale, node)


def _item_cells(item: Node) -> dict[str, str]:
    cells = _cells(item, _ITEM_KEYS)
    if _MARKS.isdisjoint(item):
        return cells
    meta = [(key, key, "yes") for key in KINDS if item.get(key) and item[key] != "0"]
    is_variation = item.get("variation_id") != "0"  # On any other line, all meta is a plugin's.
    for entry in _objects(item, "meta_data"):
        key, value = str(entry.get("key")), entry.get("display_value") or entry.get("value")
        if key.removeprefix("_") in KINDS:
            meta.append((key, key, "yes" if value else ""))
        elif is_variation and isinstance(value, str) and not key.startswith("_"):
            meta.append((key, _text(entry.get("display_key") or key), _text(value)))
    return cells | meta_cells(meta) if meta else cells


def _codes_and_gift_cards(order: Fields, node: Node) -> tuple[dict[str, int | None], dict[str, int]]:
    """The order's coupons and its gift cards, each as cents by code."""

    def card_cents(amount: Any) -> int:
        return abs(
            order.with_cells({"gift_card_amount": _text(amount) or "0"}).signed_cents("gift_card_amount")
        )

    codes: dict[str, int | None] = {}
    cards: dict[str, int] = {}
    for key in _GIFT_CARD_LISTS:
        for place, card in enumerate(_objects(node, key)):
            cards[f"{key} {place}"] = card_cents(card.get("amount"))
    for entry in _objects(node, "meta_data"):
        if entry.get("key") in _GIFT_CARD_META and isinstance(entry.get("value"), dict):
            cards |= {_text(code).upper(): card_cents(amount) for code, amount in entry["value"].items()}
    for line in _objects(node, "coupon_lines"):
        coupon = order.with_cells(_cells(line, _COUPON_KEYS))
        code = coupon.text("coupon").upper()
        taken = woocommerce.with_tax(coupon, "coupon_amount", "coupon_tax")
        codes[code] = taken if "coupon_amount" in coupon else None
        kind = _text(line.get("discount_type"))
        if taken and (
            code in cards or kind == _GIFT_CARD_COUPON or names_a_gift_card(kind.replace("_", " "))
        ):
            cards[code] = taken
    return codes, cards


def _discount_on(items: Sequence[Fields]) -> int:
    def cents(item: Fields, *columns: str) -> int:
        return sum(map(item.signed_cents, columns))

    listed = (item for item in items if "line_subtotal" in item)
    return sum(
        cents(item, "line_subtotal", "line_subtotal_tax") - cents(item, "line_total", "line_tax")
        for item in listed
    )


def _count_as_paid(sale: Sale, cents: int, *, has_other_discounts: bool) -> None:
    """Give the lines back what a gift card took off them as a coupon."""
    discounts = [
        max(listed - paid, 0) for listed, paid in zip(sale.listed_cents, sale.paid_cents, strict=True)
    ]
    if has_other_discounts and sum(map(bool, discounts)) > 1:
        sale.flaws[Flaw.DISCOUNT_UNSURE] = []
    if abs(sum(discounts) - cents) <= len(discounts):
        cents = sum(discounts)
    shares = allocate(min(cents, sum(discounts)), discounts)
    sale.paid_cents = [paid + share for paid, share in zip(sale.paid_cents, shares, strict=True)]
    sale.facts["gift_card_cents"] += cents
    sale.facts["shop_total_cents"] += cents


def _refund(order: Fields, sale: Sale, node: Node) -> Refund:
    """In an order, a refund has only a `total`. From `orders/ID/refunds`, it has an `amount` and lines."""
    amounts = {refund_cents(order, _text(node[key])) for key in ("total", "amount") if key in node}
    refund = Refund(amounts.pop() if len(amounts) == 1 else None, is_itemised="line_items" in node)
    if node.get("refunded_payment") is False and _text(node.get("reason")).startswith(OUR_REASON):
        sale.flaws[Flaw.REFUND_PENDING] = []  # The shop saves a refund first, and then calls the gateway.
    places = {facts["shop_id"]: place for place, facts in enumerate(sale.line_facts) if facts.get("shop_id")}
    try:
        for line in _objects(node, "line_items"):
            meta = {str(entry.get("key")): entry.get("value") for entry in _objects(line, "meta_data")}
            place = places.get(_text(meta.get("_refunded_item_id")), REMOVED_LINE)
            refund.parts[place] += _given_back(order, line)
            refund.units[place] += _units(order, line)
        for line in [*_objects(node, "shipping_lines"), *_objects(node, "fee_lines")]:
            refund.parts[DELIVERY] += _given_back(order, line)
    except BadRow:
        sale.flaws[Flaw.REFUND_UNSURE] = []
        return Refund(refund.cents)
    return refund


def _given_back(order: Fields, line: Node) -> int:
    """A refund's lines are negative. A positive one takes back a discount that was a negative fee."""
    amounts = order.with_cells(_cells(line, _AMOUNT_KEYS))
    return max(-amounts.signed_cents("line_total") - amounts.signed_cents("line_tax"), 0)


def _units(order: Fields, line: Node) -> int:
    if not (quantity := _text(line.get("quantity")).removeprefix("-")).strip("0."):
        return 0
    counted = order.with_cells({"quantity": quantity})
    return math.ceil(measure_of(counted) or counted.required("quantity"))


def _text(value: Any) -> str:
    return "" if value is None else tidy(encodable(str(value)))


def _cells(node: Any, keys: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(node, dict):
        return {}
    return {column: cell for key, column in keys.items() if key in node and (cell := _text(node[key]))}


def _objects(node: Node, key: str) -> Sequence[Node]:
    if not (objects := node.get(key)):
        return ()
    if not (isinstance(objects, list) and all(isinstance(entry, dict) for entry in objects)):
        raise BadRow(_("%(key)s is not a list of objects.") % {"key": key})
    return objects
