"""Reads an order that a shop pushes, by the rules of the order CSV."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from orders.actions.orders import InvalidOrder, OrderRecord
from orders.connectors.order_reading import as_cells
from orders.imports.cells import CellReader
from orders.imports.deliveries import DeliveryReader
from orders.imports.errors import BadRow
from orders.imports.layouts import DELIVERY_COLUMNS
from orders.imports.limits import FIRST_YEAR
from orders.imports.sheets.parcels import add_delivery
from orders.imports.sheets.records import draft_order
from orders.imports.sheets.sheet import Sheet
from orders.imports.sheets.values import RowReader
from orders.imports.table import Row

CLOCK_MARGIN = timedelta(minutes=10)
_ORDER_TEXTS = ("order_number", "email", "name", "ordered_at", "delivered_at", "status", "currency")
_ORDER_WORDS = ("first_name", "last_name", "payment_status", "coupon_code")
_ORDER_AMOUNTS = ("discount", "shipping", "tax", "order_total", "gift_card", "unpaid", "refunded")
_LINE_TEXTS = ("sku", "title", "options", "line_id", "quantity", "shipped_quantity", "refunded_quantity")
_LINE_AMOUNTS = ("line_discount", "line_tax", "line_total")
_PRICES = ("unit_price", "discount", "tax", *_LINE_AMOUNTS)
_READER = CellReader(date_order="", decimal_mark="point")


def read_pushed_order(order: Mapping[str, Any]) -> tuple[OrderRecord, list[str]]:
    """With a warning for each field of the address or of the parcels that was left out."""
    if order["updated_at"] > timezone.now() + CLOCK_MARGIN:  # It would shut out every later update.
        raise InvalidOrder(_("updated_at is in the future. Check the shop's clock and time zone."))
    if order["updated_at"].year < FIRST_YEAR:
        raise InvalidOrder(_("updated_at is before the year %(year)s.") % {"year": FIRST_YEAR})
    try:
        record = _record(order)
    except BadRow as fault:
        raise InvalidOrder(str(fault)) from None
    shared = as_cells({column: order.get(column) for column in (*DELIVERY_COLUMNS, "delivered_at")})
    reader, numbered = DeliveryReader(), [{"tracking_number": number} for number in record.tracking_numbers]
    add_delivery(record, [shared | each for each in numbered] or [shared], reader)
    if order["address_2"] is not None:
        record.unsaid -= {"address_2"}
    return record, reader.warnings


def _record(order: Mapping[str, Any]) -> OrderRecord:
    shared = as_cells({column: order.get(column) for column in _ORDER_TEXTS})
    if "order_number" not in shared:
        raise BadRow(_("%(column)s is empty.") % {"column": "order_number"})
    currency = _READER.read("currency", order["currency"], "")
    for column, cell in shared.items():  # First, so that no line is blamed for them.
        _READER.read(column, cell, currency)
    for column in _ORDER_AMOUNTS:
        _cents(column, order[column], currency)
    lines, paid = order["lines"], []
    for index, line in enumerate(lines):
        for column in _LINE_AMOUNTS:
            _cents(f"lines[{index}].{column}", line[column], currency)
        paid.append(_cents(f"lines[{index}].paid", line["paid"], currency))
    if None in paid and set(paid) != {None}:
        raise BadRow(_("Give paid for every line, or for none."))

    # The order's amounts go on its first row only, where none can be taken for each line's.
    fields = [
        {column: line[column] for column in (*_LINE_TEXTS, "unit_price", *_LINE_AMOUNTS)} for line in lines
    ]
    fields[0] |= {column: order[column] for column in (*_ORDER_WORDS, *_ORDER_AMOUNTS)}
    given = {column for each in fields for column, value in each.items() if value is not None}
    given |= shared.keys() | {"delivered_at"} & order.keys()  # A null date says that it has not arrived.
    rows = [Row(index, shared | as_cells(each)) for index, each in enumerate(fields)]
    record = _drafted(rows, given, currency)
    if None not in paid:
        record = _as_paid(record, rows, given, order)

    numbers = order["tracking_numbers"]
    cells = as_cells({str(index): number for index, number in enumerate(numbers or ())})
    return replace(
        record,
        tracking_numbers=[_READER.read("tracking_number", cell, "") for cell in cells.values()],
        unsaid=record.unsaid if numbers is None else record.unsaid - {"tracking_numbers"},
        shop_id=order["id"],
        shop_updated_at=order["updated_at"],
    )


def _as_paid(
    listed: OrderRecord, rows: Sequence[Row], given: set[str], order: Mapping[str, Any]
) -> OrderRecord:
    """`paid` is what a line cost, whatever its price and the discount come to."""
    for row, line in zip(rows, order["lines"], strict=True):
        row.cells = {name: cell for name, cell in row.cells.items() if name not in _PRICES}
        row.cells["line_total"] = line["paid"]
    record = _drafted(rows, given | {"line_total"}, listed.currency)
    lines = [
        replace(line, unit_price_cents=priced.unit_price_cents)
        for line, priced in zip(record.lines, listed.lines, strict=True)
    ]
    discount = _cents("discount", order["discount"], listed.currency)
    if discount is None:
        discount = max(listed.items_cents - sum(line.paid_cents or 0 for line in lines), 0)
    return replace(record, lines=lines, discount_cents=discount)


def _drafted(rows: Sequence[Row], columns: Iterable[str], currency: str) -> OrderRecord:
    draft = draft_order(rows, RowReader(_READER, Sheet({column: column for column in columns})), currency)
    if draft.record is None:
        index = min(draft.faults)
        raise BadRow(f"lines[{index}]: {draft.faults[index]}")
    return draft.record


def _cents(field: str, amount: str | None, currency: str) -> int | None:
    if amount is None:
        return None
    try:
        return int(_READER.read("unit_price", amount, currency))
    except BadRow:
        message = _("%(field)s is not an amount in %(currency)s, or is too large.")
        raise BadRow(message % {"field": field, "currency": currency}) from None
