"""The variants that a swap or a replacement sends, and their stock."""

from collections import Counter
from collections.abc import Sequence

from django.utils.translation import gettext as _

from orders.connectors.shopify.client import Client
from orders.connectors.shopify.nodes import Node, nodes_of
from orders.connectors.shopify.writes import documents
from orders.connectors.shopify.writes.standing import global_id, key_of
from orders.connectors.writes import Replacement, Swap, Wanted, WriteRefused


def read_variants(client: Client, write: Swap | Replacement) -> Node:
    """The order's lines with their variants, and any note that this write left."""
    order: Node = client.data(
        documents.LINE_VARIANTS, id=global_id("Order", write.order_id), key=key_of(write)
    )["order"]
    return order


def variant_ids(items: Sequence[Wanted], order: Node) -> list[str]:
    own = {line["id"]: (line["variant"] or {}).get("id", "") for line in nodes_of(order["lineItems"])}
    return [
        global_id("ProductVariant", item.variant_id)
        if item.variant_id
        else own.get(global_id("LineItem", item.line_id), "")
        for item in items
    ]


def units_by_variant(items: Sequence[Wanted], order: Node) -> Counter[str]:
    units = Counter[str]()
    for item, variant_id in zip(items, variant_ids(items, order), strict=True):
        units[variant_id] += item.quantity
    return units


def check_stock(client: Client, units: Counter[str]) -> None:
    for variant_id, quantity in units.items():
        if not (variant := variant_id and client.data(documents.STOCK, id=variant_id)["productVariant"]):
            raise WriteRefused(_("One of the items to send is no longer in Shopify's catalogue."))
        is_limited = variant["inventoryItem"]["tracked"] and variant["inventoryPolicy"] == "DENY"
        if not variant["availableForSale"] or (is_limited and (variant["inventoryQuantity"] or 0) < quantity):
            raise WriteRefused(_("One of the items to send is out of stock in Shopify."))
