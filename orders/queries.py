"""Reads on behalf of one customer. Another customer's order looks like one that does not exist."""

from collections import Counter

from django.db.models import QuerySet

from orders.models import Customer, Order
from orders.numbers import matching_numbers


class OrderNotFound(Exception):
    pass


class AmbiguousOrder(Exception):
    def __init__(self, numbers: list[str]) -> None:
        self.numbers = numbers


def orders_of(customer: Customer | int) -> QuerySet[Order]:
    return Order.objects.filter(customer=customer).order_by("-ordered_on", "-id")


def find_order(customer: Customer, typed_number: str) -> Order:
    """With its lines and shipments."""
    theirs = Order.objects.filter(customer=customer).prefetch_related("lines", "shipments")
    exact = [] if "/" in typed_number else list(theirs.filter(number=typed_number))
    order = exact[0] if len(exact) == 1 else theirs.get(pk=_best_match(customer, typed_number))
    order.customer = customer
    return order


def _best_match(customer: Customer, typed_number: str) -> int:
    rows = orders_of(customer).values_list("id", "source", "number")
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
    return int(found[0][0])
