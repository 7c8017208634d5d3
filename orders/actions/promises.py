"""Holds the stock that exchanges have been promised, which the shop does not know of until it sends it."""

from collections.abc import Collection, Mapping

from django.db import connection
from django.utils import timezone

from orders.models import Product, Promise, Voucher


def lock_stock(product_ids: Collection[int]) -> None:
    """After the request's lock, and in the order of a catalogue's import. A page that only looks has none."""
    if connection.in_atomic_block:
        list(
            Product.objects.filter(pk__in=product_ids)
            .select_for_update(no_key=True)
            .order_by("pk")
            .only("pk")
        )


def promise(key: str, quantities: Mapping[int, int], voucher: Voucher | None = None) -> None:
    """`quantities` is by variant id. A voucher's promise ends with the voucher."""
    promises = [
        Promise(key=key, variant_id=variant_id, quantity=quantity, voucher=voucher)
        for variant_id, quantity in quantities.items()
    ]
    Promise.objects.bulk_create(promises, ignore_conflicts=True)


def keep_promise(key: str) -> None:
    Promise.objects.filter(key=key).update(kept_at=timezone.now())


def drop_promise(key: str) -> None:
    Promise.objects.filter(key=key).delete()
