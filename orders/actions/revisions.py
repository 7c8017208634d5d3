"""Works out what an order becomes, from a record and from what is stored. It writes nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from orders.actions.deliveries import Parcels, revised_address, revised_parcels
from orders.actions.numbering import StoredLine, number_items
from orders.actions.records import LineRecord, OrderRecord
from orders.actions.swapped_records import SwappedOrder
from orders.actions.worth import (
    Spending,
    Worth,
    add_credit,
    check_total,
    count_credit,
    discounts_by_line,
    worth_of,
)
from orders.models import Order
from orders.money import allocate, share_of_units
from orders.rules.flaws import Flaw
from orders.rules.refunds import DELIVERY, UNNAMED, cents_by_target, updated_parts

_NO_LINE = StoredLine()
_HAS_LEFT = {Order.Status.SHIPPED, Order.Status.DELIVERED}
_KEPT_IF_UNSAID = ("shop_total_cents", "unpaid_cents", "gift_card_cents", "shop_updated_at")


@dataclass(slots=True)
class Stored:
    order: Order
    lines: Sequence[StoredLine]
    parcels: Parcels


@dataclass(slots=True)
class Revision:
    fields: dict[str, Any]  # The order's fields. Those that are left out stay as they are.
    lines: list[StoredLine]
    parcels: Parcels
    spent: Mapping[str, Spending]  # What each of our store-credit codes paid.


def revise(record: OrderRecord, stored: Stored | None, credits: Mapping[str, int]) -> Revision:
    """`credits` gives the value of those of the record's codes that we issued."""
    if (
        stored
        and "unpaid_cents" in record.unsaid
        and 0 < stored.order.unpaid_cents < stored.order.total_cents
    ):
        record = replace(record, unpaid_cents=None)
    before = {line.number: line for line in stored.lines} if stored else {}
    if stored and stored.order.swaps:
        price = partial(_worth, record, stored=replace(stored, lines=()), credits=credits)
        record, items, worth = SwappedOrder(stored.order, stored.lines).read(record, price)
    else:
        items = number_items(record.lines, stored.lines if stored else ())
        worth = _worth(record, items, stored, credits)
    fields: dict[str, Any] = {
        "status": _status(record, stored),
        "ordered_on": record.ordered_on,
        "currency": stored.order.currency if stored and "currency" in record.unsaid else record.currency,
        "discount_cents": worth.discount_cents,
        "shipping_cents": worth.shipping_cents,
        "credit_cents": worth.credit_cents,
        "total_cents": worth.total_cents,
        "flaws": _flaws(record, stored, worth) or None,
    }
    fields |= {name: value for name in _KEPT_IF_UNSAID if (value := getattr(record, name)) is not None}
    if record.shop_id:
        fields["shop_id"] = record.shop_id
    status, earlier_status = fields["status"], stored.order.status if stored else None
    if status != earlier_status or record.is_in_transit is not None:
        fields["is_in_transit"] = bool(record.is_in_transit) and status == Order.Status.SHIPPED

    is_newly_sent = status in _HAS_LEFT and earlier_status not in _HAS_LEFT
    lines = [
        _line(record, item, before.pop(number, _NO_LINE), number, cents, is_newly_sent=is_newly_sent)
        for (number, item), cents in zip(items.items(), worth.lines, strict=True)
    ]
    # Cancelling does not undo a shipment.
    if status == Order.Status.CANCELLED and earlier_status in _HAS_LEFT:
        lines = [
            line._replace(shipped_quantity=line.quantity) if line.shipped_quantity is None else line
            for line in lines
        ]
    given_back = stored.order.given_back_cents if stored else 0
    fields |= _refunds(record, items, lines, stored, worth.total_cents + given_back)
    if before:
        lines += (line._replace(quantity=0, paid_cents=0) for line in before.values())
        lines.sort(key=lambda line: line.number)
    fields["has_more_to_ship"] = status == Order.Status.SHIPPED and any(map(_has_more_to_ship, lines))
    if record.address:
        fields["address"] = revised_address(
            record.address, stored.order.delivery_address if stored else None, record.unsaid
        )
    parcels = revised_parcels(record, stored.parcels if stored else {}, status)
    return Revision(fields, lines, parcels, worth.spent)


def _has_more_to_ship(line: StoredLine) -> bool:
    return (
        line.shipped_quantity is not None and line.shipped_quantity + line.refunded_quantity < line.quantity
    )


