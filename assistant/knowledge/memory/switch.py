"""A customer turns memory off and on."""

from datetime import datetime

from django.db import transaction

from assistant import audit
from assistant.models import Entry, Event, MemoryOptOut
from orders.actions.customers import lock_customer
from orders.actors import Actor
from orders.models import Customer


class MemoryIsOff(Exception):
    pass


def is_memory_off(customer: Customer) -> bool:
    return MemoryOptOut.objects.filter(customer=customer).exists()


def check_memory_on(customer: Customer) -> None:
    if is_memory_off(customer):
        raise MemoryIsOff


@transaction.atomic
def switch_memory(customer: Customer, *, is_on: bool, actor: Actor) -> None:
    """The notes stay as they are, unused while it is off."""
    lock_customer(customer.pk)
    if is_on != is_memory_off(customer):
        return
    if is_on:
        MemoryOptOut.objects.filter(customer=customer).delete()
    else:
        MemoryOptOut.objects.create(customer=customer)
    event = Event.MEMORY_TURNED_ON if is_on else Event.MEMORY_TURNED_OFF
    audit.record(audit.customer_chain(customer.pk), event, actor=actor, customer_id=customer.pk)


def past_pauses(customer: Customer) -> list[tuple[datetime, datetime]]:
    """From when to when memory was off."""
    switches = Entry.objects.filter(
        chain_id=audit.customer_chain(customer.pk),
        event__in=(Event.MEMORY_TURNED_OFF, Event.MEMORY_TURNED_ON),
    )
    times = list(switches.order_by("position").values_list("at", flat=True))
    return list(zip(times[::2], times[1::2], strict=False))
