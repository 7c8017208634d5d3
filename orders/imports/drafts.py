"""What a reader makes of an order's rows, and the checks that all readers share."""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

from django.utils.translation import gettext as _

from orders.actions.orders import OrderRecord
from orders.imports.advice import advice
from orders.imports.amounts import read_currency
from orders.imports.errors import BadRow, BadValue, excerpt
from orders.imports.table import Row

DEFAULT_CURRENCY = "EUR"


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


def currency_of(rows: Sequence[Row], default_currency: str) -> str:
    """Needed before any amount is read. A wrong one is reported with its row."""
    for row in rows:
        with suppress(KeyError, BadValue):
            return read_currency(row.cells["currency"])
    return default_currency or DEFAULT_CURRENCY


def check_width(row: Row) -> None:
    if row.surplus:
        raise BadRow(
            _("The row runs past the last column (“%(value)s”). Quote any cell that holds a delimiter.")
            % {"value": excerpt(",".join(row.surplus))}
        )


def assumptions(order: Container[str], default_currency: str) -> Iterator[str]:
    if "email" not in order:
        yield _("No e-mail address, so no customer can see the order.")
    if "currency" not in order and not default_currency:
        yield advice().assumed_currency(DEFAULT_CURRENCY)
    if "status" not in order and "delivered_at" not in order:
        yield _("No status and no delivery date: taken as shipped.")
