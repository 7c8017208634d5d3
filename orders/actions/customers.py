from orders.models import Customer


def ensure_customer(email: str, name: str = "") -> Customer:
    """The customer with this address, in any letter case. A name fills a blank, and replaces none."""
    customer, _ = Customer.objects.get_or_create(email=email.strip().lower(), defaults={"name": name})
    if name and not customer.name:
        customer.name = name
        customer.save(update_fields=["name"])
    return customer


def lock_customer(customer_id: int) -> Customer:
    """The first lock of any write on a customer's behalf, so that two such writes cannot deadlock."""
    return Customer.objects.select_for_update(no_key=True).get(pk=customer_id)
