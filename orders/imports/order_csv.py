"""Comptoir's own format: one row for each line of an order."""

import re
from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from orders.imports.cells import CellReader
from orders.imports.drafts import Draft, draft_order
from orders.imports.errors import FileRefused, excerpt
from orders.imports.options import Options
from orders.imports.table import Row, Table
from orders.imports.text import plain_order_number

COLUMNS = (
    *("order_number", "email", "name", "ordered_at", "delivered_at", "status", "currency"),
    *("sku", "title", "quantity", "unit_price", "discount", "shipping", "tracking_number"),
)
# An address may be blank, but a file without the column would take every order from its customer.
_REQUIRED = ("order_number", "email", "ordered_at", "title", "quantity", "unit_price")
_LABELS = ("order_number", "email", "name", "ordered_at", "sku", "title")
_TOTAL = re.compile(
    r"(grand |sub-?|sous[- ])?(totals?|totaux|sum|somme)( général| ttc| \(.*\))? ?:?", re.IGNORECASE
)


def check_columns(table: Table) -> list[str]:
    """Refuse a table that lacks a required column, and return warnings about the others."""
    if missing := [column for column in _REQUIRED if column not in table.columns]:
        raise FileRefused(_("The header lacks these columns: %(columns)s.") % {"columns": ", ".join(missing)})
    absent = [column for column in COLUMNS if column not in table.columns]
    if not (absent and table.unknown_columns):
        return []
    # One may be a misspelling of the other, and a lost discount means refunding too much.
    return [
        _("These columns were ignored: %(unknown)s. These were not found: %(absent)s.")
        % {"unknown": ", ".join(map(excerpt, table.unknown_columns[:20])), "absent": ", ".join(absent)}
    ]


def read_orders(table: Table, options: Options) -> Iterator[Draft]:
    rows = [row for row in table.rows if not (_is_total(row) or _is_remark(row))]
    reader = CellReader.for_rows(rows, options)
    return (draft_order(group, reader, options.currency) for group in _group_by_order(rows))


def _is_total(row: Row) -> bool:
    labels = [row.cells[column] for column in _LABELS if column in row.cells]
    return len(labels) == 1 and bool(_TOTAL.fullmatch(labels[0]))


def _is_remark(row: Row) -> bool:
    """No item, no customer and no figure, as in a row of units under the header."""
    has_figure = any(char.isdigit() for cell in row.cells.values() for char in cell)
    return not (has_figure or row.cells.keys() & {"title", "sku", "email"})


def _group_by_order(rows: Iterable[Row]) -> Iterable[list[Row]]:
    groups: dict[str | int, list[Row]] = {}
    key: str | int = 0
    for row in rows:
        if number := row.cells.get("order_number"):
            key = plain_order_number(number).casefold()
        elif not _may_continue_an_order(row):
            key = row.number
        groups.setdefault(key, []).append(row)
    return groups.values()


def _may_continue_an_order(row: Row) -> bool:
    """An item with no number, customer or date. The order above may be incomplete without it."""
    return "title" in row.cells and not row.cells.keys() & {"email", "ordered_at"}
