"""Tells whoever keeps an audit trail what changed, without this package knowing who that is."""

from dataclasses import dataclass
from typing import Any

from django.dispatch import Signal

from orders.actors import Actor
from orders.models import Order

changed = Signal()


@dataclass(frozen=True)
class Change:
    event: str
    order: Order
    actor: Actor
    data: dict[str, Any]  # Ids and amounts only: this is kept for good, even after an erasure.


def announce(event: str, order: Order, *, actor: Actor, **data: Any) -> None:
    """Call inside the change's transaction, so that the change and its record commit together."""
    changed.send(Change, change=Change(event, order, actor, data))
