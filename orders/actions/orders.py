"""Creates and updates an order from what the shop says of it, whichever way that came in."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from orders.actions.changes import announce
from orders.actions.customers import ensure_customer
from orders.actors import Actor
from orders.models import Connection, Line, Order, Shipment
from orders.money import allocate, plain_amount


@dataclass(frozen=True)
class LineRecord:
    title: str
    quantity: int
    unit_price_cents: int
    sku: str = ""
    paid_cents: int | None = None  # For all units, if the shop says. Else the discount is shared out.


@dataclass(frozen=True)
class OrderRecord:
    """The whole of an order, as the shop has it now. Prices include tax."""

    number: str
    email: str
    ordered_on: date
    lines: Sequence[LineRecord]
    name: str = ""
    status: str = "delivered"
    currency: str = "EUR"
    delivered_on: date | None = None
    discount_cents: int = 0
    shipping_cents: int = 0
    tracking_numbers: Sequence[str] = ()
    shop_refunds_cents: int | None = None  # None if the shop says nothing of refunds.
    shop_id: str = ""
    shop_updated_at: datetime | None = None

    @property
    def items_cents(self) -> int:
        return sum(line.quantity * line.unit_price_cents for line in self.lines)

    @property
    def states_line_payments(self) -> bool:
        return all(line.paid_cents is not None for line in self.lines)

    @property
    def total_cents(self) -> int:
        if self.states_line_payments:
            return sum(line.paid_cents or 0 for line in self.lines) + self.shipping_cents
        return self.items_cents - self.discount_cents + self.shipping_cents


class InvalidOrder(Exception):
    """The record cannot be saved. The message is for whoever sent it."""


class OutdatedOrder(Exception):
    """What is stored is newer than the record, and stays."""


@transaction.atomic
def save_order(record: OrderRecord, *, source: str, actor: Actor) -> Order:
    """Make the stored order match the record. Its vouchers, and the lines they point to, stay."""
    _check_amounts(record)
    fields = _order_fields(record)  # Before the order's lock: this may write to the customer's row.
    order, is_new = Order.objects.select_for_update(no_key=True).get_or_create(
        source=source, number=record.number, defaults=fields
    )
    _check_age(order, record, is_new=is_new)
    _check_currency(order, record)
    has_changed = [
        _assign(order, **fields),
        _save_lines(order, record, [] if is_new else list(order.lines.all())),
        _save_shipments(order, record, [] if is_new else list(order.shipments.all())),
    ]
    amounts = {"total_cents": order.total_cents, "currency": order.currency}
    if order.shop_refunds_cents:
        amounts["shop_refunds_cents"] = order.shop_refunds_cents
    order.shop_id = record.shop_id or order.shop_id
    order.shop_updated_at = record.shop_updated_at or order.shop_updated_at
    order.checked_at = timezone.now()
    order.save(update_fields=None if any(has_changed) else ["shop_id", "shop_updated_at", "checked_at"])
    if is_new:
        announce("order.created", order, actor=actor, **amounts)
    elif any(has_changed):
        announce("order.updated", order, actor=actor, **amounts)
    return order


def check_order(record: OrderRecord, *, source: str) -> None:
    """Raise what `save_order` would, and write nothing."""
    _check_amounts(record)
    if order := Order.objects.filter(source=source, number=record.number).first():
        _check_currency(order, record)


def _check_amounts(record: OrderRecord) -> None:
    if not record.lines:
        raise InvalidOrder(_("An order needs at least one item."))
    if not record.states_line_payments and record.discount_cents > record.items_cents:
        raise InvalidOrder(
            _("discount “%(discount)s” is more than the items cost (%(items)s).")
            % {
                "discount": plain_amount(record.discount_cents, record.currency),
                "items": plain_amount(record.items_cents, record.currency),
            }
        )


def _check_age(order: Order, record: OrderRecord, *, is_new: bool) -> None:
    if is_new or order.shop_updated_at is None:
        return
    if record.shop_updated_at:
        is_older = record.shop_updated_at < order.shop_updated_at
    else:  # A file says nothing of its age, and cannot know better than a live link.
        is_older = Connection.objects.filter(source=order.source, is_active=True).exists()
    if is_older:
        raise OutdatedOrder


def _check_currency(order: Order, record: OrderRecord) -> None:
    # Vouchers are taken off what was paid, which means nothing across two currencies.
    if order.currency != record.currency and order.vouchers.live().exists():
        raise InvalidOrder(
            _("currency “%(new)s” cannot replace %(old)s, in which this order has a return voucher.")
            % {"new": record.currency, "old": order.currency}
        )


def _order_fields(record: OrderRecord) -> dict[str, Any]:
    fields = {
        "customer_id": ensure_customer(record.email, record.name).pk if record.email.strip() else None,
        "status": record.status,
        "ordered_on": record.ordered_on,
        "currency": record.currency,
        "discount_cents": record.discount_cents,
        "shipping_cents": record.shipping_cents,
        "total_cents": record.total_cents,
    }
    if record.shop_refunds_cents is not None:
        fields["shop_refunds_cents"] = min(record.shop_refunds_cents, record.total_cents)
    return fields


def _save_lines(order: Order, record: OrderRecord, stored: Sequence[Line]) -> bool:
    """Whether anything changed."""
    items = _number_items(record.lines, stored)
    paid = _paid_by_line(record, items)
    wanted = {number: {**vars(items[number]), "paid_cents": cents} for number, cents in paid.items()}
    removed = {"quantity": 0, "paid_cents": 0}
    changed = [line for line in stored if _assign(line, **wanted.pop(line.number, removed))]
    for line in changed:
        line.save()
    Line.objects.bulk_create(Line(order=order, number=number, **fields) for number, fields in wanted.items())
    return bool(changed or wanted)


def _paid_by_line(record: OrderRecord, items: dict[int, LineRecord]) -> dict[int, int]:
    if record.states_line_payments:
        return {number: item.paid_cents or 0 for number, item in sorted(items.items())}
    # Shared out by line number, so that the odd cents stay put when the shop reorders its rows.
    costs = {number: item.quantity * item.unit_price_cents for number, item in sorted(items.items())}
    paid = allocate(record.items_cents - record.discount_cents, list(costs.values()))
    return dict(zip(costs, paid, strict=True))


# What makes an item the same as a stored line. The fuller likenesses come first, to tell repeats apart.
_LIKENESSES: Sequence[Callable[[Line | LineRecord], Hashable]] = (
    lambda line: (line.sku.casefold(), line.title.casefold(), line.unit_price_cents, line.quantity),
    lambda line: (line.sku.casefold(), line.title.casefold(), line.unit_price_cents),
    lambda line: (line.sku.casefold(), line.title.casefold()),
    lambda line: line.sku.casefold() or None,
    lambda line: line.title.casefold(),
)


def _number_items(items: Sequence[LineRecord], stored: Sequence[Line]) -> dict[int, LineRecord]:
    """Items by line number. One that we know keeps its number, even if it was removed for a time."""
    numbered: dict[int, LineRecord] = {}
    present = [line for line in stored if line.quantity]
    removed = [line for line in stored if not line.quantity]
    for lines in filter(None, (present, removed)):
        for likeness in _LIKENESSES:
            free = [line for line in lines if line.number not in numbered]
            matched, items = _match(items, free, likeness)
            numbered |= matched
    next_number = max((line.number for line in stored), default=0) + 1
    return numbered | dict(enumerate(items, start=next_number))


def _match(
    items: Sequence[LineRecord], lines: Sequence[Line], likeness: Callable[[Line | LineRecord], Hashable]
) -> tuple[dict[int, LineRecord], list[LineRecord]]:
    """The items that are like a line, by its number, and the others."""
    alike = defaultdict[Hashable, deque[Line]](deque)
    for line in lines:
        if key := likeness(line):
            alike[key].append(line)
    matched, others = {}, []
    for item in items:
        candidates = alike[likeness(item)]
        if found := next((line for line in candidates if not _have_different_skus(line, item)), None):
            candidates.remove(found)
            matched[found.number] = item
        else:
            others.append(item)
    return matched, others


def _have_different_skus(line: Line, item: LineRecord) -> bool:
    """Two sizes of one shirt share a title, and are not the same product."""
    return bool(line.sku and item.sku) and line.sku.casefold() != item.sku.casefold()


def _save_shipments(order: Order, record: OrderRecord, stored: Sequence[Shipment]) -> bool:
    """Whether anything changed. A delivery without a tracking number is a shipment too."""
    numbers = record.tracking_numbers or ([""] if record.delivered_on else [])
    wanted = dict.fromkeys(numbers, record.delivered_on)
    if wanted == {shipment.tracking_number: shipment.delivered_on for shipment in stored}:
        return False
    if stored:
        order.shipments.all().delete()
    Shipment.objects.bulk_create(
        Shipment(order=order, tracking_number=number, delivered_on=day) for number, day in wanted.items()
    )
    return True


def _assign(row: models.Model, **fields: Any) -> bool:
    """Set the fields without saving, and say whether any differed."""
    different = {name: value for name, value in fields.items() if getattr(row, name) != value}
    for name, value in different.items():
        setattr(row, name, value)
    return bool(different)