def _status(record: OrderRecord, stored: Stored | None) -> str:
    if stored is None:
        return record.status
    if stored.order.cancellation and record.status == Order.Status.PENDING:  # The record is from before.
        return stored.order.status
    if "status" in record.unsaid:
        has_arrived = record.delivered_on and stored.order.status != Order.Status.CANCELLED
        if has_arrived:
            return Order.Status.DELIVERED
        has_left = stored.order.status == Order.Status.PENDING and any(
            each.shipped_on for each in record.parcels
        )
        return Order.Status.SHIPPED if has_left else stored.order.status
    # A source with no delivery dates goes on calling a delivered order shipped.
    is_behind = record.status == Order.Status.SHIPPED and "delivered_on" in record.unsaid
    days = [parcel.delivered_on for parcel in stored.parcels.values()]
    has_all_arrived = days and all(days) and not stored.order.has_more_to_ship
    return Order.Status.DELIVERED if is_behind and has_all_arrived else record.status


def _worth(
    record: OrderRecord, items: Mapping[int, LineRecord], stored: Stored | None, credits: Mapping[str, int]
) -> Worth:
    listed, shop_total = list(items.values()), record.shop_total_cents
    discount, shipping = record.discount_cents, record.shipping_cents
    if stored:
        order = stored.order
        shop_total = order.shop_total_cents if shop_total is None else shop_total
        discount = (
            order.discount_cents + order.credit_cents if "discount_cents" in record.unsaid else discount
        )
        shipping = order.shipping_cents if "shipping_cents" in record.unsaid else shipping
    if stored and not credits and _adds_nothing_to_prices(record, items, stored, discount, shipping):
        paid = [line.paid_cents for line in stored.lines if line.quantity]
        worth = Worth(paid, shipping, stored.order.discount_cents, stored.order.credit_cents)
        if gap := (stored.order.flaws or {}).get(Flaw.TOTAL_DIFFERS):  # The lines may have been cut to fit.
            worth.flaws[Flaw.TOTAL_DIFFERS] = gap
    else:
        worth = worth_of(record, listed, discount, shipping)
        if record.codes and credits:
            count_credit(worth, listed, record.codes, credits)
        elif record.codes is None and stored and (credit := stored.order.credit_cents):
            add_credit(worth, min(credit, worth.discount_cents), discounts_by_line(worth, listed))
            if worth.credit_cents < credit:
                worth.flaws[Flaw.CREDIT_UNSURE] = []
    if shop_total is not None:
        check_total(worth, shop_total)
    return worth


def _adds_nothing_to_prices(
    record: OrderRecord,
    items: Mapping[int, LineRecord],
    stored: Stored,
    discount_cents: int,
    shipping_cents: int,
) -> bool:
    """Whether the stored worth of each line stays. It may have come from a source that knew it exactly."""
    order, lines = stored.order, [line for line in stored.lines if line.quantity]
    may_settle_a_doubt = _tells_of_discounts(record) or shipping_cents != order.shipping_cents
    if order.flaws and may_settle_a_doubt:
        return False
    if [(line.number, line.quantity) for line in lines] != [(n, item.quantity) for n, item in items.items()]:
        return False
    if order.credit_cents and record.codes is None:  # The record may give only what was paid in money.
        in_money = order.total_cents - order.credit_cents - order.shipping_cents
        if record.total_cents - record.shipping_cents == in_money:
            return True
    if record.states_line_payments or discount_cents != order.discount_cents + order.credit_cents:
        return False
    return [line.unit_price_cents for line in lines] == [item.unit_price_cents for item in items.values()]


def _tells_of_discounts(record: OrderRecord) -> bool:
    return "discount_cents" not in record.unsaid or record.shop_total_cents is not None


