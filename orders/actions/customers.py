"""Finds, creates and locks customers, however their address is spelled."""

from collections.abc import Iterable

from orders.actions import bulk
from orders.mailboxes import in_lower_case, spellings
from orders.models import Customer


class Erased(Exception):
    """The customer or the conversation was erased, and nothing more can be added to it."""


def ensure_customer(email: str, name: str = "") -> Customer:
    """The customer with this address, however it is spelled. A name fills a blank, and replaces none."""
    customer, _ = Customer.objects.get_or_create(email=stored_email(email), defaults={"name": name})
    if name and not customer.name:
        customer.name = name
        Customer.objects.filter(pk=customer.pk, erased_at=None).update(name=name)
    return customer


def ensure_and_lock_customers(emails_and_names: Iterable[tuple[str, str]]) -> dict[str, int]:
    """As `ensure_customer`, for many. Gives their ids by stored address; a blank address is nobody."""
    names: dict[str, str] = {}
    for email, name in emails_and_names:
        if address := stored_email(email):
            names[address] = names.get(address) or name
    rows = {email: {"email": email, "name": name} for email, name in names.items()}
    ids = bulk.create_missing(Customer.objects.all(), "email", rows, rows.__getitem__)
    known = bulk.lock(Customer.objects.all(), "email", rows.keys() - ids).values_list("email", "id", "name")
    bulk.update(
        Customer, [{"id": pk, "name": names[email]} for email, pk, name in known if names[email] and not name]
    )
    ids |= {email: pk for email, pk, _name in known}
    erased_meanwhile = [(email, names[email]) for email in names.keys() - ids]
    return ids | ensure_and_lock_customers(erased_meanwhile) if erased_meanwhile else ids


def stored_email(email: str) -> str:
    """The spelling that a customer already has, or else punycode. Only a Unicode domain costs a query."""
    known = spellings(email)
    if len(known) == 1:
        return known[0]
    stored = set(Customer.objects.filter(email__in=known).values_list("email", flat=True))
    # There may be a customer under each spelling. Each then keeps their own.
    return next((each for each in (in_lower_case(email.strip()), *known) if each in stored), known[0])


def lock_customer(customer_id: int) -> Customer:
    """The first lock of any write on a customer's behalf, so that two such writes cannot deadlock."""
    return Customer.objects.select_for_update(no_key=True).get(pk=customer_id)


def lock_unerased_customer(customer_id: int) -> Customer:
    """As `lock_customer`, for a write of personal text: an erasure may have ended while it waited."""
    customer = lock_customer(customer_id)
    if customer.erased_at:
        raise Erased
    return customer
