"""Invented orders and staff."""

from datetime import timedelta

from django.contrib.auth.models import Group, User
from django.utils import timezone

from orders.actions.orders import LineRecord, OrderRecord, save_order
from orders.actors import SYSTEM

EMAIL = "ana@example.com"
OTHER_EMAIL = "ben@example.com"


def add_order(number, *prices, email=EMAIL, days_ago=3, titles=(), **fields):
    """A line for each price, given in cents or as (quantity, cents)."""
    pairs = [price if isinstance(price, tuple) else (1, price) for price in prices]
    titles = titles or [f"Item {index}" for index in range(1, len(pairs) + 1)]
    lines = [LineRecord(titles[index], *pair, sku=f"SKU{index + 1}") for index, pair in enumerate(pairs)]
    day = timezone.localdate() - timedelta(days=days_ago)
    fields = {"lines": lines, "ordered_on": day - timedelta(days=2), "delivered_on": day} | fields
    record = OrderRecord(number=number, email=email, **fields)
    return save_order(record, source="test", actor=SYSTEM, may_change_owner=True)


def add_staff(name, group=None):
    user = User.objects.create_user(name, password="secret", is_staff=True, is_superuser=group is None)
    user.groups.set(Group.objects.filter(name=group))
    return user
