"""Reads a spreadsheet's row into values."""

import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from orders.imports import amounts, limits, text_cells
from orders.imports.cells import CellReader
from orders.imports.drafts import check_width
from orders.imports.errors import BadRow, BadValue, empty_cell
from orders.imports.layouts import DELIVERY_COLUMNS, LABELS, USUAL_COLUMNS
from orders.imports.sheets.sheet import VAGUE_TOTALS, Sheet, Values
from orders.imports.statuses import STATUS_CHARACTERS
from orders.imports.table import Row
from orders.models import Line, Order
from orders.money import from_cents

UNKNOWN = "unknown"  # In place of an amount that a cell only hints at, as "yes" does under "Refunded".

_PRICES = ("unit_price", "line_price", "line_total")
_NONE = frozenset(("no", "non", "n", "none", "na", "false", "faux", "aucun", "aucune", "null"))
_TAXES = ("tax", "line_tax")
_BETWEEN_CODES = re.compile(r"[,;|\s]+")
_BARE_NUMBER = re.compile(r"\d\d?(?:[.,]\d)?|0[.,]\d\d")
_LINE_ID_CHARACTERS = limits.max_length(Line, "shop_id")
OPTIONS_CHARACTERS = limits.max_length(Line, "options")
_CODES_CHARACTERS = 500
_CELLS_REMEMBERED = 4096


class StatusWord(NamedTuple):
    status: str
    is_in_transit: bool = False
    is_partly_shipped: bool = False
    unknown: str = ""  # The shop's word, if its meaning is unknown.


