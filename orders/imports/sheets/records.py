"""Builds one order from its rows, and finds what is wrong with them."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from django.utils.translation import gettext as _

from orders.actions.orders import LineRecord, OrderRecord
from orders.imports import limits
from orders.imports.deliveries import DeliveryReader
from orders.imports.drafts import Draft, assumptions, currency_of
from orders.imports.errors import BadRow, BadValue, empty_cell, excerpt
from orders.imports.sheets.discounts import has_discount
from orders.imports.sheets.interpretations import has_only_line_totals
from orders.imports.sheets.parcels import add_delivery
from orders.imports.sheets.payments import Payments, amount_of, payments_of
from orders.imports.sheets.pricing import Prices, Pricing
from orders.imports.sheets.sheet import VAGUE_TOTALS, Sheet, Values
from orders.imports.sheets.summary_rows import fold_summary, summary_row
from orders.imports.sheets.values import OPTIONS_CHARACTERS, RowReader, StatusWord, stated
from orders.imports.table import Row
from orders.imports.text_cells import keyword, names_a_gift_card
from orders.mailboxes import mailbox
from orders.models import Customer, Order
from orders.rules.flaws import Flaw

_ONE_PER_ORDER = ("email", "name", "ordered_at", "status", "currency")
_NO_PAYMENTS = Payments()
_NAME_CHARACTERS = limits.max_length(Customer, "name")


def draft_order(rows: Sequence[Row], reader: RowReader, default_currency: str) -> Draft:
    draft, sheet = Draft.of(rows), reader.sheet
    currency = currency_of(rows, default_currency)
    order, lines, summary = read_rows(rows, reader, currency, draft.faults)
    if not draft.faults and "ordered_at" not in order:
        draft.faults[rows[0].number] = str(empty_cell("ordered_at"))
    if draft.faults:
        return draft

    prices = _plain_prices(lines, sheet) if sheet.is_plain else None
    prices = prices or Pricing(lines, currency, sheet, amount_of(lines, "gift_card")).prices()
    if summary and summary.get("unit_price") not in (None, sum(prices.listed), _as_listed(lines)):
        prices.flaws.setdefault(Flaw.FIGURES_DIFFER, [summary["unit_price"], sum(prices.listed)])
    every_row = [summary, *lines] if summary else lines
    draft.record = _record(order, lines, every_row, prices, currency, sheet)
    delivery = DeliveryReader(reader.cells.date_order)
    if sheet.tells_of_delivery or draft.record.is_in_transit or len(draft.record.tracking_numbers) > 1:
        add_delivery(draft.record, [row.cells for row in rows], delivery)
    given = {*order, "status"} if any(parcel.shipped_on for parcel in draft.record.parcels) else order
    draft.warnings = [
        *assumptions(given, default_currency),
        *_oddities(rows, every_row, draft.record),
        *delivery.warnings,
    ]
    if not sheet.is_plain:
        draft.warnings += _assumptions_made(lines, prices)
    return draft


def read_rows(
    rows: Sequence[Row], reader: RowReader, currency: str, faults: dict[int, str]
) -> tuple[Values, list[Values], Values]:
    """What belongs to the order, its lines, and the row that sums them up if there is one."""
    order: Values = {}
    lines: list[Values] = []
    summary: Values = {}
    summing_up = summary_row(rows)
    for row in rows:
        try:
            if len(lines) >= limits.LINES_PER_ORDER and row is not summing_up:
                problem = BadValue(_("has more than %(limit)s lines") % {"limit": limits.LINES_PER_ORDER})
                raise problem.in_cell("order_number", rows[0].cells.get("order_number", ""))
            values = reader.read(row, currency, is_item=row is not summing_up)
            if order:
                _check_agreement(row, values, order, rows, faults)
        except BadRow as fault:
            faults[row.number] = str(fault)
            continue
        order = values | order
        if row is summing_up:
            summary = values
        else:
            lines.append(values)
    if summing_up and not faults and not fold_summary(summary, lines):
        faults[summing_up.number] = str(empty_cell("title"))
    return order, lines, summary


def _check_agreement(
    row: Row, values: Values, order: Values, rows: Sequence[Row], faults: dict[int, str]
) -> None:
    for column in _ONE_PER_ORDER:
        value = values.get(column)
        if value and value != (known := order.get(column, value)) and not _are_alike(column, value, known):
            first = next(other for other in rows if column in other.cells and other.number not in faults)
            raise BadValue(
                _("differs from “%(other)s” on row %(row)s, in the same order")
                % {"other": excerpt(first.cells[column]), "row": first.number}
            ).in_cell(column, row.cells[column])


def _are_alike(column: str, one: object, other: object) -> bool:
    if isinstance(one, StatusWord) and isinstance(other, StatusWord):
        return one.status == other.status or bool(one.unknown or other.unknown)
    if column == "email":
        return mailbox(str(one)) == mailbox(str(other))
    return str(one).casefold() == str(other).casefold()


def _plain_prices(lines: list[Values], sheet: Sheet) -> Prices | None:
    """Most orders have whole units, one discount and one delivery cost at most, and so read one way only."""
    discount, shipping, listed = lines[0].get("discount", 0), lines[0].get("shipping") or 0, []
    for line in lines:
        off, cents = line.get("discount", 0), line["quantity"] * line["unit_price"]
        if Decimal in (type(off), type(cents)) or off not in (0, discount):
            return None
        if line.get("shipping") not in (None, 0, shipping):
            return None
        if discount and (sheet.has_line_discounts or names_a_gift_card(line["title"])):
            return None
        listed.append(cents)
    return Prices(listed, None, discount, shipping)


def _as_listed(lines: list[Values]) -> int:
    return int(sum(line["quantity"] * line.get("unit_price", 0) for line in lines))


def _record(
    order: Values, lines: list[Values], every_row: list[Values], prices: Prices, currency: str, sheet: Sheet
) -> OrderRecord:
    payments = _NO_PAYMENTS if sheet.is_plain else payments_of(lines, prices, sheet)
    flaws, unsaid = prices.flaws | payments.flaws, sheet.unsaid
    if "unread" in order:
        flaws.setdefault(Flaw.COLUMN_UNSURE, [excerpt(sheet.headers[order["unread"]])])
    if prices.shop_total_cents is not None and not sheet.has_discounts and not prices.adds_up:
        unsaid |= {"discount_cents"}  # The one that is stored may be what is missing.
    delivered_on = max(stated(every_row, "delivered_at"), default=None)
    status, is_in_transit = Order.Status.DELIVERED if delivered_on else Order.Status.SHIPPED, False
    for word in stated(every_row, "status"):
        status, is_in_transit = word.status, is_in_transit or word.is_in_transit
        if word.is_partly_shipped and "shipped_quantity" not in sheet.headers:
            flaws[Flaw.PARTLY_SHIPPED] = []
        if word.unknown:
            flaws[Flaw.UNKNOWN_STATUS] = [word.unknown]
            break
    follows_parcels = is_in_transit or "delivered_at" in sheet.headers
    blank = [column for column in ("status", "currency") if column not in order]
    paid: Sequence[int | None] = prices.paid or [None] * len(lines)
    return OrderRecord(
        number=order["order_number"],
        email=order.get("email", ""),
        name=order.get("name", "") if sheet.is_plain else _full_name(order, sheet),
        ordered_on=order["ordered_at"],
        delivered_on=delivered_on,
        status=status,
        currency=currency,
        lines=[_line(*each, sheet) for each in zip(lines, prices.listed, paid, strict=True)],
        discount_cents=prices.discount_cents,
        shipping_cents=prices.shipping_cents,
        tracking_numbers=stated(every_row, "tracking_number"),
        unsaid=unsaid.union(blank) if blank else unsaid,
        is_in_transit=(is_in_transit or not delivered_on) if follows_parcels else None,
        shop_total_cents=prices.shop_total_cents,
        unpaid_cents=payments.unpaid_cents,
        gift_card_cents=payments.gift_card_cents,
        codes=payments.codes,
        shop_refunds_cents=payments.refunded_cents,
        flaws=flaws,
    )


def _full_name(order: Values, sheet: Sheet) -> str:
    first, last, name = (order.get(column, "") for column in ("first_name", "last_name", "name"))
    # Beside "Prénom", "Nom" is the last name.
    is_last = not last and keyword(sheet.headers.get("name", "")).startswith(("nom", "name"))
    if name and not (is_last and first and f" {first.casefold()} " not in f" {name.casefold()} "):
        return str(name)
    return f"{first} {last or name}".strip()[:_NAME_CHARACTERS]


def _line(line: Values, listed_cents: int, paid_cents: int | None, sheet: Sheet) -> LineRecord:
    measure, options = line["quantity"], line.get("options", "")
    refunded = line.get("refunded_quantity", 0 if "refunded_quantity" in sheet.headers else None)
    shipped = line.get("shipped_quantity")
    if isinstance(measure, Decimal):  # A cut length or a weight comes back whole or not at all.
        quantity, note = 1, f"× {measure}"
        options = f"{options[: OPTIONS_CHARACTERS - len(note) - 2]}; {note}" if options else note
        refunded, shipped = refunded and 1, shipped and int(shipped >= measure)
    else:
        quantity = measure
        refunded, shipped = refunded and max(int(refunded), 1), shipped and min(int(shipped), quantity)
    return LineRecord(
        line["title"],
        quantity,
        (listed_cents + quantity // 2) // quantity,
        line.get("sku", ""),
        paid_cents,
        shop_id=line.get("line_id", ""),
        options=options,
        is_worth_known=not names_a_gift_card(line["title"]),
        shipped_quantity=shipped,
        refunded_quantity=refunded,
    )


def _oddities(rows: Sequence[Row], every_row: list[Values], record: OrderRecord) -> Iterator[str]:
    if record.delivered_on and record.delivered_on < record.ordered_on:
        yield _("Delivered before it was ordered, so its returns will go to staff.")
    if any(row.is_short for row in rows):
        yield _("A row ends before the last column. Check that the file was not cut short.")
    if len(rows) == 1:
        return
    if len(stated(every_row, "delivered_at")) > max(len(record.parcels), 1):
        yield _("Several delivery dates: the last one counts.")
    if len(rows) > len({tuple(row.cells.items()) for row in rows}):
        yield _("Identical rows: each was taken as a line of its own.")


def _assumptions_made(lines: list[Values], prices: Prices) -> Iterator[str]:
    if prices.shop_total_cents is None and has_only_line_totals(lines) and has_discount(lines):
        yield _("The lines' totals were taken to be after the discount.")
    if any(line.get(column, 0) is None for line in lines for column in VAGUE_TOTALS):
        yield _("A total is not an amount, so it was not checked.")
