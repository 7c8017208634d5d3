"""A new, free order. Shopify has no key against making it twice, so it is always looked for first."""

from django.utils.translation import gettext as _

from orders.connectors.shopify.client import Client
from orders.connectors.shopify.nodes import nodes_of
from orders.connectors.shopify.writes import documents
from orders.connectors.shopify.writes.addresses import as_input, read_delivery
from orders.connectors.shopify.writes.standing import Standing, global_id, key_of, note_of
from orders.connectors.shopify.writes.variants import (
    check_stock,
    read_variants,
    units_by_variant,
    variant_ids,
)
from orders.connectors.writes import Replacement, WriteRefused, unsure_after

TAG = "comptoir-replacement"


def find(client: Client, replacement: Replacement) -> str | None:
    """A search lags behind a new order, which is then still among the latest."""
    key = key_of(replacement)
    for search in (None, f'source_identifier:"{key}"'):
        for order in nodes_of(client.data(documents.SOURCES, filter=search)["orders"]):
            if order["sourceIdentifier"] == key:
                return str(order["name"])
    return None


def write(client: Client, replacement: Replacement) -> str:
    if number := find(client, replacement):
        return number
    order, items = Standing(client, replacement), replacement.items
    order.check_not_cancelled()
    order.check_units(items, "refundableQuantity")
    delivery = read_delivery(client, replacement)
    address = delivery["shippingAddress"]
    is_posted = [order.lines[global_id("LineItem", item.line_id)]["requiresShipping"] for item in items]
    if any(is_posted) and not (address and address["address1"]):
        raise WriteRefused(_("The order has no delivery address in Shopify."))
    variants = read_variants(client, replacement)
    check_stock(client, units_by_variant(items, variants))

    free = {"priceSet": {"shopMoney": {"amount": "0", "currencyCode": replacement.currency}}}
    new = {
        "email": order.node["email"],
        "currency": replacement.currency,
        "financialStatus": "PAID",
        "shippingAddress": address and as_input(address),
        # The same method, so that a parcel for a relay point goes there again.
        "shippingLines": [method | free for method in nodes_of(delivery["shippingLines"])],
        "lineItems": [
            {"variantId": variant_id, "quantity": item.quantity, "requiresShipping": posted, **free}
            for item, variant_id, posted in zip(items, variant_ids(items, variants), is_posted, strict=True)
        ],
        "sourceIdentifier": key_of(replacement),
        "tags": [TAG],
        "note": f"{note_of(replacement)} ({order.node['name']})",
    }
    created = client.mutate(documents.CREATE_ORDER, order=new)
    with unsure_after(_("Shopify may have created the order.")):
        return str(created["order"]["name"])
