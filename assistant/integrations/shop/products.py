"""Keeps the catalogue in step with a connected shop."""

from orders.models import Connection, Product


def refresh_product(product: Product) -> bool:
    """Whether the stored variants can be relied on. Read them again afterwards: `product` is not updated.

    Call it outside any transaction. A product that no connection read is as good as its `has_in_stock` says.
    """
    return not (product.is_synced and Connection.objects.readable().filter(source=product.source).exists())
