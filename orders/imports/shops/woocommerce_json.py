"""Orders as WooCommerce's REST API gives them. An order's place in the list stands for its row."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from orders.imports import limits
from orders.imports.drafts import Draft
from orders.imports.errors import BadRow, FileRefused
from orders.imports.options import Options
from orders.imports.shops import woocommerce
from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import Sale, draft_sales
from orders.imports.table import Row
from orders.imports.text import tidy

_ORDER_KEYS = {
    "id": "id",
    "number": "order_number",  # What customers quote. The id can differ.
    "date_created": "ordered_at",
    "date_modified_gmt": "updated_at",
    "status": "status",
    "currency": "currency",
    "shipping_total": "shipping",
    "shipping_tax": "shipping_tax",
    "total_tax": "tax",
    "total": "total",
}
_BILLING_KEYS = {"email": "email", "first_name": "first_name", "last_name": "last_name"}
_ITEM_KEYS = {
    "name": "title",
    "sku": "sku",
    "quantity": "quantity",
    "total": "line_total",
    "total_tax": "line_tax",
    "subtotal": "line_subtotal",
    "subtotal_tax": "line_subtotal_tax",
}
_FEE_KEYS = {"total": "fee", "total_tax": "fee_tax"}
_NEXT_PAGE = re.compile(r"\S")
_LISTS = ("line_items", "fee_lines", "refunds")


def read_orders(text: str, options: Options) -> Iterator[Draft]:
    orders = [order for page in _parse(text) for order in (page if isinstance(page, list) else [page])]
    if orders and not any(isinstance(order, dict) and "line_items" in order for order in orders):
        raise FileRefused(_("This JSON is not a list of orders from WooCommerce's REST API."))
    rows = [Row(number, _order_cells(order)) for number, order in enumerate(orders, start=1)]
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
    _check_depth(pages)
    return pages


def _check_depth(pages: list[Any]) -> None:
    level = [page for page in pages if isinstance(page, dict | list)]
    for _depth in range(limits.JSON_DEPTH):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        level = [child for child in children if isinstance(child, dict | list)]
    if level:
        raise _too_deep()


def _too_deep() -> FileRefused:
    return FileRefused(_("The JSON is nested more than %(limit)s deep.") % {"limit": limits.JSON_DEPTH})


def _cells(node: Any, keys: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(node, dict):
        return {}
    values = {column: node[key] for key, column in keys.items() if node.get(key) is not None}
    # JSON can carry half of a surrogate pair, which no database stores.
    cells = {column: tidy(str(value).encode(errors="replace").decode()) for column, value in values.items()}
    return {column: cell for column, cell in cells.items() if cell}


def _order_cells(order: Any) -> dict[str, str]:
    if not isinstance(order, dict):
        return {}
    cells = _cells(order, _ORDER_KEYS) | _cells(order.get("billing"), _BILLING_KEYS)
    if moment := _cells(order, {"date_created_gmt": "gmt"}).get("gmt"):
        cells["ordered_at"] = moment if moment.endswith(("Z", "+00:00")) else f"{moment}Z"
    return cells


def _read_sale(orders: Sequence[Any], order: Fields, rows: Sequence[Row]) -> Sale:
    order.required("order_number")
    node, *copies = (orders[row.number - 1] for row in rows)  # Pages of the API can overlap.
    if any(copy.get(key) != node.get(key) for copy in copies for key in _LISTS):
        raise BadRow(_("The order is in the file twice, with different items or refunds."))
    items = [order.with_cells(_cells(item, _ITEM_KEYS)) for item in _objects(node, "line_items")]
    fees = [order.with_cells(_cells(fee, _FEE_KEYS)) for fee in _objects(node, "fee_lines")]
    refunds = [str(refund.get("total") or "") for refund in _objects(node, "refunds")]
    sale = woocommerce.itemised_sale(order, items, fees)
    return woocommerce.complete(order, sale, None if node.get("refunds") is None else refunds)


def _objects(node: dict[str, Any], key: str) -> list[dict[str, Any]]:
    objects = node.get(key) or []
    if not (isinstance(objects, list) and all(isinstance(entry, dict) for entry in objects)):
        raise BadRow(_("%(key)s is not a list of objects.") % {"key": key})
    return objects
