"""Builds one order from its rows, and finds what is wrong with them."""

from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from django.utils.translation import gettext as _

from orders.actions.orders import LineRecord, OrderRecord
from orders.imports import limits
from orders.imports.advice import advice
from orders.imports.amounts import read_currency
from orders.imports.cells import CellReader
from orders.imports.errors import BadRow, BadValue, empty_cell, excerpt
from orders.imports.table import Row
from orders.models import Order
from orders.money import from_cents

DEFAULT_CURRENCY = "EUR"
_ON_EVERY_ROW = ("order_number", "title", "quantity", "unit_price")
_ONE_PER_ORDER = ("email", "name", "ordered_at", "status", "currency", "discount", "shipping")

_Values = dict[str, Any]  # A row's cells once read, by column.


@dataclass
class Draft:
    """What a format hands to the importer: an order, or why its rows do not make one."""

    row_numbers: list[int]
    record: OrderRecord | None = None
    faults: dict[int, str] = field(default_factory=dict)  # By row number.
    warnings: list[str] = field(default_factory=list)
    written_number: str = ""  # As the file has it, to find a skipped order by.

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        return cls([row.number for row in rows], written_number=rows[0].cells.get("order_number", ""))


def draft_order(rows: Sequence[Row], reader: CellReader, default_currency: str) -> Draft:
    draft = Draft.of(rows)
    currency = stated_currency(rows) or default_currency or DEFAULT_CURRENCY
    order: _Values = {}
    lines: list[_Values] = []
    for row in rows:
        try:
            values = _read_row(row, reader, currency)
            _check_limits(row, values, currency, lines_before=len(lines))
            _check_agreement(
                row, values, order, (other for other in rows if other.number not in draft.faults)
            )
        except BadRow as fault:
            draft.faults[row.number] = str(fault)
        else:
            order = values | order
            lines.append(values)
    if not draft.faults and "ordered_at" not in order:
        draft.faults[rows[0].number] = str(empty_cell("ordered_at"))
    if not draft.faults:
        draft.record = _record(order, lines, currency)
        draft.warnings = [*assumptions(order, default_currency), *_oddities(rows, lines, draft.record)]
    return draft


def stated_currency(rows: Sequence[Row]) -> str:
    """Needed before any amount is read. A wrong one is reported with its row."""
    for row in rows:
        with suppress(KeyError, BadValue):
            return read_currency(row.cells["currency"])
    return ""


def check_width(row: Row) -> None:
    if row.surplus:
        raise BadRow(
            _("The row runs past the last column (“%(value)s”). Quote any cell that holds a delimiter.")
            % {"value": excerpt(",".join(row.surplus))}
        )


def _read_row(row: Row, reader: CellReader, currency: str) -> _Values:
    check_width(row)
    for column in _ON_EVERY_ROW:
        if column not in row.cells:
            raise empty_cell(column)
    # The currency comes first, or a wrong one would be blamed on the amounts.
    if "currency" in row.cells:
        reader.read("currency", row.cells["currency"], currency)
    return {column: reader.read(column, cell, currency) for column, cell in row.cells.items()}


def _check_limits(row: Row, values: _Values, currency: str, *, lines_before: int) -> None:
    if lines_before >= limits.LINES_PER_ORDER:
        problem = BadValue(_("has more than %(limit)s lines") % {"limit": limits.LINES_PER_ORDER})
        raise problem.in_cell("order_number", row.cells["order_number"])
    cents = values["quantity"] * values["unit_price"]
    if cents > limits.AMOUNT and from_cents(cents, currency) > limits.AMOUNT:
        problem = BadValue(_("makes the line cost more than %(limit)s") % {"limit": limits.AMOUNT})
        raise problem.in_cell("quantity", row.cells["quantity"])


def _check_agreement(row: Row, values: _Values, order: _Values, sound_rows: Iterable[Row]) -> None:
    for column in _ONE_PER_ORDER:
        # Under a discount or a shipping cost, a zero says no more than a blank.
        if column in order and (value := values.get(column)) and not _are_alike(value, order[column]):
            first = next(other for other in sound_rows if column in other.cells)
            raise BadValue(
                _("differs from “%(other)s” on row %(row)s, in the same order")
                % {"other": excerpt(first.cells[column]), "row": first.number}
            ).in_cell(column, row.cells[column])


def _are_alike(one: object, other: object) -> bool:
    return one == other or str(one).casefold() == str(other).casefold()


def _record(order: _Values, lines: Sequence[_Values], currency: str) -> OrderRecord:
    delivered_on = max(_distinct(lines, "delivered_at"), default=None)
    return OrderRecord(
        number=order["order_number"],
        email=order.get("email", ""),
        name=order.get("name", ""),
        ordered_on=order["ordered_at"],
        delivered_on=delivered_on,
        status=order.get("status", Order.Status.DELIVERED if delivered_on else Order.Status.SHIPPED),
        currency=currency,
        lines=[LineRecord(v["title"], v["quantity"], v["unit_price"], v.get("sku", "")) for v in lines],
        discount_cents=order.get("discount", 0),
        shipping_cents=order.get("shipping", 0),
        tracking_numbers=_distinct(lines, "tracking_number"),
    )


def _distinct(lines: Sequence[_Values], column: str) -> list[Any]:
    return list(dict.fromkeys(values[column] for values in lines if column in values))


def assumptions(order: Container[str], default_currency: str) -> Iterator[str]:
    if "email" not in order:
        yield _("No e-mail address, so no customer can see the order.")
    if "currency" not in order and not default_currency:
        yield advice().assumed_currency(DEFAULT_CURRENCY)
    if "status" not in order and "delivered_at" not in order:
        yield _("No status and no delivery date: taken as shipped.")


def _oddities(rows: Sequence[Row], lines: Sequence[_Values], record: OrderRecord) -> Iterator[str]:
    if len(_distinct(lines, "delivered_at")) > 1:
        yield _("Several delivery dates: the last one counts.")
    if record.delivered_on and record.delivered_on < record.ordered_on:
        yield _("Delivered before it was ordered, so its returns will go to staff.")
    if any(row.is_short for row in rows):
        yield _("A row ends before the last column. Check that the file was not cut short.")
    if len(rows) > len({tuple(row.cells.items()) for row in rows}):
        yield _("Identical rows: each was taken as a line of its own.")
