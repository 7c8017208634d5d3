"""Who has read what. Each reader has a chain, so that reading locks and lengthens no conversation."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from assistant.audit.trail import as_text, lock_chain, record, staff_chain
from assistant.models import Entry, Event
from orders.actors import Actor

SAME_READING = timedelta(minutes=15)
_RECALLED = 50


def record_reading(
    event: Event,
    *,
    actor: Actor,
    customer_id: int | None = None,
    content: dict[str, Any] | None = None,
    **ids: Any,
) -> None:
    """A page that is reloaded, or that refreshes itself, counts once in a quarter of an hour."""
    chain, reading = staff_chain(actor), [event, customer_id, ids, as_text(content) if content else None]
    if _is_recent(chain, reading):
        return
    with transaction.atomic():
        lock_chain(chain)
        if not _is_recent(chain, reading):  # A page asks for all its thumbnails at once.
            record(chain, event, actor=actor, customer_id=customer_id, data=ids, content=content)


def _is_recent(chain: str, reading: list[Any]) -> bool:
    latest = Entry.objects.filter(chain_id=chain).order_by("-position").values("pk")[:_RECALLED]
    recent = Entry.objects.filter(pk__in=latest, at__gt=timezone.now() - SAME_READING)
    return tuple(reading) in list(recent.values_list("event", "customer_id", "data", "payload__text"))
