"""Shopify's export: one row for each item, with the order's figures on the first."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from django.utils.translation import gettext as _

from orders.imports.drafts import Draft
from orders.imports.grouping import order_rows
from orders.imports.options import Options
from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import Sale, check_items, does_not_add_up, draft_sales
from orders.imports.table import Row, Table
from orders.imports.text import keyword
from orders.models import Order
from orders.money import allocate

_ITEM_COLUMNS = ("title", "sku", "quantity", "unit_price", "line_discount", "taxable")
_TAX_NAMES = tuple(f"tax_{number}_name" for number in range(1, 6))
_TAX_RATE = re.compile(r"(\d{1,2}(?:[.,]\d{1,6})?) ?%")
_TIPS = ("tip", "pourboire")
_PAID = ("", "paid", "partiallyrefunded", "refunded")


def read_orders(table: Table, options: Options) -> Iterator[Draft]:
    return read_rows(order_rows(table.rows), options)


def read_rows(rows: Iterable[Row], options: Options) -> Iterator[Draft]:
    return draft_sales(rows, options, _read_sale, {*_ITEM_COLUMNS, *_TAX_NAMES})


def _read_sale(order: Fields, rows: Sequence[Row]) -> Sale:
    lines = [order.with_cells(row.cells) for row in rows]
    items = [line for line in lines if not _is_tip(line)]
    check_items(items)
    extras = sum(_cost(line) for line in lines if _is_tip(line)) + order.cents("duties")
    listed = list(map(_cost, items))
    paid = _share_subtotal(order, items, listed)
    shipping, added_tax = _shipping_and_added_tax(order, sum(listed), extras)
    sale = Sale(items, paid, listed, shipping)
    if added_tax:
        _add_tax(sale, added_tax, _tax_rate(lines))
    sale.shipping_cents += extras
    sale.name = order.text("customer") or order.text("recipient")
    sale.refunded_cents = _refunded_cents(order)
    sale.status = _status(order, sale)
    return sale


def _is_tip(line: Fields) -> bool:
    return "sku" not in line and keyword(line.text("title")) in _TIPS


def _cost(line: Fields) -> int:
    return int(line.required("quantity") * line.required("unit_price"))


def _share_subtotal(order: Fields, items: Sequence[Fields], prices: Sequence[int]) -> list[int]:
    """An item keeps its own discount, and the order's is shared. `discount` may or may not count both."""
    subtotal, discount = order.required("subtotal"), order.cents("discount")
    costs = [max(price - item.cents("line_discount"), 0) for item, price in zip(items, prices, strict=True)]
    listed = sum(prices)
    on_shipping = discount - (listed - subtotal)
    is_explained = subtotal == sum(costs) - discount or 0 <= on_shipping <= order.cents("shipping")
    if subtotal > sum(costs) or not is_explained:
        raise does_not_add_up(order, "subtotal", listed - discount)
    return allocate(subtotal, costs)


def _shipping_and_added_tax(order: Fields, listed: int, extras: int) -> tuple[int, int]:
    """Only the total shows whether prices include tax, and whether a discount was taken off delivery."""
    subtotal, shipping = order.cents("subtotal"), order.cents("shipping")
    on_shipping = max(order.cents("discount") - (listed - subtotal), 0)
    for charged in (shipping - on_shipping, shipping):
        for added_tax in (0, order.cents("tax")):
            if subtotal + charged + added_tax + extras == order.required("total"):
                return charged, added_tax
    raise does_not_add_up(order, "total", subtotal + shipping - on_shipping + extras)


def _tax_rate(lines: Sequence[Fields]) -> Decimal:
    """The sum of the rates in names such as "State Tax 6%"."""
    names = {line.text(column) for line in lines for column in _TAX_NAMES}
    rates = (Decimal(rate.replace(",", ".")) for name in names for rate in _TAX_RATE.findall(name))
    return sum(rates, Decimal()) / 100


def _add_tax(sale: Sale, tax: int, rate: Decimal) -> None:
    taxable = [
        0 if keyword(item.text("taxable")) in ("false", "faux") else paid
        for item, paid in zip(sale.items, sale.paid_cents, strict=True)
    ]
    spares_shipping = rate > 0 and abs(sum(taxable) * rate - tax) <= len(taxable)
    weights = [*taxable, 0 if spares_shipping else sale.shipping_cents]
    if not any(weights):
        weights = [*sale.paid_cents, sale.shipping_cents]
    if abs(sum(weights) * rate - tax) > len(weights) and sum(map(bool, weights)) > 1:
        sale.warnings.append(_("Tax is given only for the whole order: it was shared in proportion."))
    *shares, on_shipping = allocate(tax, weights)
    sale.listed_cents = [
        listed + (share * listed // paid if paid else 0)
        for listed, paid, share in zip(sale.listed_cents, sale.paid_cents, shares, strict=True)
    ]
    sale.paid_cents = [paid + share for paid, share in zip(sale.paid_cents, shares, strict=True)]
    sale.shipping_cents += on_shipping


def _refunded_cents(order: Fields) -> int | None:
    if keyword(order.text("payment")) == "refunded":
        return max(order.cents("total"), order.cents("refunded"))
    return order.cents("refunded") if "refunded" in order else None


def _status(order: Fields, sale: Sale) -> str:
    """Shipped only if all of it left and was paid for. Returns on the others go to staff."""
    payment, fulfilment = keyword(order.text("payment")), keyword(order.text("status"))
    if "cancelled_at" in order or payment == "voided" or fulfilment == "restocked":
        return Order.Status.CANCELLED
    if fulfilment == "partial":
        sale.warnings.append(_("Only partly shipped: taken as pending, so its returns will go to staff."))
    elif fulfilment == "fulfilled":
        if payment in _PAID and (sale.refunded_cents or payment != "partiallyrefunded"):
            return Order.Status.SHIPPED
        sale.warnings.append(_("Shipped, but what was paid is unsure: its returns will go to staff."))
    return Order.Status.PENDING
