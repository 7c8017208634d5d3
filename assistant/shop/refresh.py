from orders.models import Customer, Order


def refresh_order(order: Order) -> bool:
    return True


def fetch_order(customer: Customer, typed_number: str) -> bool:
    return False
