"""Creates the free order that sends items again. It is a child of the first, which is how it is found."""

from decimal import Decimal

from django.utils.translation import gettext as _

from orders.connectors.woocommerce.client import Client
from orders.connectors.woocommerce.edits import is_edited, mark_key
from orders.connectors.woocommerce.live_order import LiveOrder
from orders.connectors.woocommerce.variants import wanted_lines
from orders.connectors.writes import Replacement, WriteRefused, WriteUnsure, unsure_after
from orders.imports.shops.woocommerce_rest import Node

_WILL_NOT_SHIP = ("pending", "cancelled", "failed", "trash")


def replace(client: Client, order: LiveOrder, write: Replacement) -> str:
    made = _made(client, order, write) or _create(client, order, write)
    with unsure_after(_("The shop has created the replacement order.")):
        number = client.quote(made["number"])
        if not _is_sound(made):
            message = _("Order %(number)s is not free, or not ready to ship. Check it in the shop.")
            raise WriteUnsure(message % {"number": number})
    return number


def number_of_replacement(client: Client, order: LiveOrder, write: Replacement) -> str | None:
    made = _made(client, order, write)
    return client.quote(made["number"]) if made and _is_sound(made) else None


def _create(client: Client, order: LiveOrder, write: Replacement) -> Node:
    order.check_stands()
    if order.record.address and order.record.address.is_pickup_point:
        raise WriteRefused(
            _("A pickup point is set by the carrier's plugin, so create the order in the shop.")
        )
    node, free = order.node, {"subtotal": "0", "total": "0"}  # Without them, the catalogue's price applies.
    body = {
        "parent_id": node["id"],
        "status": "processing",  # It takes the stock.
        "currency": node["currency"],
        "customer_id": node["customer_id"],
        # A blank e-mail is refused.
        "billing": {key: value for key, value in node["billing"].items() if value},
        "shipping": node["shipping"],
        "line_items": [line | free for line in wanted_lines(client, order, write.items)],
        "shipping_lines": [
            {key: line[key] for key in ("method_id", "method_title", "instance_id")} | {"total": "0"}
            for line in node["shipping_lines"][:1]
            if line["method_id"]
        ],
        "meta_data": [{"key": mark_key(write.mark), "value": "0"}],
    }
    return client.change("POST", "orders", body)


def _made(client: Client, order: LiveOrder, write: Replacement) -> Node | None:
    query = {"parent": order.node["id"], "per_page": 100, "_fields": "id,number,status,total,meta_data"}
    for status in ("any", "trash"):  # No one query lists both.
        for child in client.call("GET", "orders", query | {"status": status}).json():
            if is_edited(child, write.mark):
                return dict(child)
    return None


def _is_sound(made: Node) -> bool:
    return made["status"] not in _WILL_NOT_SHIP and not Decimal(made["total"])
