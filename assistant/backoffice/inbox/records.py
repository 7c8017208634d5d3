"""What stands beside a conversation: its customer's orders, and the notes about them."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User

from assistant.backoffice.order_desk.actions import with_records
from assistant.backoffice.order_desk.panels import panels_of
from assistant.knowledge.memory.notes import notes_of
from assistant.knowledge.memory.switch import is_memory_off
from assistant.models import Conversation
from orders.models import Order
from orders.queries import orders_of

LISTED = 10


def records_of(conversation: Conversation, came_up: Iterable[Order], staff: User) -> dict[str, Any]:
    """The order in hand, then the latest and any older one that came up. A guest has none."""
    if (customer := conversation.customer) is None:
        return {}
    records: dict[str, Any] = {"notes": notes_of(customer), "is_memory_off": is_memory_off(customer)}
    if not staff.has_perm("orders.view_order"):
        return records
    theirs, mentioned = orders_of(customer), {order.pk for order in came_up}
    latest = list(theirs.values_list("pk", flat=True)[: LISTED + 1])
    shown = with_records(theirs.filter(pk__in={*latest[:LISTED], *mentioned, conversation.order_id or 0}))
    orders = sorted(shown, key=lambda each: (each.pk != conversation.order_id, each.pk not in mentioned))
    is_first_open = orders and (len(orders) == 1 or orders[0].pk in {conversation.order_id, *mentioned})
    return records | {
        "panels": panels_of(orders, staff),
        "is_first_open": is_first_open,
        "has_more_orders": len(latest) > LISTED,
    }
