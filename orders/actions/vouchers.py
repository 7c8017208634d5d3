"""Issues a voucher. The rest of its life is in `settlements`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from orders.actions.changes import announce
from orders.actions.customers import lock_customer
from orders.actors import Actor
from orders.balances import balance_of
from orders.models import Order, Reason, Voucher, VoucherLine
from orders.models.vouchers import new_code
from orders.queries import OrderNotFound
from orders.rules.exchanges import WantedVariant
from orders.rules.pricing import ImpossibleReturn, price_return
from orders.rules.settlement import LEGAL_SENDING_DAYS, needs_parcel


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
    asked_at: datetime | None = None,
    language: str = "",
    sending_days: int = LEGAL_SENDING_DAYS,
    keep_under_cents: int = 0,
    wanted: Mapping[int, Sequence[WantedVariant]] | None = None,
) -> Voucher:
    """Price the units under lock and issue their voucher. `amount_cents` may only lower the price.

    With `wanted`, by line number, it is an exchange.
    """
    if order.customer_id is None:
        raise OrderNotFound
    customer = lock_customer(order.customer_id)
    order = lock_order(order.pk)
    if order.customer_id != customer.pk:  # An import has given the order to someone else meanwhile.
        raise OrderNotFound
    if existing := Voucher.objects.filter(idempotency_key=idempotency_key).first():
        return existing
    balance = balance_of(order)
    price = price_return(balance, quantities, with_delivery=not wanted)
    if amount_cents is None:
        amount_cents = price.total_cents
    if not 0 <= amount_cents <= price.total_cents:
        raise ImpossibleReturn("more_than_paid", "A voucher cannot be worth more than was paid.")

    send_by = timezone.localdate() + timedelta(days=sending_days)
    # Whoever reports a fault has the goods, whatever the shop's status says.
    may_lack_them = reason in (Reason.CHANGED_MIND, Reason.MISSING)
    unshipped = {
        line: balance.lines[line].unshipped_among(count) if may_lack_them else 0
        for line, count in quantities.items()
    }
    has_parcel = unshipped != dict(quantities) and needs_parcel(reason, price.items, keep_under_cents)
    difference = sum(each.difference_cents for variants in (wanted or {}).values() for each in variants)
    voucher = Voucher.objects.create(
        code=new_code("TRY") if customer.is_trial else new_code(),
        idempotency_key=idempotency_key,
        order=order,
        customer=customer,
        reason=reason,
        remedy=remedy,
        currency=order.currency,
        amount_cents=amount_cents,
        shipping_cents=price.shipping_cents,
        priced_cents=price.total_cents,
        earlier_refunds_cents=order.shop_refunds_cents,
        credit_cents=balance.credit_part(remedy, amount_cents, difference),
        difference_cents=difference,
        language=language,
        asked_at=asked_at or timezone.now(),
        send_by=send_by if has_parcel else None,
    )
    lines = {line.number: line for line in order.lines.all()}
    VoucherLine.objects.bulk_create(
        VoucherLine(
            voucher=voucher,
            line=lines[item.line],
            quantity=item.quantity,
            unshipped_quantity=unshipped[item.line],
            value_cents=item.cents,
            refunded_cents=item.refunded_cents,
            issued_title=lines[item.line].title,
            issued_unit_price_cents=lines[item.line].unit_price_cents,
            wanted=list(map(asdict, wanted[item.line])) if wanted else None,
        )
        for item in price.items
    )
    announce_voucher("voucher.issued", voucher, actor=actor)
    return voucher


def announce_voucher(event: str, voucher: Voucher, *, actor: Actor, **data: object) -> None:
    terms = {"amount_cents": voucher.amount_cents, "currency": voucher.currency, "remedy": voucher.remedy}
    announce(event, voucher.order, actor=actor, voucher=voucher.pk, **terms, **data)
