"""Orders and vouchers of a connected shop."""

import uuid

from orders.actions.settlements import begin_settlement, receive_goods
from orders.actions.vouchers import issue_voucher
from orders.actors import SYSTEM
from orders.models import Connection, Customer, Order


def stored_connection():
    return Connection.objects.get()


def stored_numbers():
    return sorted(Order.objects.values_list("number", flat=True))


def voucher_for(order, remedy="store_credit"):
    key = uuid.uuid4().hex
    return issue_voucher(
        order, {1: 1}, reason="changed_mind", remedy=remedy, idempotency_key=key, actor=SYSTEM
    )


def settling(voucher):
    if voucher.needs_parcel:
        voucher = receive_goods(voucher, {1: 1}, actor=SYSTEM)
    return begin_settlement(voucher, seen_cents=voucher.amount_cents, actor=SYSTEM)


def make_trial(customer):
    customer.trial_of = Customer.objects.create(email="real@example.com")
    customer.save()
    return customer
