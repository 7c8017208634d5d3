"""Reads on behalf of one customer. Another customer's order looks like one that does not exist."""

from collections import Counter
from collections.abc import Iterable, Mapping

from django.db.models import QuerySet

from orders.models import Customer, Line, Order, Remedy, Shipment, Voucher, VoucherLine
from orders.numbers import matching_numbers
from orders.precompiled import as_prefetched, precompiled
from orders.rules.pricing import Balance, LineBalance
from orders.rules.refunds import Owed, Refunds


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


@precompiled
def _live_vouchers(order_id: int) -> QuerySet[Voucher]:
    return Voucher.objects.live().filter(order=order_id)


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
    as_prefetched(order, lines=_lines(order.pk), shipments=_shipments(order.pk))
    return order


def balance_of(order: Order, reserved: Mapping[int, int] | None = None) -> Balance:
    """What is left of an order. `reserved` gives, by line number, the units promised elsewhere."""
    vouchers = _live_vouchers(order.pk)
    units, cents = Counter[int](), Counter[int]()
    for returned in VoucherLine.objects.filter(voucher__in=vouchers) if vouchers else ():
        units[returned.line_id] += returned.quantity
        cents[returned.line_id] += returned.value_cents
    return Balance(
        lines={
            line.number: LineBalance(
                bought=line.quantity,
                paid_cents=line.paid_cents,
                returned=units[line.pk],
                returned_cents=cents[line.pk],
                reserved=(reserved or {}).get(line.number, 0),
            )
            for line in order.lines.all()
        },
        shipping_cents=order.shipping_cents,
        is_shipping_returned=any(voucher.shipping_cents for voucher in vouchers),
        vouchers_cents=sum(voucher.amount_cents for voucher in vouchers),
        shop_refunds_cents=refunds_of(order, vouchers).unmatched_cents(),
    )


def includes_refunded_units(order: Order, quantities: Mapping[int, int]) -> bool:
    """Whether a return asks for units that the shop has refunded, other than for a voucher."""
    for line in (each for each in order.lines.all() if each.refunded_quantity and each.number in quantities):
        returned = line.returns.filter(voucher__in=order.vouchers.live()).select_related("voucher")
        to_refund = sum(each.quantity for each in returned if each.voucher.remedy == Remedy.REFUND)
        otherwise = sum(each.quantity for each in returned) - to_refund
        if quantities[line.number] > line.quantity - otherwise - max(to_refund, line.refunded_quantity):
            return True
    return False


def refunds_of(order: Order, live_vouchers: Iterable[Voucher]) -> Refunds:
    owed = (
        Owed(each.pk, each.amount_cents, each.earlier_refunds_cents, not each.is_open, each.awaits_parcel)
        for each in live_vouchers
        if each.remedy == Remedy.REFUND
    )
    return Refunds(order.refund_parts, owed)
