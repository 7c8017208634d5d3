"""Records the changes made by code that knows nothing of the trail: orders, and Django's sign-in."""

from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver

from assistant.audit.trail import SHOP_CHAIN, record
from assistant.models import Event
from orders.actions.changes import Change, changed
from orders.actors import Actor


@receiver(changed)
def record_order_change(change: Change, **_: Any) -> None:
    record(
        f"order:{change.order.pk}",
        change.event,
        actor=change.actor,
        customer_id=change.order.customer_id,
        data={"order": change.order.pk, **change.data},
    )


@receiver(user_logged_in)
def record_sign_in(user: User, **_: Any) -> None:
    record(SHOP_CHAIN, Event.STAFF_SIGNED_IN, actor=Actor("staff", user.pk))
