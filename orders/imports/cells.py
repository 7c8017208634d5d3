"""Reads each column as its own kind of value."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse, islice
from typing import Any, Self

from orders.imports import amounts, dates, limits, text_cells
from orders.imports.conventions import Convention
from orders.imports.errors import BadValue
from orders.imports.options import Options
from orders.imports.table import Row
from orders.models import Customer, Line, Shipment

_ROWS_AT_ONCE = 5000
_CELLS_REMEMBERED = 50_000
_DATES = ("ordered_at", "delivered_at")
_SELDOM_REPEATED = frozenset(("order_number", "email", "name", "tracking_number", "updated_at"))
_AMOUNTS = ("unit_price", "discount", "shipping")
# Shops compute these, and may keep fractions of a cent.
_SHOP_AMOUNTS = (
    *("order_total", "other_total", "line_price", "gift_card", "unpaid"),
    *("shipping_discount", "gift_wrap", "gift_wrap_tax"),
    *("total", "subtotal", "tax", "duties", "refunded", "fee", "fee_tax", "shipping_tax"),
    "balance",
    *("item_cost", "line_discount", "line_total", "line_tax", "line_subtotal", "line_subtotal_tax"),
    *("coupon_amount", "coupon_tax", "gift_card_amount"),
)
_MAX_LENGTHS = {
    "name": limits.max_length(Customer, "name"),
    **dict.fromkeys(("first_name", "last_name"), limits.max_length(Customer, "name")),
    "sku": limits.max_length(Line, "sku"),
    "title": limits.max_length(Line, "title"),
    "options": limits.max_length(Line, "options"),
    "tracking_number": limits.max_length(Shipment, "tracking_number"),
}
_READERS: dict[str, Callable[[str], Any]] = {
    "order_number": text_cells.read_order_number,
    "email": text_cells.read_email,
    "updated_at": dates.read_utc_moment,
    "currency": amounts.read_currency,
}


@dataclass(frozen=True)
class CellReader:
    date_order: str
    decimal_mark: str
    statuses: Mapping[str, str] = field(default_factory=dict)  # Those that the shop mapped, by `status_key`.
    # Values by column, cell and currency. Most cells repeat, and reading one costs more than finding it.
    _known: dict[tuple[str, str, str], Any] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def for_rows(cls, rows: Iterable[Row], options: Options) -> Self:
        """Goes through all the rows, whatever the options settle."""
        date_order, decimal_mark = Convention(dates.date_readings), Convention(amounts.number_readings)
        unread = iter(rows)
        while some := [row.cells for row in islice(unread, _ROWS_AT_ONCE)]:
            if not options.date_order:
                date_order.see(filterfalse(dates.starts_with_year, _distinct_cells(some, _DATES)))
            if not options.decimal_mark:
                decimal_mark.see(_distinct_cells(some, _AMOUNTS + _SHOP_AMOUNTS))
        statuses = {text_cells.status_key(word): status for word, status in options.statuses.items()}
        return cls(
            options.date_order or date_order.shown, options.decimal_mark or decimal_mark.shown, statuses
        )

    def read(self, column: str, cell: str, currency: str) -> Any:
        if (value := self._known.get((column, cell, currency))) is not None:
            return value
        try:
            value = self._read(column, cell, currency)
        except BadValue as problem:
            raise problem.in_cell(column, cell) from None
        if column not in _SELDOM_REPEATED:
            if len(self._known) >= _CELLS_REMEMBERED:
                self._known.clear()
            self._known[column, cell, currency] = value
        return value

    def _read(self, column: str, cell: str, currency: str) -> Any:
        if column in _DATES:
            return dates.read_date(cell, self.date_order)
        if column in _AMOUNTS:
            return amounts.read_cents(cell, currency, self.decimal_mark)
        if column in _SHOP_AMOUNTS:
            return amounts.read_cents(cell, currency, self.decimal_mark, may_round=True)
        if column == "status":
            return self.statuses.get(text_cells.status_key(cell)) or text_cells.read_status(cell)
        if column == "quantity":
            return amounts.read_quantity(cell, self.decimal_mark)
        if column in _MAX_LENGTHS:
            return text_cells.read_text(cell, _MAX_LENGTHS[column])
        return _READERS[column](cell)


def _distinct_cells(rows: Sequence[Mapping[str, str]], columns: Sequence[str]) -> set[str]:
    present = set().union(*rows).intersection(columns)
    return {row[column] for column in present for row in rows if column in row}
