"""WooCommerce prices even a paid order again when it is edited, so each edit is checked against the total.

The edit's mark is a key of the order's meta, saved by the same call, whose value is the total before it.
"""

from decimal import Decimal

from django.utils.translation import gettext as _

from orders.connectors.woocommerce.client import Client
from orders.connectors.woocommerce.live_order import LiveOrder, meta_of
from orders.imports.shops.woocommerce_rest import Node


def mark_key(mark: str) -> str:
    return f"_comptoir_{mark}"


def edit(client: Client, order: LiveOrder, mark: str, changes: Node) -> Node:
    meta = [{"key": mark_key(mark), "value": order.node["total"]}]
    return client.change("PUT", order.path, changes | {"meta_data": meta})


def is_edited(node: Node, mark: str) -> bool:
    return mark_key(mark) in meta_of(node)


def repricing(order: LiveOrder, edited: Node, mark: str) -> str:
    """What the edit did to the total, in words for staff. Blank if it held."""
    before, after = meta_of(edited)[mark_key(mark)], edited["total"]
    if Decimal(before) == Decimal(after):
        return ""
    message = _("With this change, the shop computes a total of %(after)s instead of %(before)s.")
    return message % {"before": order.amount(order.cents(before)), "after": order.amount(order.cents(after))}
