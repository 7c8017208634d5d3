"""A catalogue for tests, saved as a file or a shop would save it."""

from datetime import timedelta

from django.utils import timezone

from orders.actions.products import ProductRecord, VariantRecord, save_products
from orders.models import Product


def variant(sku, options="", price_cents=4000, stock=5, **fields):
    fields = {"currency": "EUR", "url": f"https://shop.example/p/{sku.lower()}", **fields}
    return VariantRecord(sku, price_cents, options=options, stock=stock, **fields)


def add_product(title, *variants, key=None, source="shop", tags=None, days_ago=0, is_synced=False):
    record = ProductRecord(key or title, title, variants or [variant(title.upper().replace(" ", "-"))], tags)
    as_of = timezone.now() - timedelta(days=days_ago)
    save_products([record], source=source, as_of=as_of, is_synced=is_synced)
    return Product.objects.get(source=source, key=record.key)
