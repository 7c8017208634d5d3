"""Creates and updates orders from what the shop says of them, whichever way that came in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.db import transaction
from django.utils import timezone

from orders.actions import bulk
from orders.actions.changes import Change, announce_together
from orders.actions.credits import OurCodes
from orders.actions.customers import ensure_and_lock_customers, stored_email
from orders.actions.parts import PartsToWrite, with_parts
from orders.actions.records import LineRecord, OrderRecord
from orders.actions.refusals import (
    ErasedOrder,
    InvalidOrder,
    OtherOwner,
    OutdatedOrder,
    Refusal,
    conflicts_with,
    refusals_of,
)
from orders.actions.revisions import Revision, Stored, revise
from orders.actors import Actor
from orders.models import Customer, Order

__all__ = [
    "Effect",
    "ErasedOrder",
    "InvalidOrder",
    "LineRecord",
    "OrderRecord",
    "OtherOwner",
    "OutdatedOrder",
    "Refusal",
    "Saved",
    "check_orders",
    "save_order",
    "save_orders",
]

# Fields that can change without the order counting as changed.
_FRESHNESS = ("shop_id", "shop_updated_at", "checked_at", "knows_refunds")
_ORDER_FIELDS = [
    field.attname
    for field in Order._meta.concrete_fields
    if field.name not in ("id", "source", "number", "erased_at")
]
_NEW_CUSTOMER = 0  # In a dry run, in place of the id that they would get.


class Effect(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    UNCHANGED = "unchanged"


@dataclass(slots=True)
class Saved:
    order: Order
    effect: Effect


def save_order(record: OrderRecord, *, source: str, actor: Actor, may_change_owner: bool = False) -> Order:
    """Make the stored order match the record. Its vouchers, and the lines they point to, stay."""
    (outcome,) = save_orders([record], source=source, actor=actor, may_change_owner=may_change_owner)
    if isinstance(outcome, Saved):
        return outcome.order
    raise outcome


def save_orders(
    records: Sequence[OrderRecord], *, source: str, actor: Actor, may_change_owner: bool = False
) -> list[Saved | Refusal]:
    """As `save_order` for each, in one transaction unless a number repeats. A refusal stops no other.

    The transaction locks their customers, so give a few hundred records at most.
    """
    outcomes: list[Saved | Refusal] = []
    for by_number in _without_repeats(records):
        found: dict[str, Saved | Refusal] = {}
        while left := {number: record for number, record in by_number.items() if number not in found}:
            with transaction.atomic():
                found |= _save_all_or_refuse_some(left, source, actor, may_change_owner=may_change_owner)
        outcomes += (found[number] for number in by_number)
    return outcomes


def check_orders(
    records: Sequence[OrderRecord], *, source: str, may_change_owner: bool = False
) -> list[Saved | Refusal]:
    """What `save_orders` would give. It writes nothing, so the orders are only in memory."""
    by_number = {record.number: record for record in records}
    emails = {number: stored_email(record.email) for number, record in by_number.items() if record.email}
    ids = dict(Customer.objects.filter(bulk.among("email", emails.values())).values_list("email", "pk"))
    owners = {number: ids.get(email, _NEW_CUSTOMER) for number, email in emails.items()}
    orders = Order.objects.filter(bulk.among("number", by_number), source=source)
    known = {order.number: order for order in orders}
    found: dict[str, Saved | Refusal] = {
        **conflicts_with(known, by_number, owners, may_change_owner=may_change_owner),
        **refusals_of(records),
    }
    revisions, stored = _Revisions(by_number, owners), with_parts(known)
    for number in by_number.keys() - found:
        revision = revisions.make(number, stored.get(number))
        if number in stored:
            found[number] = Saved(known[number], _apply(revision, stored[number])[0])
        else:
            found[number] = Saved(Order(source=source, number=number, **revision.fields), Effect.NEW)
    return [found[record.number] for record in records]


def _without_repeats(records: Iterable[OrderRecord]) -> Iterator[dict[str, OrderRecord]]:
    run: dict[str, OrderRecord] = {}
    for record in records:
        if record.number in run:
            yield run
            run = {}
        run[record.number] = record
    yield run


class _Revisions(dict[str, Revision]):
    """What each order of one batch becomes, by order number."""

    def __init__(self, records: Mapping[str, OrderRecord], owner_ids: Mapping[str, int]) -> None:
        self._records, self._owner_ids, self.codes = records, owner_ids, OurCodes(records.values())

    def make(self, number: str, stored: Stored | None) -> Revision:
        record = self._records[number]
        credits = self.codes.values_in(record, stored.order.pk if stored else None) if record.codes else {}
        self[number] = revision = revise(record, stored, credits)
        if number in self._owner_ids:  # A record with no address leaves the order with its owner.
            revision.fields["customer_id"] = self._owner_ids[number]
        return revision


def _save_all_or_refuse_some(
    records: Mapping[str, OrderRecord], source: str, actor: Actor, *, may_change_owner: bool
) -> Mapping[str, Saved | Refusal]:
    """A refusal rolls the transaction back, so that a refused order leaves no customer or name behind."""
    ids = ensure_and_lock_customers((record.email, record.name) for record in records.values())
    if refusals := refusals_of(records.values()):  # Under those locks, so that no erasure slips past.
        transaction.set_rollback(True)
        return refusals
    owners = {number: pk for number, each in records.items() if (pk := ids.get(stored_email(each.email)))}
    revisions, now = _Revisions(records, owners), timezone.now()

    def new_row(number: str) -> dict[str, Any]:
        fields = revisions.make(number, None).fields
        fields.update(source=source, number=number, checked_at=now, updated_at=now)
        return fields

    of_source = Order.objects.filter(source=source)
    new_ids = bulk.create_missing(of_source, "number", records, new_row)
    known = {order.number: order for order in bulk.lock(of_source, "number", records.keys() - new_ids)}
    if refusals := conflicts_with(known, records, owners, may_change_owner=may_change_owner):
        transaction.set_rollback(True)
        return refusals

    new = bulk.as_stored(Order, ({"id": pk, **revisions[number].fields} for number, pk in new_ids.items()))
    parts, saved = PartsToWrite(), {order.number: Saved(order, Effect.NEW) for order in new}
    for order in new:
        parts.add(order.pk, revisions[order.number], None)
    changed, redated, unchanged_ids = [], [], []
    for number, stored in with_parts(known).items():
        order, revision = stored.order, revisions.make(number, stored)
        effect, is_redated = _apply(revision, stored)
        saved[number], order.checked_at = Saved(order, effect), now
        if effect == Effect.CHANGED:
            order.updated_at = now
            parts.add(order.pk, revision, stored)
            changed.append(order)
        elif is_redated:
            redated.append(order)
        else:
            unchanged_ids.append(order.pk)
    _update(changed, _ORDER_FIELDS)
    _update(redated, _FRESHNESS)
    Order.objects.filter(bulk.among("id", unchanged_ids)).update(checked_at=now)
    parts.save()
    announce_together(
        [Change("order.created", order, actor, _amounts(order)) for order in new]
        + [Change("order.updated", order, actor, _amounts(order)) for order in changed]
    )
    for number, revision in revisions.items():
        if revision.spent:
            revisions.codes.follow(saved[number].order, revision.spent, actor=actor)
    return saved


def _apply(revision: Revision, stored: Stored) -> tuple[Effect, bool]:
    """Set the order's fields without saving. Also tells whether any of them differed."""
    order = stored.order
    different = {name for name, value in revision.fields.items() if getattr(order, name) != value}
    for name in different:
        setattr(order, name, revision.fields[name])
    has_other_parts = revision.lines != stored.lines or revision.parcels != stored.parcels
    effect = Effect.CHANGED if has_other_parts or different.difference(_FRESHNESS) else Effect.UNCHANGED
    return effect, bool(different)


def _update(orders: Sequence[Order], names: Sequence[str]) -> None:
    bulk.update(Order, [{name: getattr(order, name) for name in ("id", *names)} for order in orders])


def _amounts(order: Order) -> dict[str, Any]:
    refunds = {"shop_refunds_cents": order.shop_refunds_cents} if order.shop_refunds_cents else {}
    return {"total_cents": order.total_cents, "currency": order.currency, **refunds}
