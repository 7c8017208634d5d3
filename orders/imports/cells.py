"""Reads each column as its own kind of value."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from orders.imports import amounts, dates, limits, text
from orders.imports.conventions import Convention
from orders.imports.errors import BadValue
from orders.imports.options import Options
from orders.imports.table import Row
from orders.models import Customer, Line, Shipment

_DATES = ("ordered_at", "delivered_at")
_AMOUNTS = ("unit_price", "discount", "shipping")
# Shops compute these, and may keep fractions of a cent.
_SHOP_AMOUNTS = (
    *("total", "subtotal", "tax", "duties", "refunded", "fee", "fee_tax", "shipping_tax"),
    *("item_cost", "line_discount", "line_total", "line_tax", "line_subtotal", "line_subtotal_tax"),
)
_MAX_LENGTHS = {
    "name": limits.max_length(Customer, "name"),
    "sku": limits.max_length(Line, "sku"),
    "title": limits.max_length(Line, "title"),
    "tracking_number": limits.max_length(Shipment, "tracking_number"),
}
_READERS = {
    "order_number": text.read_order_number,
    "email": text.read_email,
    "status": text.read_status,
    "updated_at": dates.read_utc_moment,
    "currency": amounts.read_currency,
}


@dataclass(frozen=True)
class CellReader:
    date_order: str
    decimal_mark: str

    @classmethod
    def for_rows(cls, rows: Iterable[Row], options: Options) -> Self:
        date_order, decimal_mark = Convention(dates.date_readings), Convention(amounts.number_readings)
        by_column: dict[str, Convention] = {}
        if not options.date_order:
            by_column |= dict.fromkeys(_DATES, date_order)
        if not options.decimal_mark:
            by_column |= dict.fromkeys(_AMOUNTS + _SHOP_AMOUNTS, decimal_mark)
        for row in rows:
            for column in row.cells.keys() & by_column.keys():
                by_column[column].see(row.cells[column])
        return cls(options.date_order or date_order.shown, options.decimal_mark or decimal_mark.shown)

    def read(self, column: str, cell: str, currency: str) -> Any:
        try:
            return self._read(column, cell, currency)
        except BadValue as problem:
            raise problem.in_cell(column, cell) from None

    def _read(self, column: str, cell: str, currency: str) -> Any:
        if column in _DATES:
            return dates.read_date(cell, self.date_order)
        if column in _AMOUNTS:
            return amounts.read_cents(cell, currency, self.decimal_mark)
        if column in _SHOP_AMOUNTS:
            return amounts.read_cents(cell, currency, self.decimal_mark, may_round=True)
        if column == "quantity":
            return amounts.read_quantity(cell, self.decimal_mark)
        if column in _MAX_LENGTHS:
            return text.read_text(cell, _MAX_LENGTHS[column])
        return _READERS[column](cell)
