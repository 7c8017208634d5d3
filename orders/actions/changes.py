"""Tells whoever keeps an audit trail what changed, without this package knowing who that is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.dispatch import Signal

from orders.actors import Actor
from orders.models import Order

changed_together = Signal()  # With `changes`: all those of one write, for a listener that writes in bulk.
changed = Signal()  # With `change`: one that was announced by itself, such as a voucher's.
catalogue_imported = Signal()  # With `actor`, `source` and `counts`, for each batch of a file's products.


@dataclass(slots=True)
class Change:
    event: str
    order: Order
    actor: Actor
    data: dict[str, Any]  # Ids and amounts only: this is kept for good, even after an erasure.


def announce(event: str, order: Order, *, actor: Actor, **data: Any) -> None:
    """Call inside the change's transaction, so that the change and its record commit together."""
    change = Change(event, order, actor, data)
    announce_together([change])
    changed.send(Change, change=change)


def announce_together(changes: Sequence[Change]) -> None:
    if changes:
        changed_together.send(Change, changes=changes)
