"""Comptoir's own format, under any headers: one row for each line of an order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice

from django.utils.translation import gettext as _

from orders.imports.advice import advice
from orders.imports.cells import CellReader
from orders.imports.drafts import Draft, currency_of
from orders.imports.errors import excerpt
from orders.imports.grouping import RowsByOrder, order_rows
from orders.imports.layouts import AMAZON, STAND_INS, USUAL_COLUMNS
from orders.imports.options import Options
from orders.imports.sheets.discounts import differ_by_line, has_discount
from orders.imports.sheets.payments import amount_of
from orders.imports.sheets.pricing import Pricing
from orders.imports.sheets.records import draft_order, read_rows
from orders.imports.sheets.sheet import VAGUE_TOTALS, Scope, Sheet
from orders.imports.sheets.values import RowReader
from orders.imports.table import Row, Table
from orders.imports.text_cells import tidy

ORDERS_SURVEYED = 1000


def column_warnings(table: Table) -> list[str]:
    lacking = (each for each in USUAL_COLUMNS if {each, *STAND_INS.get(each, ())}.isdisjoint(table.columns))
    absent = list(map(advice().column_name, lacking))
    if not (absent and table.header.unknown):
        return []
    # One may be a misspelling of the other, and a lost discount means refunding too much.
    return [
        _("These columns were ignored: %(unknown)s. These were not found: %(absent)s.")
        % {"unknown": ", ".join(map(excerpt, table.header.unknown[:20])), "absent": ", ".join(absent)}
    ]


def read_orders(table: Table, options: Options) -> Iterator[Draft]:
    headers = {column: tidy(table.header.cells[index]) for index, column in table.header.columns.items()}
    with closing(RowsByOrder()) as gathered:
        cells = CellReader.for_rows(gathered.add(order_rows(table.rows)), options)
        reader = RowReader(cells, Sheet(headers, is_amazons=table.layout is AMAZON))
        sheet = _surveyed(islice(gathered.orders(), ORDERS_SURVEYED), reader, options.currency)
        reader = RowReader(cells, sheet)
        yield from (draft_order(rows, reader, options.currency) for rows in gathered.orders())


def _surveyed(orders: Iterable[Sequence[Row]], reader: RowReader, default_currency: str) -> Sheet:
    """A column means the same all through a file, so the orders that show what settle it for the others."""
    sheet, has_line_discounts = reader.sheet, False
    votes = {column: Counter[Scope]() for column in VAGUE_TOTALS if column in sheet.headers}
    for rows in orders:
        discounts = [row.cells.get("discount", "") for row in rows]
        if not votes and {"", discounts[0]}.issuperset(discounts):
            continue
        currency = currency_of(rows, default_currency)
        faults: dict[int, str] = {}
        _order, lines, _summary = read_rows(rows, reader, currency, faults)
        if faults:
            continue
        has_line_discounts = has_line_discounts or differ_by_line(lines)
        pricing = Pricing(lines, currency, sheet, amount_of(lines, "gift_card"))
        if has_discount(lines) or not any(line.get("coupon_code") for line in lines):
            for column, scopes in votes.items():
                scopes.update(pricing.fitting_scopes(column))
    settled = {
        column: max(Scope, key=scopes.__getitem__)
        for column, scopes in votes.items()
        if scopes[Scope.LINE] != scopes[Scope.ORDER]
    }
    return replace(sheet, has_line_discounts=has_line_discounts, scopes=settled)
