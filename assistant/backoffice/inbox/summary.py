"""What an agent needs in order to pick a conversation up. It is drawn from records, with no model."""

from dataclasses import dataclass

from django.db.models import Q

from assistant.conversations.triage import Correction
from assistant.customers.presentation.timeline import Timeline
from assistant.models import Entry, Event, Handover, Request, Topic
from orders.models import Order
from orders.queries import orders_of

TO_CHOOSE_FROM = 50  # The latest orders, for a correction.


@dataclass(frozen=True)
class Summary:
    topics = Topic.choices

    asked: str
    is_asked_by_staff: bool
    follow_up: Entry | None
    correction: Correction
    orders_to_choose: list[Order]
    handover: str
    handover_reason: str
    orders: list[Order]  # Those that were looked up, or that a request is about.
    requests: list[Request]
    file_count: int
    is_trouble_recorded: bool

    @classmethod
    def of(cls, timeline: Timeline) -> "Summary":
        def logged(event: Event) -> list[Entry]:
            return [entry for entry in timeline.entries if entry.event == event]

        handoff = next(reversed(logged(Event.HANDED_OFF)), None)
        conversation, customer = timeline.conversation, timeline.conversation.customer
        at: dict[int | None, Entry] = {entry.position: entry for entry in timeline.entries}
        stating = at.get(conversation.stating_position)
        order_ids = {*(entry.data.get("order") for entry in timeline.entries), conversation.order_id} - {None}
        requests = Request.objects.filter(pk__in={entry.request_id for entry in timeline.entries} - {None})
        theirs = orders_of(customer) if customer else Order.objects.none()
        to_choose = list(theirs.filter(Q(pk__in=order_ids) | Q(pk__in=theirs.values("pk")[:TO_CHOOSE_FROM])))
        orders = [order for order in to_choose if order.pk in order_ids]
        case = handoff.data if handoff else {}
        return cls(
            asked=stating.text if stating else "",
            is_asked_by_staff=bool(stating and stating.actor_kind == "staff"),
            follow_up=at.get(conversation.follow_up_position),
            correction=Correction.logged_in(at.get(conversation.correction_position)),
            orders_to_choose=to_choose,
            handover=str(Handover(handoff.data["cause"]).label) if handoff else "",
            handover_reason=handoff.text if handoff else "",
            orders=orders,
            requests=list(requests.select_related("order", "voucher").order_by("proposed_at")),
            file_count=len(logged(Event.FILE_ATTACHED)),
            is_trouble_recorded=case.get("is_recorded", False),
        )
