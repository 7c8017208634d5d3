"""A shirt in several sizes, and orders of it."""

from datetime import timedelta

from django.utils import timezone

from orders.actions.orders import LineRecord
from tests.support.products import add_product, variant
from tests.support.shop import add_order

PRICES = {"XS": 4000, "S": 5000, "M": 5000, "L": 5000, "XL": 5500}


def add_shirts(days_ago=0, prices=(), currency="EUR", **stock):
    variants = [
        variant(size, f"Size: {size}", cents, stock.get(size, 5), currency=currency)
        for size, cents in (PRICES | dict(prices)).items()
    ]
    add_product("Shirt", *variants, key="shirt", days_ago=days_ago)


def shirt(size="M", quantity=1, **fields):
    return LineRecord("Shirt", quantity, PRICES[size], sku=size, options=f"Size: {size}", **fields)


def order_of(*lines, number="1", status="delivered", **fields):
    delivered_on = timezone.localdate() - timedelta(days=3) if status == "delivered" else None
    return add_order(number, lines=lines or [shirt()], status=status, delivered_on=delivered_on, **fields)


def items(*wanted):
    """Each is a SKU for one unit of line 1, or (line, quantity, SKU)."""
    rows = [(1, 1, each) if isinstance(each, str) else each for each in wanted]
    return [{"line": line, "quantity": quantity, "sku": sku} for line, quantity, sku in rows]
