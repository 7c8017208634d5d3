"""Tells whoever keeps an audit trail what changed, without this package knowing who that is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.dispatch import Signal

from orders.actors import Actor
from orders.models import Order

changed_together = Signal()  # With `changes`: all those of one write, for a listener that writes in bulk.
changed = Signal()  # With `change`: each of them, afterwards.


@dataclass(frozen=True)
class Change:
    event: str
    order: Order
    actor: Actor
    data: dict[str, Any]  # Ids and amounts only: this is kept for good, even after an erasure.


def announce(event: str, order: Order, *, actor: Actor, **data: Any) -> None:
    """Call inside the change's transaction, so that the change and its record commit together."""
    announce_together([Change(event, order, actor, data)])


def announce_together(changes: Sequence[Change]) -> None:
    if changes:
        changed_together.send(Change, changes=changes)
    for change in changes:
        changed.send(Change, change=change)
