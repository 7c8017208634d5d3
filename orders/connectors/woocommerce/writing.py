"""Gives each kind of write to its module. Each looks for its own mark before it changes anything."""

from django.utils.translation import gettext as _

from orders.connectors.woocommerce.address_changes import change_address, has_address
from orders.connectors.woocommerce.cancellations import cancel, is_cancelled
from orders.connectors.woocommerce.client import Client
from orders.connectors.woocommerce.live_order import LiveOrder
from orders.connectors.woocommerce.refunds import refund, was_paid
from orders.connectors.woocommerce.replacements import number_of_replacement, replace
from orders.connectors.woocommerce.swaps import is_swapped, swap
from orders.connectors.writes import (
    AddressChange,
    Cancellation,
    Refund,
    Replacement,
    ShopWrite,
    Swap,
    WriteRefused,
)


def carry_out(client: Client, order: LiveOrder, write: ShopWrite) -> str:
    if order.record.currency != write.currency:
        message = _("The order is in %(theirs)s in the shop, and the request in %(ours)s.")
        raise WriteRefused(message % {"theirs": order.record.currency, "ours": write.currency})
    match write:
        case Cancellation():
            cancel(client, order, write)
        case AddressChange():
            change_address(client, order, write)
        case Swap():
            swap(client, order, write)
        case Refund():
            refund(client, order, write)
        case Replacement():
            return replace(client, order, write)
        case _:
            raise NotImplementedError(write.switch)
    return ""


def look_for(client: Client, order: LiveOrder, write: ShopWrite) -> str | None:
    match write:
        case Cancellation():
            is_done = is_cancelled(order, write)
        case AddressChange():
            is_done = has_address(order, write)
        case Swap():
            is_done = is_swapped(order, write)
        case Refund():
            is_done = was_paid(order, write.mark)
        case Replacement():
            return number_of_replacement(client, order, write)
        case _:
            raise NotImplementedError(write.switch)
    return "" if is_done else None
