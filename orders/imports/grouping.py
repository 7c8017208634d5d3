"""Gathers the rows of each order, leaving out those that people add around a table."""

import marshal
import re
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from operator import itemgetter

from orders.imports.table import Row
from orders.imports.text_cells import plain_order_number

_ROWS_AT_ONCE = 1000
_LABELS = ("order_number", "email", "name", "ordered_at", "sku", "title")
_TOTAL = re.compile(
    r"(grand |sub-?|sous[- ])?(totals?|totaux|sum|somme)( général| ttc| \(.*\))? ?:?", re.IGNORECASE
)


def order_rows(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if not (_is_total(row) or _is_remark(row)))


def _is_total(row: Row) -> bool:
    if _TOTAL.fullmatch(row.cells.get("id", "")):  # A shop's first column, left of every label.
        return True
    if "order_number" in row.cells and "title" in row.cells:
        return False
    labels = [row.cells[column] for column in _LABELS if column in row.cells]
    return len(labels) == 1 and bool(_TOTAL.fullmatch(labels[0]))


def _is_remark(row: Row) -> bool:
    """No item, no customer and no figure, as in a row of units under the header."""
    if not row.cells.keys().isdisjoint(("title", "sku", "email")):
        return False
    return not any(char.isdigit() for cell in row.cells.values() for char in cell)


class RowsByOrder:
    """An order's last row may be the file's last, so all must wait. They do so on disk, not in memory."""

    def __init__(self) -> None:
        self._store = sqlite3.connect("")  # A private database, in a file that goes when it is closed.
        # Most rows follow their order's first, and are kept many to a block. The others are kept by order.
        self._store.execute("CREATE TABLE blocks (rows)")
        self._store.execute("CREATE TABLE strays (first_row, number, row, PRIMARY KEY (first_row, number))")
        self._with_strays: set[int] = set()

    def close(self) -> None:
        self._store.close()

    def add(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Hands each row on once it is kept, so that one pass also serves to learn the file's conventions."""
        keyed, newest = _with_first_row_of_order(rows), 0
        while some := list(islice(keyed, _ROWS_AT_ONCE)):
            block, strays = [], []
            for first, row in some:
                packed = (row.number, row.cells, row.surplus, row.is_short)
                newest = max(newest, first)
                if first == newest:
                    block.append((first, packed))
                else:
                    strays.append((first, row.number, marshal.dumps(packed)))
                    self._with_strays.add(first)
            self._store.execute("INSERT INTO blocks VALUES (?)", [marshal.dumps(block)])
            self._store.executemany("INSERT INTO strays VALUES (?, ?, ?)", strays)
            yield from (row for _first, row in some)

    def orders(self) -> Iterator[list[Row]]:
        blocks = self._store.execute("SELECT rows FROM blocks ORDER BY rowid")
        keyed = chain.from_iterable(marshal.loads(block) for (block,) in blocks)
        for first, group in groupby(keyed, itemgetter(0)):
            rows = [Row(*packed) for _first, packed in group]
            if first in self._with_strays:
                strays = self._store.execute(
                    "SELECT row FROM strays WHERE first_row = ? ORDER BY number", [first]
                )
                rows += (Row(*marshal.loads(packed)) for (packed,) in strays)
            yield rows


def _with_first_row_of_order(rows: Iterable[Row]) -> Iterator[tuple[int, Row]]:
    first_rows: dict[str, int] = {}
    first = 0
    for row in rows:
        if number := row.cells.get("order_number"):
            first = first_rows.setdefault(plain_order_number(number).casefold(), row.number)
        elif not _may_continue_an_order(row):
            first = row.number
        yield first, row


def _may_continue_an_order(row: Row) -> bool:
    """An item with no number, customer or date. The order above may be incomplete without it."""
    return "title" in row.cells and not row.cells.keys() & {"email", "ordered_at"}
