from collections.abc import Iterable

from orders.actions import bulk
from orders.models import Customer


def ensure_customer(email: str, name: str = "") -> Customer:
    """The customer with this address, in any letter case. A name fills a blank, and replaces none."""
    customer, _ = Customer.objects.get_or_create(email=stored_email(email), defaults={"name": name})
    if name and not customer.name:
        customer.name = name
        customer.save(update_fields=["name"])
    return customer


def ensure_and_lock_customers(emails_and_names: Iterable[tuple[str, str]]) -> dict[str, Customer]:
    """As `ensure_customer`, for many, by stored address. A blank address is nobody."""
    names: dict[str, str] = {}
    for email, name in emails_and_names:
        if address := stored_email(email):
            names[address] = names.get(address) or name
    known, new = bulk.lock_or_create(
        Customer.objects.all(), "email", names, lambda email: Customer(email=email, name=names[email])
    )
    unnamed = [customer for email, customer in known.items() if names[email] and not customer.name]
    for customer in unnamed:
        customer.name = names[customer.email]
    bulk.update(unnamed, ["name"])
    return known | new


def stored_email(email: str) -> str:
    return email.strip().lower()


def lock_customer(customer_id: int) -> Customer:
    """The first lock of any write on a customer's behalf, so that two such writes cannot deadlock."""
    return Customer.objects.select_for_update(no_key=True).get(pk=customer_id)
