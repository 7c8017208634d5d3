"""Reads an order that a shop pushes, by the rules of the order CSV."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from orders.actions.orders import InvalidOrder, OrderRecord
from orders.connectors.readings import as_cells
from orders.imports.cells import CellReader
from orders.imports.drafts import draft_order
from orders.imports.errors import BadRow
from orders.imports.limits import FIRST_YEAR
from orders.imports.table import Row

CLOCK_MARGIN = timedelta(minutes=10)
_ORDER_COLUMNS = (
    *("order_number", "email", "name", "ordered_at", "delivered_at"),
    *("status", "currency", "discount", "shipping"),
)
_LINE_COLUMNS = ("sku", "title", "quantity", "unit_price")
_READER = CellReader(date_order="", decimal_mark="point")


def read_pushed_order(order: Mapping[str, Any]) -> OrderRecord:
    if order["updated_at"] > timezone.now() + CLOCK_MARGIN:  # It would shut out every later update.
        raise InvalidOrder(_("updated_at is in the future. Check the shop's clock and time zone."))
    if order["updated_at"].year < FIRST_YEAR:
        raise InvalidOrder(_("updated_at is before the year %(year)s.") % {"year": FIRST_YEAR})
    try:
        return _with_extras(_record(order), order)
    except BadRow as fault:
        raise InvalidOrder(str(fault)) from None


def _record(order: Mapping[str, Any]) -> OrderRecord:
    shared = as_cells({column: order[column] for column in _ORDER_COLUMNS})
    if "order_number" not in shared:
        raise BadRow(_("%(column)s is empty.") % {"column": "order_number"})
    currency = _READER.read("currency", order["currency"], "")
    for column, cell in shared.items():  # First, so that no line is blamed for them.
        _READER.read(column, cell, currency)
    rows = [
        Row(index, shared | as_cells({column: line[column] for column in _LINE_COLUMNS}))
        for index, line in enumerate(order["lines"])
    ]
    draft = draft_order(rows, _READER, currency)
    if draft.record is None:
        index = min(draft.faults)
        raise BadRow(f"lines[{index}]: {draft.faults[index]}")
    return draft.record


def _with_extras(record: OrderRecord, order: Mapping[str, Any]) -> OrderRecord:
    def cents(name: str, amount: str | None) -> int | None:
        if amount is None:
            return None
        try:
            return int(_READER.read("unit_price", amount, record.currency))
        except BadRow:
            message = _("%(field)s is not an amount in %(currency)s, or is too large.")
            raise BadRow(message % {"field": name, "currency": record.currency}) from None

    paid = [cents(f"lines[{index}].paid", line["paid"]) for index, line in enumerate(order["lines"])]
    if None in paid and set(paid) != {None}:
        raise BadRow(_("Give paid for every line, or for none."))
    cells = as_cells({str(index): number for index, number in enumerate(order["tracking_numbers"])})
    return replace(
        record,
        lines=[replace(line, paid_cents=each) for line, each in zip(record.lines, paid, strict=True)],
        tracking_numbers=[_READER.read("tracking_number", cell, "") for cell in cells.values()],
        shop_refunds_cents=cents("refunded", order["refunded"]),
        shop_id=order["id"],
        shop_updated_at=order["updated_at"],
    )
