"""Gathers the rows of each order, leaving out those that people add around a table."""

import re
from collections.abc import Iterable

from orders.imports.table import Row
from orders.imports.text import plain_order_number

_LABELS = ("order_number", "email", "name", "ordered_at", "sku", "title")
_TOTAL = re.compile(
    r"(grand |sub-?|sous[- ])?(totals?|totaux|sum|somme)( général| ttc| \(.*\))? ?:?", re.IGNORECASE
)


def order_rows(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if not (_is_total(row) or _is_remark(row))]


def _is_total(row: Row) -> bool:
    if _TOTAL.fullmatch(row.cells.get("id", "")):  # A shop's first column, left of every label.
        return True
    labels = [row.cells[column] for column in _LABELS if column in row.cells]
    return len(labels) == 1 and bool(_TOTAL.fullmatch(labels[0]))


def _is_remark(row: Row) -> bool:
    """No item, no customer and no figure, as in a row of units under the header."""
    has_figure = any(char.isdigit() for cell in row.cells.values() for char in cell)
    return not (has_figure or row.cells.keys() & {"title", "sku", "email"})


def group_by_order(rows: Iterable[Row]) -> Iterable[list[Row]]:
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
