"""What an agent needs in order to pick a conversation up. It is drawn from records, with no model."""

from dataclasses import dataclass
from typing import Any

from assistant.customers.presentation.timeline import Timeline
from assistant.knowledge.memory.notes import notes_of
from assistant.knowledge.memory.switch import is_memory_off
from assistant.models import Entry, Event, Handover, Request
from orders.models import Customer, Order
from orders.queries import orders_of

LISTED = 10


@dataclass(frozen=True)
class Summary:
    asked: str
    handover: str
    handover_reason: str
    orders: list[Order]  # Those that were looked up, or that a request is about.
    requests: list[Request]
    file_count: int
    parcel_order: Order | None  # The one whose parcel it came to staff over.
    is_trouble_recorded: bool

    @classmethod
    def of(cls, timeline: Timeline) -> "Summary":
        def logged(event: Event) -> list[Entry]:
            return [entry for entry in timeline.entries if entry.event == event]

        handoff = next(reversed(logged(Event.HANDED_OFF)), None)
        customer = timeline.conversation.customer
        order_ids = {entry.data.get("order") for entry in timeline.entries} - {None}
        requests = Request.objects.filter(pk__in={entry.request_id for entry in timeline.entries} - {None})
        orders = list(orders_of(customer).filter(pk__in=order_ids)) if customer else []
        case = handoff.data if handoff else {}
        return cls(
            asked=_opening([entry.text for entry in logged(Event.MESSAGE_RECEIVED)]),
            handover=str(Handover(handoff.data["cause"]).label) if handoff else "",
            handover_reason=handoff.text if handoff else "",
            orders=orders,
            requests=list(requests.select_related("order", "voucher").order_by("proposed_at")),
            file_count=len(logged(Event.FILE_ATTACHED)),
            parcel_order=next((order for order in orders if order.pk == case.get("order")), None),
            is_trouble_recorded=case.get("is_recorded", False),
        )


def _opening(messages: list[str]) -> str:
    """The first that says something: many open with a bare "Hello"."""
    return next((text for text in messages if len(text.split()) > 2), messages[0] if messages else "")


def records_of(customer: Customer | None, summary: Summary) -> dict[str, Any]:
    """The latest orders and any older one that came up, the vouchers, and the notes. A guest has none."""
    if customer is None:
        return {}
    orders = orders_of(customer)
    shown = {*orders.values_list("pk", flat=True)[:LISTED], *(order.pk for order in summary.orders)}
    return {
        "orders": list(orders.filter(pk__in=shown).prefetch_related("lines", "shipments", "vouchers")),
        "vouchers": list(customer.vouchers.order_by("-issued_at")[:LISTED]),
        "notes": notes_of(customer),
        "is_memory_off": is_memory_off(customer),
    }