class RowReader:
    def __init__(self, cells: CellReader, sheet: Sheet) -> None:
        self.cells, self.sheet = cells, sheet
        own: dict[str, Callable[[str, str, str], Any]] = {
            "status": self._status,
            "discount_rate": self._rate,
            "coupon_code": self._codes,
            "line_id": self._line_id,
            "options": lambda column, cell, currency: cells.read(column, cell[:OPTIONS_CHARACTERS], currency),
            "payment_status": lambda _column, cell, _currency: text_cells.keyword(cell),
            **dict.fromkeys(("quantity", "refunded_quantity", "shipped_quantity"), self._quantity),
            **dict.fromkeys(("discount", "line_discount"), self._discount),
            "shipping_discount": self._unsigned,
            **dict.fromkeys(("refunded", "gift_card", "unpaid"), self._amount_or_hint),
            **dict.fromkeys((*_TAXES, *VAGUE_TOTALS), self._amount_if_any),
        }
        # Some exports put the rate's name in this column.
        if text_cells.keyword(sheet.headers.get("shipping", "")) == "shippingrate":
            own["shipping"] = self._amount_if_any
        # Most cells repeat, and one that is found here costs no call to its reader.
        self._readers: dict[str, Callable[[str, str, str], Any]] = {
            column: lru_cache(_CELLS_REMEMBERED)(own.get(column, cells.read)) for column in sheet.headers
        }

    def read(self, row: Row, currency: str, *, is_item: bool = True) -> Values:
        check_width(row)
        cells, readers = row.cells, self._readers
        if self.sheet.tells_of_delivery:
            cells = {column: cell for column, cell in cells.items() if column not in DELIVERY_COLUMNS}
        for column in ("order_number", "title", "quantity") if is_item else ("order_number",):
            if column not in cells:
                raise empty_cell(column)
        if is_item and cells.keys().isdisjoint(_PRICES):
            raise empty_cell(next((each for each in _PRICES if each in self.sheet.headers), "unit_price"))
        # The currency comes first, or a wrong one would be blamed on the amounts.
        if "currency" in cells:
            readers["currency"]("currency", cells["currency"], currency)
        if self.sheet.is_plain:
            values = {column: readers[column](column, cell, currency) for column, cell in cells.items()}
        else:
            values = self._read_what_can_be(cells, currency)
        cents = values.get("quantity", 0) * values.get("unit_price", 0)
        if is_item and cents > limits.AMOUNT and from_cents(int(cents), currency) > limits.AMOUNT:
            problem = BadValue(_("makes the line cost more than %(limit)s") % {"limit": limits.AMOUNT})
            raise problem.in_cell("quantity", cells["quantity"])
        return values

    def _read_what_can_be(self, cells: dict[str, str], currency: str) -> Values:
        """An order can be stored without its further columns. `unread` names one that leaves it in doubt."""
        values: Values = {}
        price = next((column for column in _PRICES if column in cells), None)
        for column, cell in cells.items():
            try:
                values[column] = self._readers[column](column, cell, currency)
            except BadRow:
                if column in USUAL_COLUMNS or column == price:
                    raise
                # Tax that was added shows in the total, whatever its own cell holds.
                if column not in (*LABELS, *_TAXES) and text_cells.keyword(cell) not in _NONE:
                    values["unread"] = column
        if "discount" in cells and _BARE_NUMBER.fullmatch(cells["discount"]):
            values["bare_discount"] = Decimal(cells["discount"].replace(",", "."))  # It may be a rate.
        return values

    def _status(self, column: str, cell: str, currency: str) -> StatusWord:
        try:
            status = self.cells.read(column, cell, currency)
        except BadRow:
            return StatusWord(Order.Status.PENDING, unknown=_text(column, cell, STATUS_CHARACTERS))
        return StatusWord(status, text_cells.means_in_transit(cell), text_cells.means_partly_shipped(cell))

    def _quantity(self, column: str, cell: str, _currency: str) -> int | Decimal:
        try:
            figure = amounts.without_minus(cell) if column == "refunded_quantity" else cell
            measure = amounts.read_measure(figure, self.cells.decimal_mark)
            if column == "quantity" and not measure:
                raise BadValue(_("is zero"))
        except BadValue as problem:
            raise problem.in_cell(column, cell) from None
        return measure

    def _discount(self, column: str, cell: str, currency: str) -> int | Decimal:
        """Cents, or a percentage as a `Decimal`."""
        return self._rate(column, cell, currency) if "%" in cell else self._unsigned(column, cell, currency)

    def _rate(self, column: str, cell: str, _currency: str) -> Decimal:
        try:
            return amounts.read_percentage(amounts.without_minus(cell), self.cells.decimal_mark)
        except BadValue as problem:
            raise problem.in_cell(column, cell) from None

    def _unsigned(self, column: str, cell: str, currency: str) -> int:
        return int(self.cells.read(column, amounts.without_minus(cell), currency))

    def _amount_or_hint(self, column: str, cell: str, currency: str) -> int | str:
        if text_cells.keyword(cell) in _NONE:
            return 0
        with suppress(BadRow):
            if column == "unpaid" and amounts.without_minus(cell) != cell:  # The shop owes the customer.
                return 0
            return self._unsigned(column, cell, currency)
        return UNKNOWN

    def _amount_if_any(self, column: str, cell: str, currency: str) -> Any:
        """Under a header that may name something else, such as a rate, a cell that is no amount is blank."""
        if "%" in cell or not amounts.number_readings(cell):
            return None
        return self.cells.read(column, cell, currency)

    def _codes(self, column: str, cell: str, _currency: str) -> list[str]:
        if text_cells.keyword(cell) in _NONE or cell == "0":
            return []
        return list(filter(None, _BETWEEN_CODES.split(_text(column, cell, _CODES_CHARACTERS).upper())))

    def _line_id(self, column: str, cell: str, _currency: str) -> str:
        """Blank if a spreadsheet has rounded it, since it would then name another line."""
        number = text_cells.plain_order_number(_text(column, cell, _LINE_ID_CHARACTERS))
        return "" if "E+" in number.upper() else number


def _text(column: str, cell: str, max_length: int) -> str:
    try:
        return text_cells.read_text(cell, max_length)
    except BadValue as problem:
        raise problem.in_cell(column, cell) from None


def stated(lines: list[Values], column: str) -> list[Any]:
    """The different values under a column. A zero says no more than a blank."""
    return list({value: None for line in lines if (value := line.get(column))})
