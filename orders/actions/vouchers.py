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
from orders.models import Customer, Order, Voucher, VoucherLine
from orders.models.vouchers import GOODWILL, new_code
from orders.queries import OrderNotFound
from orders.rules import fees
from orders.rules.exchanges import WantedVariant
from orders.rules.pricing import ImpossibleReturn, price_return
from orders.rules.settlement import LEGAL_SENDING_DAYS, needs_parcel, unshipped_units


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
    fee_cents: int = 0,
    postage: str = "",
) -> Voucher:
    """Price the units under lock and issue their voucher. `amount_cents`, after the fee, may only be less.

    With `wanted`, by line number, it is an exchange.
    """
    customer, order = _lock_owner_and(order)
    if existing := Voucher.objects.filter(idempotency_key=idempotency_key).first():
        return existing
    balance = balance_of(order)
    price = price_return(balance, quantities, with_delivery=not wanted)
    most_cents = price.total_cents - fees.kept(remedy, fee_cents)
    if amount_cents is None:
        amount_cents = most_cents
    if not 0 <= amount_cents <= most_cents:
        raise ImpossibleReturn("more_than_paid", "A voucher cannot be worth more than was paid.")

    send_by = timezone.localdate() + timedelta(days=sending_days)
    unshipped = unshipped_units(reason, balance, price)
    has_parcel = needs_parcel(reason, balance, price, keep_under_cents)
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
        fee_cents=fee_cents,
        postage=postage,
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


@transaction.atomic
def issue_goodwill(
    order: Order, amount_cents: int, *, remedy: str, idempotency_key: str, actor: Actor, language: str = ""
) -> Voucher:
    """A voucher for no units. It comes out of what was paid, so later vouchers are capped by it.

    Once that is used up, it gives back the fees that settled vouchers kept.
    """
    customer, order = _lock_owner_and(order)
    if existing := Voucher.objects.filter(idempotency_key=idempotency_key).first():
        return existing
    balance = balance_of(order)
    if not 0 < amount_cents <= balance.goodwill_room_cents:
        raise ImpossibleReturn("more_than_paid", "A voucher cannot be worth more than was paid.")
    voucher = Voucher.objects.create(
        code=new_code("TRY") if customer.is_trial else new_code(),
        idempotency_key=idempotency_key,
        order=order,
        customer=customer,
        reason=GOODWILL,
        remedy=remedy,
        currency=order.currency,
        amount_cents=amount_cents,
        priced_cents=amount_cents,
        waived_fee_cents=max(amount_cents - balance.remaining_cents, 0),
        earlier_refunds_cents=order.shop_refunds_cents,
        credit_cents=balance.credit_part(remedy, amount_cents),
        language=language,
    )
    announce_voucher("voucher.issued", voucher, actor=actor)
    return voucher


def _lock_owner_and(order: Order) -> tuple[Customer, Order]:
    if order.customer_id is None:
        raise OrderNotFound
    customer, locked = lock_customer(order.customer_id), lock_order(order.pk)
    if locked.customer_id != customer.pk:  # An import has given the order to someone else meanwhile.
        raise OrderNotFound
    return customer, locked


def announce_voucher(event: str, voucher: Voucher, *, actor: Actor, **data: object) -> None:
    terms = {"amount_cents": voucher.amount_cents, "currency": voucher.currency, "remedy": voucher.remedy}
    terms |= {"fee_cents": voucher.fee_cents} if voucher.fee_cents else {}
    announce(event, voucher.order, actor=actor, voucher=voucher.pk, **terms, **data)
