"""Which of one customer's orders a matter is about. Nobody else's is ever among them."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta

from django.db.models import Exists, OuterRef, Q

from assistant.language.guided.order_numbers import possible_order_numbers
from assistant.models import Topic
from orders.models import Order, Shipment
from orders.numbers import matching_numbers

RECENT = timedelta(days=90)
MOST_NUMBERS = 5  # Tried from one message.
# All or part of it has yet to leave.
UNSHIPPED = (Q(status=Order.Status.PENDING) & ~Exists(Shipment.objects.filter(order=OuterRef("pk")))) | (
    Q(has_more_to_ship=True) & ~Q(status=Order.Status.CANCELLED)
)
_SENT = (Order.Status.SHIPPED, Order.Status.DELIVERED)


class OwnOrders:
    def __init__(self) -> None:
        self.by_id: dict[int, Order] = {}
        self.unshipped: list[Order] = []

    @classmethod
    def of_each(cls, customer_ids: Iterable[int | None]) -> dict[int | None, "OwnOrders"]:
        found: dict[int | None, OwnOrders] = defaultdict(cls)
        orders = Order.objects.filter(customer__in=set(customer_ids) - {None}, erased_at=None)
        for order in orders.only("customer", "number", "status", "ordered_on").annotate(is_here=UNSHIPPED):
            own = found[order.customer_id]
            own.by_id[order.pk] = order
            own.unshipped += [order] if order.is_here else []
        return found

    def numbered(self, typed: str) -> int | None:
        numbers = matching_numbers(typed, [each.number for each in self.by_id.values()]) if typed else []
        found = [pk for pk, each in self.by_id.items() if each.number in numbers]
        return found[0] if len(found) == 1 else None

    def named_in(self, text: str) -> tuple[int | None, bool]:
        """The order that a message names, or else whether it names one that is not theirs."""
        possible = possible_order_numbers(text)
        order_id = next(filter(None, map(self.numbered, list(possible)[:MOST_NUMBERS])), None)
        return order_id, not order_id and any(possible.values())

    def may_be_stopped(self, order_id: int | None) -> bool:
        """With no order known, any of theirs. One who has none, as a guest, is taken at their word."""
        if order_id in self.by_id:
            return self.by_id[order_id] in self.unshipped
        return bool(self.unshipped) or not self.by_id

    def plausible(self, topic: str, asked_on: date) -> list[Order]:
        """Those that such a matter could be about. A question on a product is about none."""
        recent = [
            each
            for each in self.by_id.values()
            if each.ordered_on <= asked_on + timedelta(days=1)  # The shop's day may not be ours.
            and (each.ordered_on >= asked_on - RECENT or each in self.unshipped)
        ]
        match topic:
            case Topic.CANCELLATION | Topic.ADDRESS | Topic.ORDER_CHANGE:
                return [each for each in recent if each in self.unshipped] or _on_their_way(recent)
            case Topic.DELIVERY:
                return _on_their_way(recent)
            case Topic.FAULT | Topic.RETURN:
                return [each for each in recent if each.status in _SENT]
            case Topic.EXCHANGE | Topic.REFUND | Topic.PAYMENT:
                return recent
        return []


def _on_their_way(orders: list[Order]) -> list[Order]:
    return [each for each in orders if each.status in (Order.Status.PENDING, Order.Status.SHIPPED)] or orders
