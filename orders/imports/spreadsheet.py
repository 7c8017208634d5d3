"""Comptoir's own format, under any headers: one row for each line of an order."""

from collections.abc import Iterator
from contextlib import closing

from django.utils.translation import gettext as _

from orders.imports.advice import advice
from orders.imports.cells import CellReader
from orders.imports.drafts import Draft, draft_order
from orders.imports.errors import excerpt
from orders.imports.grouping import RowsByOrder, order_rows
from orders.imports.layouts import SPREADSHEET
from orders.imports.options import Options
from orders.imports.table import Table

COLUMNS = tuple(SPREADSHEET.headers)


def column_warnings(table: Table) -> list[str]:
    absent = [advice().column_name(column) for column in COLUMNS if column not in table.columns]
    if not (absent and table.header.unknown):
        return []
    # One may be a misspelling of the other, and a lost discount means refunding too much.
    return [
        _("These columns were ignored: %(unknown)s. These were not found: %(absent)s.")
        % {"unknown": ", ".join(map(excerpt, table.header.unknown[:20])), "absent": ", ".join(absent)}
    ]


def read_orders(table: Table, options: Options) -> Iterator[Draft]:
    with closing(RowsByOrder()) as gathered:
        reader = CellReader.for_rows(gathered.add(order_rows(table.rows)), options)
        yield from (draft_order(rows, reader, options.currency) for rows in gathered.orders())
