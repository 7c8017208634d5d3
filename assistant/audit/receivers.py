"""Records the changes made by code that knows nothing of the trail: orders, and Django's sign-in."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.utils import timezone

from assistant.audit.trail import SHOP_CHAIN, BareEntry, record, record_together
from assistant.models import Event
from orders.actions.changes import Change, catalogue_imported, changed_together
from orders.actors import Actor


@receiver(changed_together)
def record_order_changes(changes: Sequence[Change], **_: Any) -> None:
    now = timezone.now()
    record_together(
        [
            BareEntry(
                chain_id=f"order:{change.order.pk}",
                event=change.event,
                actor_kind=change.actor.kind,
                actor_id=change.actor.id,
                customer_id=change.order.customer_id,
                data={"order": change.order.pk, **change.data},
                at=now,
            )
            for change in changes
        ]
    )


@receiver(catalogue_imported)
def record_products(actor: Actor, source: str, counts: dict[str, int], **_: Any) -> None:
    record(SHOP_CHAIN, Event.PRODUCTS_IMPORTED, actor=actor, data=counts, content={"source": source})


@receiver(user_logged_in)
def record_sign_in(user: User, **_: Any) -> None:
    record(SHOP_CHAIN, Event.STAFF_SIGNED_IN, actor=Actor("staff", user.pk))
