"""Tells whether a conversation goes to staff over a parcel, and what is wrong with that parcel."""

from typing import NamedTuple

from assistant.models import Conversation, Event, Rules
from orders.models import Order
from orders.rules.outlook import Stage, Trouble

ENTRIES_READ = 60


class ParcelCase(NamedTuple):
    order_id: int
    trouble: Trouble
    is_recorded: bool  # By the shop's data, rather than only on the customer's word.


def parcel_case(
    conversation: Conversation, order: Order | None, reported: Trouble | None
) -> ParcelCase | None:
    """With no order named, it is one that was just looked up. The records outrank what is reported."""
    orders = [order] if order else _looked_up(conversation)
    if not orders:
        return None
    terms = Rules.current().delivery_terms
    outlooks = {each.pk: each.outlook(terms) for each in orders}
    latest = outlooks[orders[0].pk]
    if reported and not latest.trouble and latest.stage != Stage.CANCELLED:
        trouble = Trouble.NOT_RECEIVED if latest.stage == Stage.DELIVERED else reported
        return ParcelCase(orders[0].pk, trouble, is_recorded=False)
    return next((ParcelCase(pk, each.trouble, True) for pk, each in outlooks.items() if each.trouble), None)


def _looked_up(conversation: Conversation) -> list[Order]:
    """The latest first, since staff last had the conversation."""
    if conversation.customer_id is None:
        return []
    ids = []
    entries = conversation.entries.filter(event__in=[Event.TOOL_CALLED, Event.HANDED_OFF]).order_by(
        "-position"
    )
    for event, data in entries.values_list("event", "data")[:ENTRIES_READ]:
        if event == Event.HANDED_OFF:
            break
        if "order" in data:
            ids.append(data["order"])
    found = Order.objects.filter(customer=conversation.customer_id).prefetch_related("shipments").in_bulk(ids)
    return [found[pk] for pk in dict.fromkeys(ids) if pk in found]