def _flaws(record: OrderRecord, stored: Stored | None, worth: Worth) -> dict[str, list[int | str]]:
    """A stored flaw is dropped only by a record that gives the figure which was in doubt."""
    found = {str(flaw): list(figures) for flaw, figures in (*record.flaws.items(), *worth.flaws.items())}
    if not (stored and (found or stored.order.flaws)):
        return found
    has_no_prices = not (_tells_of_discounts(record) or record.states_line_payments)
    if has_no_prices and (stored.order.discount_cents or stored.order.credit_cents):
        found.pop(Flaw.DISCOUNT_UNSURE, None)  # What its code took off is already known.
    is_silent: dict[str, bool] = {
        Flaw.TOTAL_DIFFERS: False,  # The shop's total is stored, and has just been checked again.
        Flaw.SWAP_UNSURE: True,  # The lines' worth may be lost, and no record gives it back.
        Flaw.DIFFERENCE_UNSEEN: False,  # It has just been set against the record's total.
        Flaw.REFUND_UNSURE: record.shop_refunds_cents is None,
        Flaw.REFUND_PENDING: record.shop_refunds_cents is None,
        Flaw.PAYMENT_UNSURE: record.unpaid_cents is None,
        Flaw.GIFT_CARD_UNSURE: record.gift_card_cents is None,
        Flaw.UNKNOWN_STATUS: "status" in record.unsaid,
        Flaw.PARTLY_SHIPPED: "status" in record.unsaid,
    }
    earlier = stored.order.flaws or {}
    return {flaw: each for flaw, each in earlier.items() if is_silent.get(flaw, has_no_prices)} | found


def _line(
    record: OrderRecord, item: LineRecord, was: StoredLine, number: int, cents: int, *, is_newly_sent: bool
) -> StoredLine:
    """A count that the record lacks is kept, unless the order's new payment or status outdates it."""
    paid, shipped, refunded = item.paid_quantity, item.shipped_quantity, item.refunded_quantity
    if refunded is None or (refunded < was.refunded_quantity and not record.shop_updated_at):
        refunded = was.refunded_quantity
    if _is_another_variant(item, was):
        was = was._replace(sku="", options="", variant_shop_id="")
    return StoredLine(
        id=was.id,
        number=number,
        shop_id=item.shop_id or was.shop_id,
        sku=item.sku or was.sku,
        title=item.title,
        options=item.options or was.options,
        quantity=item.quantity,
        unit_price_cents=item.unit_price_cents,
        paid_cents=cents,
        is_worth_known=item.is_worth_known and was.is_worth_known,
        paid_quantity=was.paid_quantity if paid is None and record.unpaid_cents is None else paid,
        shipped_quantity=was.shipped_quantity if shipped is None and not is_newly_sent else shipped,
        refunded_quantity=min(refunded, item.quantity),
        returning_quantity=was.returning_quantity
        if item.returning_quantity is None
        else item.returning_quantity,
        variant_shop_id=item.variant_shop_id or was.variant_shop_id,
    )


def _is_another_variant(item: LineRecord, was: StoredLine) -> bool:
    """The shop has swapped it, so nothing that named the old one may stay."""
    if item.variant_shop_id and was.variant_shop_id:
        return item.variant_shop_id != was.variant_shop_id
    return bool(item.sku and was.sku) and item.sku.casefold() != was.sku.casefold()


def _refunds(
    record: OrderRecord,
    items: Mapping[int, LineRecord],
    lines: Sequence[StoredLine],
    stored: Stored | None,
    most_cents: int,
) -> dict[str, Any]:
    said = {} if record.refunded_shipping_cents is None else {DELIVERY: record.refunded_shipping_cents}
    for item, line in zip(items.values(), lines, strict=True):
        if item.refunded_cents is not None:
            said[line.number] = item.refunded_cents
        elif item.refunded_quantity is not None:
            said[line.number] = share_of_units(line.paid_cents, line.quantity, line.refunded_quantity)
    fields: dict[str, Any] = {"knows_refunds": True} if said or record.shop_refunds_cents is not None else {}
    parts = stored.order.refund_parts if stored else []
    if not (parts or record.shop_refunds_cents or any(said.values())):
        return fields

    known = cents_by_target(parts)
    named = {target: said.get(target, known[target]) for target in (DELIVERY, *items)}
    total = record.shop_refunds_cents
    if total is None:
        newly_named = sum(max(cents - known[target], 0) for target, cents in named.items())
        # Newly named cents may be refunds that had named no item. If they exceed those, they are a new
        # refund.
        total = known.total() + (newly_named if newly_named > known[UNNAMED] else 0)
    if not record.shop_updated_at:  # A refund is not undone, so a file with less is an older file.
        named = {target: max(cents, known[target]) for target, cents in named.items()}
        total = max(total, known.total())
    total = min(total, most_cents)
    if sum(named.values()) > total:
        named = dict(zip(named, allocate(total, list(named.values())), strict=True))
    parts = updated_parts(parts, named, total)
    is_any_named = any(target != UNNAMED for target, _cents in parts)
    return fields | {"shop_refunds_cents": total, "named_refunds": parts if is_any_named else None}
