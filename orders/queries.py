"""Reads on behalf of one customer. Another customer's order looks like one that does not exist."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import QuerySet

from orders.models import Customer, Line, Order, Shipment
from orders.numbers import matching_numbers
from orders.precompiled import as_prefetched, precompiled


class OrderNotFound(Exception):
    pass


class AmbiguousOrder(Exception):
    def __init__(self, numbers: list[str]) -> None:
        self.numbers = numbers


def orders_of(customer: Customer | int) -> QuerySet[Order]:
    return Order.objects.filter(customer=customer).order_by("-ordered_on", "-id")


@precompiled
def _numbers_of(customer_id: int) -> Iterable[tuple[int, str, str]]:
    return orders_of(customer_id).values_list("id", "source", "number")


@precompiled
def _order(customer_id: int, order_id: int) -> QuerySet[Order]:
    return orders_of(customer_id).filter(pk=order_id)


@precompiled
def _lines(order_id: int) -> QuerySet[Line]:
    return Line.objects.filter(order=order_id)


@precompiled
def _shipments(order_id: int) -> QuerySet[Shipment]:
    return Shipment.objects.filter(order=order_id)


def find_order(customer: Customer, typed_number: str) -> Order:
    rows = _numbers_of(customer.pk)
    # Two sources can use the same number. Such orders are told apart as "source/number".
    found = [row for row in rows if typed_number == f"{row[1]}/{row[2]}"]
    if not found:
        numbers = matching_numbers(typed_number, [number for _, _, number in rows])
        found = [row for row in rows if row[2] in numbers]
    if not found:  # People who ask after a return often quote its voucher instead.
        quoted = set(customer.vouchers.filter(code=typed_number.upper()).values_list("order", flat=True))
        found = [row for row in rows if row[0] in quoted]
    if not found:
        raise OrderNotFound
    if len(found) > 1:
        uses = Counter(number for _, _, number in found)
        raise AmbiguousOrder([f"{source}/{n}" if uses[n] > 1 else n for _, source, n in found])
    order = _order(customer.pk, found[0][0]).get()
    order.customer = customer
    lines = _lines(order.pk)
    for line in lines:
        line.order = order
    as_prefetched(order, lines=lines, shipments=_shipments(order.pk))
    return order
