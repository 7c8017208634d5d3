"""Takes the person out of a customer's records, and keeps the shop from putting them back."""

import hmac
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from datetime import date
from functools import cache

from django.conf import settings
from django.db.models import Max, QuerySet
from django.utils import timezone

from orders.actions import bulk
from orders.actions.customers import Erased, ensure_customer, stored_email
from orders.actions.labels import delete_labels
from orders.actions.records import OrderRecord
from orders.mailboxes import mailbox, spellings
from orders.models import Customer, Line, Order, Shipment, SkippedOrder, Voucher
from orders.numbers import bare_number
from orders.rules.exchanges import WantedVariant


def address_key(email: str) -> str:
    """A keyed digest, which is all that is kept of an erased address. Stored rows depend on this format."""
    return hmac.digest(_secret(settings.AUDIT_KEY), email.encode(), "sha256").hex()


def erased_at_address(email: str) -> QuerySet[Customer]:
    keys = [address_key(each) for each in spellings(email)]
    return Customer.objects.filter(erased_at__isnull=False, erased_key__in=keys)


def signed_in_customer(email: str, name: str, *, may_return: bool) -> Customer:
    """As `ensure_customer`. Someone who was erased becomes a new customer only if they `may_return`."""
    customer = Customer.objects.filter(email=stored_email(email)).first()
    if customer and (customer.name or not name):
        return customer
    if not (customer or may_return) and erased_at_address(email).exists():
        raise Erased
    return ensure_customer(email, name)


def numbers_erased(records: Iterable[OrderRecord]) -> set[str]:
    """The numbers of the orders whose customer was erased after placing them. Usually one query."""
    keyed = [(address_key(each), record) for record in records for each in spellings(record.email)]
    erased = Customer.objects.filter(bulk.among("erased_key", dict(keyed)), erased_at__isnull=False)
    days = dict(erased.values_list("erased_key").annotate(Max("erased_up_to")))
    if not days:
        return set()
    # Erased on request. One erased by retention may come back with an order that we had not seen.
    asked = erased.exclude(erased_up_to=None)
    times = dict(asked.values_list("erased_key").annotate(Max("erased_at")))
    # An order has no time of day, so on the day of the erasure only those that were stored count.
    stored = Order.objects.filter(customer__in=erased).values_list(
        "customer__erased_key", "number", "shop_id"
    )
    numbers = {(key, bare_number(number)) for key, number, _shop_id in stored}
    shop_ids = {(key, shop_id) for key, _number, shop_id in stored if shop_id}
    return {
        record.number
        for key, record in keyed
        if key in days
        and (
            record.ordered_on < (days[key] or date.min)
            or (record.received_at and key in times and record.received_at < times[key])
            or (key, bare_number(record.number)) in numbers
            or (key, record.shop_id) in shop_ids
        )
    }


def anonymise_orders(customer: Customer) -> None:
    """Under the customer's lock. Numbers, dates, items and amounts stay, for the accounts."""
    customer.orders.update(erased_at=timezone.now(), address=None)
    Shipment.objects.filter(order__customer=customer).update(
        tracking_number="", tracking_url="", last_event=""
    )
    # An item's options may hold an engraving or a message.
    Line.objects.filter(order__customer=customer).update(options="")
    customer.vouchers.update(cancel_reason="", correction_reason="")
    delete_labels(customer.vouchers.all())
    for source, number in customer.orders.values_list("source", "number"):
        SkippedOrder.objects.filter(connection__source=source, number=number).delete()


def rename_wanted(voucher: Voucher, wanted: Mapping[int, Sequence[WantedVariant]]) -> None:
    """What an exchange wants may be in the customer's words. `wanted` is the same, by line, without them."""
    for number, variants in wanted.items():
        voucher.lines.filter(line__number=number).update(wanted=list(map(asdict, variants)))


def anonymise_customer(customer: Customer, *, up_to: date | None) -> None:
    """Call it last: on PostgreSQL, changing the address blocks writes to every row that refers to them."""
    Customer.objects.filter(pk=customer.pk).update(
        email=f"erased-{secrets.token_hex(8)}@erased.invalid",
        name="",
        erased_at=timezone.now(),
        erased_key=address_key(mailbox(customer.email)),
        erased_up_to=up_to,
    )


@cache
def _secret(audit_key: str) -> bytes:
    """Derived from the audit key, the one key that a shop never changes."""
    return hmac.digest(audit_key.encode(), b"comptoir.erased-address", "sha256")
