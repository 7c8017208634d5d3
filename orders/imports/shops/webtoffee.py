"""WebToffee's export for WooCommerce: one row for each order, with each item packed into a cell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from django.utils.translation import gettext as _

from orders.imports.drafts import Draft
from orders.imports.errors import BadValue
from orders.imports.grouping import order_rows
from orders.imports.options import Options
from orders.imports.shops import woocommerce
from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import Sale, draft_sales
from orders.imports.table import Row, Table

_ITEM_KEYS = {
    "name": "title",
    "sku": "sku",
    "quantity": "quantity",
    "total": "line_total",
    "tax": "line_tax",
    "sub_total": "line_subtotal",
}
_BEFORE_KEY = re.compile(r"\|(?=[^|:\s][^|:]*:)")  # A name may hold a bar too.
_REFUND = re.compile(r"(?:^|[;|]) ?amount:([^|;]+)", re.IGNORECASE)


def read_orders(table: Table, options: Options) -> Iterator[Draft]:
    rows = map(_with_email, order_rows(table.rows))
    return draft_sales(rows, options, partial(_read_sale, has_refunds="refund_items" in table.columns))


def _with_email(row: Row) -> Row:
    """The billing address comes first: guests have no other, and the other exports give only that one."""
    if "email" in row.cells or "account_email" not in row.cells:
        return row
    return replace(row, cells={**row.cells, "email": row.cells["account_email"]})


def _read_sale(order: Fields, rows: Sequence[Row], *, has_refunds: bool) -> Sale:
    # A spreadsheet may have rewritten the columns' decimals, but not those inside a cell.
    packed = replace(order, reader=replace(order.reader, decimal_mark="point"))
    columns = sorted((name for name in order.cells if name.startswith("line_item_")), key=_by_number)
    items = [packed.with_cells(_unpack(order.text(column))) for column in columns]
    sale = woocommerce.itemised_sale(order, items, fees=[order])
    return woocommerce.complete(order, sale, _refunds(order.text("refund_items")) if has_refunds else None)


def _by_number(column: str) -> tuple[int, str]:
    return len(column), column


def _unpack(cell: str) -> dict[str, str]:
    values: dict[str, str] = {}
    for part in _BEFORE_KEY.split(cell):
        key, _colon, value = part.partition(":")
        if column := _ITEM_KEYS.get(key.strip().lower()):
            values.setdefault(column, value.strip())  # A product's own attributes follow, under any name.
    return {column: value for column, value in values.items() if value}


def _refunds(cell: str) -> list[str]:
    amounts = [amount.strip() for amount in _REFUND.findall(cell)]
    if cell and not amounts:
        raise BadValue(_("names no amount")).in_cell("refund_items", cell)
    return amounts
