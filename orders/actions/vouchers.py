from collections.abc import Mapping

from django.db import transaction

from orders.actions.changes import announce
from orders.actions.customers import lock_customer
from orders.actors import Actor
from orders.models import Order, Voucher, VoucherLine
from orders.queries import OrderNotFound, balance_of
from orders.rules.pricing import ImpossibleReturn, price_return


def lock_order(order_id: int) -> Order:
    return Order.objects.select_for_update(no_key=True).get(pk=order_id)


@transaction.atomic
def issue_voucher(
    order: Order,
    quantities: Mapping[int, int],
    *,
    reason: str,
    remedy: str,
    idempotency_key: str,
    actor: Actor,
    amount_cents: int | None = None,
) -> Voucher:
    """Price the units under lock and issue their voucher. `amount_cents` may only lower the price."""
    if order.customer_id is None:
        raise OrderNotFound
    customer = lock_customer(order.customer_id)
    order = lock_order(order.pk)
    if order.customer_id != customer.pk:  # An import has given the order to someone else meanwhile.
        raise OrderNotFound
    if existing := Voucher.objects.filter(idempotency_key=idempotency_key).first():
        return existing
    price = price_return(balance_of(order), quantities)
    if amount_cents is None:
        amount_cents = price.total_cents
    if not 0 <= amount_cents <= price.total_cents:
        raise ImpossibleReturn("more_than_paid", "A voucher cannot be worth more than was paid.")

    voucher = Voucher.objects.create(
        idempotency_key=idempotency_key,
        order=order,
        customer=customer,
        reason=reason,
        remedy=remedy,
        currency=order.currency,
        amount_cents=amount_cents,
        shipping_cents=price.shipping_cents,
    )
    lines = {line.number: line for line in order.lines.all()}
    VoucherLine.objects.bulk_create(
        VoucherLine(voucher=voucher, line=lines[item.line], quantity=item.quantity, value_cents=item.cents)
        for item in price.items
    )
    announce(
        "voucher.issued",
        order,
        actor=actor,
        voucher=voucher.pk,
        amount_cents=amount_cents,
        currency=order.currency,
        remedy=remedy,
    )
    return voucher
