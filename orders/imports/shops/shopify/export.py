"""Reads each order of the export: what was sold, and how much of it was shipped, paid and refunded."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from orders.imports.drafts import Draft
from orders.imports.errors import BadRow, excerpt
from orders.imports.grouping import order_rows
from orders.imports.options import Options
from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import LineFacts, Sale, add_delivery_columns, check_items, draft_sales
from orders.imports.shops.shopify import statuses
from orders.imports.shops.shopify.prices import TAX_NAMES, listed_cents, may_be_gift_card, price_sale
from orders.imports.table import Row, Table
from orders.imports.text_cells import keyword
from orders.models import Order
from orders.rules.flaws import Flaw

_ITEM_COLUMNS = frozenset(
    ("title", "sku", "quantity", "unit_price", "line_discount", "taxable", "requires_shipping", "line_status")
).union(TAX_NAMES)
_PARTLY_SHIPPED = ("partial", "partiallyfulfilled")
_NOT_SHIPPED = ("", "unfulfilled", "unshipped", "scheduled", "inprogress", "noteligible")
_BETWEEN_METHODS = re.compile("[+,;]")


def read_orders(table: Table, options: Options) -> Iterator[Draft]:
    read_sale = partial(_read_sale, frozenset(table.columns))
    return draft_sales(order_rows(table.rows), options, read_sale, _ITEM_COLUMNS)


def _read_sale(columns: Collection[str], order: Fields, rows: Sequence[Row]) -> Sale:
    """A blank cell says "none", whereas a column that the file lacks says nothing."""
    lines = [order.with_cells(row.cells) for row in rows]
    items, tips_cents = [], 0
    for line in lines:
        if "sku" not in line.cells and keyword(line.text("title")) in statuses.TIP_TITLES:
            tips_cents += listed_cents(line)
        elif line.cells.get("quantity") != "0":  # An edit has taken it off the order.
            items.append(line)
    check_items(items)
    sale = price_sale(order, items, tips_cents, lines)
    sale.line_facts = [LineFacts(is_worth_known=False) if may_be_gift_card(item) else {} for item in items]
    sale.name = order.text("customer") or order.text("recipient")
    sale.facts["shop_total_cents"] = order.cents("total")
    payment = keyword(order.text("payment"))
    _read_shipping(sale, order, payment)
    _read_payment(sale, order, payment, columns)
    _read_refunds(sale, order, payment, columns)
    if "codes" in columns:
        _read_codes(sale, order)
    return add_delivery_columns(order, sale, shipped_at=order.text("shipped_at"))


def _read_shipping(sale: Sale, order: Fields, payment: str) -> None:
    fulfilment = keyword(order.text("status"))
    if statuses.is_cancelled(payment, fulfilment, has_date="cancelled_at" in order.cells):
        sale.status = Order.Status.CANCELLED
    elif fulfilment == "fulfilled" or fulfilment in _PARTLY_SHIPPED:
        sale.status = Order.Status.SHIPPED
    elif fulfilment in _NOT_SHIPPED:
        sale.status = Order.Status.PENDING
    else:
        try:
            sale.status = order.required("status")
        except BadRow:
            sale.status = Order.Status.PENDING
            sale.flaws[Flaw.UNKNOWN_STATUS] = [excerpt(order.text("status"))]
        return
    for item, facts in zip(sale.items, sale.line_facts, strict=True):
        state = keyword(item.cells.get("line_status", ""))
        if state == "fulfilled":
            facts["shipped_quantity"] = item.required("quantity")
        elif state == "partial":  # It does not say how many have left, so only one is sure.
            facts["shipped_quantity"] = min(1, item.required("quantity") - 1)
        elif state or fulfilment in _PARTLY_SHIPPED:
            facts["shipped_quantity"] = 0


def _read_payment(sale: Sale, order: Fields, payment: str, columns: Collection[str]) -> None:
    total, balance = sale.facts["shop_total_cents"], order.signed_cents("balance")
    if balance < 0 and sale.status != Order.Status.CANCELLED:  # The shop owes it to the customer.
        sale.flaws[Flaw.ITEMS_REMOVED] = []
    if (unpaid := statuses.unpaid_cents(payment, balance, total)) is None:
        sale.flaws[Flaw.PAYMENT_UNSURE] = []
    elif payment or "balance" in columns:
        sale.facts["unpaid_cents"] = unpaid
        if not unpaid and "balance" not in columns:
            sale.unsaid = frozenset(("unpaid_cents",))
    if unpaid and not any(keyword(item.text("line_status")) == "partial" for item in sale.items):
        quantities = [item.required("quantity") for item in sale.items]
        counts = zip(quantities, sale.line_facts, strict=True)
        unshipped = [quantity - facts.get("shipped_quantity", quantity) for quantity, facts in counts]
        if statuses.is_owed_for_unshipped(unpaid, sale.paid_cents, quantities, unshipped):
            for facts, quantity, owed in zip(sale.line_facts, quantities, unshipped, strict=True):
                facts["paid_quantity"] = quantity - owed

    if "payment_method" in columns:
        methods = _BETWEEN_METHODS.split(order.text("payment_method"))
        are_prepaid = [statuses.is_prepaid(method) for method in methods]
        if all(are_prepaid):
            sale.facts["gift_card_cents"] = total - (unpaid or 0)
        elif any(are_prepaid):
            sale.flaws[Flaw.GIFT_CARD_UNSURE] = []
        else:
            sale.facts["gift_card_cents"] = 0


def _read_refunds(sale: Sale, order: Fields, payment: str, columns: Collection[str]) -> None:
    cents = order.cents("refunded")
    if payment == "refunded":
        sale.refunded_cents = max(order.cents("total"), cents)
    elif payment in statuses.REFUNDED and not cents:
        sale.flaws[Flaw.REFUND_UNSURE] = []
    elif "refunded" in columns:
        sale.refunded_cents = cents


def _read_codes(sale: Sale, order: Fields) -> None:
    """`discount` also counts automatic discounts, so it is not what a code took off."""
    if "codes" not in order.cells:
        sale.facts["codes"] = {}
        return
    codes = [code for each in order.text("codes").upper().split(",") if (code := each.strip())]
    sale.facts["codes"] = dict.fromkeys(codes)
    own = [item.cents("line_discount") for item in sale.items]
    if len(codes) != 1 or not any(own):
        return
    # An item's own discount is not the code's. It is scaled as its price was, if tax was added.
    figures = zip(sale.items, own, sale.listed_cents, sale.paid_cents, strict=True)
    shares = [
        max(listed - paid - cents * listed // max(listed_cents(item), 1), 0)
        for item, cents, listed, paid in figures
    ]
    if any(shares):
        for facts, share in zip(sale.line_facts, shares, strict=True):
            facts["code_cents"] = {codes[0]: share}
