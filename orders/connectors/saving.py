"""Saves what a shop sent as the order that we may already have, from a file or under another number."""

from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from orders.actions.connections import forget_skip, record_skip, renumber_order
from orders.actions.customers import lock_customer
from orders.actions.orders import ErasedOrder, InvalidOrder, OrderRecord, save_order
from orders.actors import SYSTEM
from orders.connectors.interface import Reading, UnreadableOrder
from orders.mailboxes import mailbox, spellings
from orders.models import Connection, Order
from orders.numbers import bare_number


def save_reading(connection: Connection, reading: Reading) -> Order:
    """Raises as `save_order` does. An invalid order is also listed for staff, until it is mended."""
    try:
        if isinstance(reading, UnreadableOrder):
            raise InvalidOrder(reading.reason)
        order = save_record(connection, reading)
    except InvalidOrder as fault:
        erased = Order.objects.filter(
            source=connection.source, number=reading.number, erased_at__isnull=False
        )
        if erased.filter(shop_id__in=["", reading.shop_id]).exists():  # The reason may quote the order.
            raise ErasedOrder from None
        record_skip(connection, reading.shop_id, reading.number, str(fault))
        raise
    forget_skip(connection, reading.shop_id)
    return order


@transaction.atomic
def save_record(connection: Connection, record: OrderRecord) -> Order:
    orders = Order.objects.filter(source=connection.source).select_related("customer")
    if stored := orders.filter(number=record.number).first():
        # Two shops on one source, or one that reuses numbers, must not hand an order to someone else.
        has_other_id = stored.shop_id and record.shop_id and stored.shop_id != record.shop_id
        if has_other_id and stored.customer and mailbox(stored.customer.email) != mailbox(record.email):
            raise InvalidOrder(_("Another customer's order already has this number, under another id."))
    elif record.email:
        own = orders.filter(customer__email__in=spellings(record.email))
        numbers = {bare_number(number): number for number in own.values_list("number", flat=True)}
        if twin := numbers.get(bare_number(record.number)):
            record = replace(record, number=twin)
        elif record.shop_id and (renumbered := own.filter(shop_id=record.shop_id).first()):
            assert renumbered.customer_id
            lock_customer(renumbered.customer_id)
            renumber_order(renumbered, record.number, actor=SYSTEM)
    return save_order(record, source=connection.source, actor=SYSTEM, may_change_owner=True)
