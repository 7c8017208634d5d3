"""WebToffee's export for WooCommerce: one row for each order, with each item packed into a cell."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import partial

from orders.imports.drafts import Draft
from orders.imports.grouping import order_rows
from orders.imports.options import Options
from orders.imports.shops import woocommerce
from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import Sale, add_delivery_columns, draft_sales
from orders.imports.shops.woocommerce_lines import meta_cells
from orders.imports.shops.woocommerce_progress import add_progress, completed_at
from orders.imports.shops.woocommerce_refunds import Refund, add_refunds, refund_cents
from orders.imports.table import Row, Table

_ITEM_KEYS = {
    "name": "title",
    "product_id": "product_id",
    "variation_id": "variant_id",
    "sku": "sku",
    "quantity": "quantity",
    "total": "line_total",
    "tax": "line_tax",
    "sub_total": "line_subtotal",
    "tax_data": "tax_data",
    "refunded": "refunded",
}
_FEE_KEYS = {"name": "title", "total": "fee", "tax": "fee_tax"}
_BEFORE_KEY = re.compile(r"\|(?=[^|:\s][^|:]*:)")  # A name may hold a bar too.
_BEFORE_FEE = re.compile(r"(?:\|\||;)(?=name:)")
_REFUND = re.compile(r"(?:^|[;|]) ?amount:([^|;]*)", re.IGNORECASE)
_CODE = re.compile(r"(?:^|[;|]) ?code:([^|;]+)", re.IGNORECASE)


def read_orders(table: Table, options: Options) -> Iterator[Draft]:
    rows = map(_with_email, order_rows(table.rows))
    return draft_sales(rows, options, partial(_read_sale, columns=frozenset(table.columns)))


def _with_email(row: Row) -> Row:
    """The billing address comes first: guests have no other, and the other exports give only that one."""
    if "email" in row.cells or "account_email" not in row.cells:
        return row
    return replace(row, cells={**row.cells, "email": row.cells["account_email"]})


def _read_sale(order: Fields, rows: Sequence[Row], *, columns: Collection[str]) -> Sale:
    # A spreadsheet may have rewritten the columns' decimals, but not those inside a cell.
    packed = order
    if order.reader.decimal_mark != "point":
        packed = replace(order, reader=replace(order.reader, decimal_mark="point"))
    names = [name for name in order.cells if name.startswith("line_item_")]
    names.sort(key=lambda name: (len(name), name))  # So that line_item_10 follows line_item_9.
    items = [packed.with_cells(_item_cells(order.text(name))) for name in names]
    sale = woocommerce.itemised_sale(order, items, _fees(order, packed))
    if "coupon_items" in columns:
        # A code's amount is left out: in some versions it is the coupon's face value, and never with tax.
        codes = _CODE.findall(order.text("coupon_items"))
        woocommerce.add_codes(order, sale, dict.fromkeys(code.strip().upper() for code in codes))
    if "refund_items" in columns:
        add_refunds(sale, _refunds(packed, sale))
    add_progress(order, sale, dates_payments="paid_at" in columns)
    return add_delivery_columns(order, sale, shipped_at=completed_at(order))


def _item_cells(cell: str) -> dict[str, str]:
    values: dict[str, str] = {}
    meta = []
    for part in _BEFORE_KEY.split(cell):
        key, _colon, value = part.partition(":")
        # A product's own attributes follow, under any name.
        if (column := _ITEM_KEYS.get(key.strip().lower())) and column not in values:
            values[column] = value.strip()
            continue
        if key == "meta":
            key, _colon, value = value.partition(":")
        meta.append((key.strip(), key.strip(), value.strip()))
    if meta:
        values |= meta_cells(meta)
    if "tax_data" in values and values.get("line_subtotal") != values.get("line_total"):
        with suppress(ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
            by_rate = json.loads(values["tax_data"], parse_float=str)["subtotal"]
            values["line_subtotal_tax"] = f"{sum(Decimal(tax or 0) for tax in by_rate.values()):.6f}"
    return {column: value for column, value in values.items() if value}


def _fees(order: Fields, packed: Fields) -> list[Fields]:
    """The order's fees, one by one if they are listed: a charge and a discount cancel out in a total."""
    if "total:-" not in (cell := order.text("fee_items")):
        return [order]
    fees = []
    for entry in _BEFORE_FEE.split(cell):
        pairs = (part.partition(":") for part in _BEFORE_KEY.split(entry))
        cells = {_FEE_KEYS[key]: value.strip() for key, _colon, value in pairs if key in _FEE_KEYS and value}
        fees.append(packed.with_cells(cells))
    return fees


def _refunds(packed: Fields, sale: Sale) -> list[Refund]:
    if not (cell := packed.text("refund_items")):
        return []
    amounts = [refund_cents(packed, amount.strip()) for amount in _REFUND.findall(cell) or [""]]
    if None in amounts or not any("refunded" in item for item in sale.items):
        return list(map(Refund, amounts))
    # Lines say what was refunded of them in all, before tax, and not for how many units.
    whole = Refund(sum(filter(None, amounts)), is_itemised=True)
    for place, (item, paid) in enumerate(zip(sale.items, sale.paid_cents, strict=True)):
        total, quantity = item.cents("line_total"), item.required("quantity")
        if total and (refunded := min(abs(item.signed_cents("refunded")), total)):
            whole.parts[place] = (paid * refunded + total // 2) // total
            whole.units[place] = min((refunded + quantity) * quantity // total, quantity)
    return [whole]
