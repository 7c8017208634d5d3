"""Sets a matter against the orders as they are now, and against what staff have corrected."""

from dataclasses import replace
from datetime import date, datetime

from django.utils import timezone

from assistant.conversations.triage.matters import BEFORE_SHIPPING, Correction, Matter
from assistant.conversations.triage.own_orders import OwnOrders
from assistant.models import Conversation, Entry, Rules, Topic, Urgency
from assistant.plumbing.hours import urgent_before_shipping, urgent_deadline
from orders.models import Order

HOURS = {Urgency.COMPLAINT: 2, Urgency.RAISED: 2}  # Of opening.
FIELDS = (
    *("topic", "parcel_trouble", "order", "stating_position", "follow_up_position"),
    *("correction_position", "urgency", "urgent_by"),
)
# Before the order ships, this is what each comes to.
_IF_UNSHIPPED: dict[str, str] = {Topic.EXCHANGE: Topic.ORDER_CHANGE, Topic.RETURN: Topic.CANCELLATION}


def apply(matter: Matter, conversation: Conversation, orders: OwnOrders, rules: Rules) -> None:
    """Set the conversation's `FIELDS`, and save nothing."""
    corrected = Correction.logged_in(matter.correction)
    asked_on = timezone.localdate(matter.opening.at if matter.opening else conversation.active_at)
    topic, order = _topic_and_order(matter, corrected, orders, asked_on)
    conversation.topic, conversation.order = topic, order
    if _is_after(matter.opening, matter.correction):
        # What was asked since a correction must still be done in time, whatever the row is called.
        asked, asked_of = _topic_and_order(matter, replace(corrected, topic=None), orders, asked_on)
        topic = asked if asked in BEFORE_SHIPPING else topic
        conversation.order = order = asked_of or order
    causes: dict[Urgency, Entry | None] = {}
    is_unknown = matter.names_an_unknown_order and not order  # It may be too new to have reached us.
    may_be_stopped = is_unknown or orders.may_be_stopped(order.pk if order else None)
    # A request that was made may be carried out unless staff hear in time.
    is_retracted = topic == Topic.CANCELLATION and matter.is_retracted and not matter.is_pending
    may_be_a_change = topic == Topic.EXCHANGE and not (order or corrected.topic or matter.has_the_goods)
    is_a_change = topic in BEFORE_SHIPPING or (may_be_a_change and bool(orders.unshipped))
    if is_a_change and may_be_stopped and not (matter.is_decided or is_retracted):
        causes[Urgency.BEFORE_SHIPPING] = matter.opening
    if matter.threat:
        causes[Urgency.COMPLAINT] = matter.threat
    if corrected.is_urgent:
        causes[Urgency.RAISED] = matter.correction
    elif corrected.is_urgent is False:  # They cleared what they saw, and not what has come since.
        causes = {each: cause for each, cause in causes.items() if _is_after(cause, matter.correction)}

    urgency = next(iter(causes), None) if conversation.is_with_staff else None
    conversation.urgency, conversation.urgent_by = urgency or "", None
    if urgency and (since := conversation.waiting_since):
        at_stake = [order] if order else orders.unshipped
        cause = causes[urgency]
        due = _deadline(urgency, max(since, cause.at) if cause else since, at_stake, rules)
        conversation.urgent_by = min(due, conversation.reply_by or due)

    is_the_parcel = conversation.topic == Topic.DELIVERY and conversation.order_id == matter.order_id
    conversation.parcel_trouble = matter.trouble if is_the_parcel else ""
    conversation.stating_position = matter.opening.position if matter.opening else None
    conversation.correction_position = matter.correction.position if matter.correction else None
    conversation.follow_up_position = matter.follow_up.position if matter.follow_up else None


def _is_after(entry: Entry | None, correction: Entry | None) -> bool:
    return bool(entry and correction and entry.position > correction.position)


def _topic_and_order(
    matter: Matter, corrected: Correction, orders: OwnOrders, asked_on: date
) -> tuple[str, Order | None]:
    topic = corrected.topic or matter.topic
    order = orders.by_id.get((matter.order_id or 0) if corrected.order is None else corrected.order)
    # A model carries on with the order that was last spoken of, though only a newer one can still be changed.
    is_carried_over = order and order.pk == matter.settled_order_id and corrected.order is None
    if is_carried_over and topic in BEFORE_SHIPPING and orders.unshipped and order not in orders.unshipped:
        order = None
    if not (order or corrected.order is not None or matter.names_an_unknown_order):
        has_the_goods = topic == Topic.EXCHANGE and matter.has_the_goods
        plausible = orders.plausible(Topic.RETURN if has_the_goods else topic, asked_on)
        if topic == Topic.RETURN and not (plausible or matter.has_the_goods):  # Nothing has reached them yet.
            plausible = orders.unshipped
        likely = [each for each in plausible if each.pk == matter.earlier_order_id] or plausible
        order = likely[0] if len(likely) == 1 else None
    if order and order.status == Order.Status.PENDING and order in orders.unshipped and not corrected.topic:
        topic = _IF_UNSHIPPED.get(topic, topic)
    return topic, order


def _deadline(urgency: Urgency, since: datetime, at_stake: list[Order], rules: Rules) -> datetime:
    if urgency == Urgency.BEFORE_SHIPPING:
        return urgent_before_shipping(min((each.ordered_on for each in at_stake), default=None), since, rules)
    return urgent_deadline(since, HOURS[urgency], rules)
