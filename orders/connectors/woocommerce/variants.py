"""Makes the order lines for the variants that a customer wants. WooCommerce would sell them out of stock."""

from collections import Counter
from collections.abc import Sequence

from django.utils.translation import gettext as _

from orders.connectors.interface import plain_id
from orders.connectors.woocommerce.client import Client
from orders.connectors.woocommerce.live_order import LiveOrder, meta_of
from orders.connectors.writes import Wanted, WriteRefused
from orders.imports.shops.woocommerce_lines import SHOP_NOTES
from orders.imports.shops.woocommerce_rest import Node

_FIELDS = "id,type,parent_id,name,status,manage_stock,stock_quantity,stock_status,attributes"
_NO_SUCH_PRODUCT = "woocommerce_rest_product_invalid_id"


def wanted_lines(client: Client, order: LiveOrder, items: Sequence[Wanted]) -> list[Node]:
    """A new line for each item, with no price yet. Raises unless the shop has them all."""
    units, taken, lines = Counter[str](), Counter[int](), []
    for item in items:
        old = order.line(item.line_id)
        units[item.line_id] += item.quantity
        if item.quantity < 1 or units[item.line_id] > order.units_left(old):
            raise WriteRefused(_("The order's items have been changed in the shop."))
        if not isinstance(old["quantity"], int) or not _stands_alone(order, item.line_id):
            raise WriteRefused(_("A bundle, a gift card or a cut length must be handled in the shop."))
        variant_id = plain_id(item.variant_id or old["variation_id"] or old["product_id"] or 0)
        answer = client.call(
            "GET", f"products/{variant_id}", {"_fields": _FIELDS}, tolerated=_NO_SUCH_PRODUCT
        )
        variant = answer.json() if answer.status == 200 else {}
        product_id = variant.get("parent_id") or variant.get("id")
        if product_id != old["product_id"] or variant["status"] != "publish" or variant["type"] == "variable":
            raise WriteRefused(_("The shop no longer sells the variant wanted."))
        pool = product_id if variant["manage_stock"] == "parent" else variant["id"]
        taken[pool] += item.quantity
        is_short = variant["manage_stock"] and taken[pool] > (variant["stock_quantity"] or 0)
        if is_short or variant["stock_status"] != "instock":
            message = _("“%(item)s” is no longer in stock.")
            raise WriteRefused(message % {"item": client.quote(variant["name"])})
        ids = {"product_id": product_id} | ({"variation_id": variant["id"]} if variant["parent_id"] else {})
        lines.append(ids | {"quantity": item.quantity, "meta_data": _kept_choices(old, variant)})
    if not lines:
        raise WriteRefused(_("The request names no item."))
    return lines


def _stands_alone(order: LiveOrder, line_id: str) -> bool:
    return all(line.is_worth_known for line in order.record.lines if line.shop_id == line_id)


def _kept_choices(old: Node, variant: Node) -> list[Node]:
    """What the customer chose that the variant does not fix: an engraving, or an attribute set to "any"."""
    fixed = {each.get("slug") for each in variant["attributes"]} if variant["parent_id"] else set()
    names = {each["name"] for each in variant["attributes"]} if variant["parent_id"] else set()
    shown_as = {entry["key"]: entry.get("display_key") for entry in old["meta_data"]}
    return [
        {"key": key, "value": value}
        for key, value in meta_of(old).items()
        if not (key.startswith("_") or key in fixed or shown_as[key] in names or key in SHOP_NOTES)
    ]
