"""A file of orders from WooCommerce's REST API. An order's place in the list stands for its row."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from orders.imports import limits
from orders.imports.drafts import Draft
from orders.imports.errors import BadRow, FileRefused
from orders.imports.options import Options
from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import Sale, draft_sales
from orders.imports.shops.woocommerce_rest import order_cells, read_sale
from orders.imports.table import Row

_NEXT_PAGE = re.compile(r"\S")
_LISTS = ("line_items", "fee_lines", "refunds")


def read_orders(text: str, options: Options) -> Iterator[Draft]:
    orders = [order for page in _parse(text) for order in (page if isinstance(page, list) else [page])]
    if orders and not any(isinstance(order, dict) and "line_items" in order for order in orders):
        raise FileRefused(_("This JSON is not a list of orders from WooCommerce's REST API."))
    rows = [Row(number, order_cells(order)) for number, order in enumerate(orders, start=1)]
    return draft_sales(
        _latest_copies(rows), replace(options, decimal_mark="point"), partial(_read_sale, orders)
    )


def _latest_copies(rows: Sequence[Row]) -> list[Row]:
    """An order that changed while its list was being fetched can be on two pages."""
    versions = [
        (row.cells.get("id"), row.cells.get("order_number"), row.cells.get("updated_at")) for row in rows
    ]
    latest = {(key, number): time for key, number, time in sorted(versions, key=lambda each: each[2] or "")}
    return [
        row
        for row, (key, number, time) in zip(rows, versions, strict=True)
        if not (number and time) or time == latest[key, number]
    ]


def _parse(text: str) -> list[Any]:
    """The API gives a hundred orders at most, so its pages are often saved one after the other."""
    if len(text) > limits.JSON_MEGABYTES * 1_000_000:
        raise FileRefused(
            _("The JSON is larger than %(limit)s MB. Split it between two orders.")
            % {"limit": limits.JSON_MEGABYTES}
        )
    # Numbers stay as written, so that no amount passes through a float.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
    pages, end = [], 0
    try:
        while start := _NEXT_PAGE.search(text, end):
            page, end = decoder.raw_decode(text, start.start())
            pages.append(page)
    except json.JSONDecodeError as error:
        place = {"line": error.lineno, "column": error.colno}
        raise FileRefused(_("The JSON is broken at line %(line)s, column %(column)s.") % place) from None
    except RecursionError:
        raise _too_deep() from None
    level = [page for page in pages if isinstance(page, dict | list)]
    for _depth in range(limits.JSON_DEPTH):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        level = [child for child in children if isinstance(child, dict | list)]
    if level:
        raise _too_deep()
    return pages


def _too_deep() -> FileRefused:
    return FileRefused(_("The JSON is nested more than %(limit)s deep.") % {"limit": limits.JSON_DEPTH})


def _read_sale(orders: Sequence[Any], order: Fields, rows: Sequence[Row]) -> Sale:
    order.required("order_number")
    node, *copies = (orders[row.number - 1] for row in rows)  # Pages of the API can overlap.
    if any(copy.get(key) != node.get(key) for copy in copies for key in _LISTS):
        raise BadRow(_("The order is in the file twice, with different items or refunds."))
    return read_sale(order, node)
