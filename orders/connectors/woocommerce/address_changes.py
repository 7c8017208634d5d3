"""Replaces the delivery address, and puts the old one back if the new one changes the order's total."""

from django.utils.translation import gettext as _

from orders.connectors.woocommerce import edits
from orders.connectors.woocommerce.client import Client
from orders.connectors.woocommerce.live_order import LiveOrder
from orders.connectors.writes import AddressChange, WriteRefused, WriteUnsure, unsure_after
from orders.imports.shops.woocommerce_rest import Node
from orders.postal_addresses import Address


def change_address(client: Client, order: LiveOrder, write: AddressChange) -> None:
    address, old = write.address, order.node["shipping"]
    if has_address(order, write):
        return
    order.check_not_shipped()
    if not (address.address_1 and address.city and len(address.country) == 2):
        raise WriteRefused(_("The new address needs a street, a city and a country."))
    if address.is_pickup_point or (order.record.address and order.record.address.is_pickup_point):
        raise WriteRefused(_("A pickup point is set by the carrier's plugin, so change it in the shop."))
    known = old if old["address_1"] else order.node["billing"]
    edited = edits.edit(client, order, write.mark, {"shipping": _fields(address, known)})
    with unsure_after(_("The new address was sent to the shop.")):
        if not (fault := _fault(order, edited, write)):
            return
    with unsure_after(fault):
        unmarked = [{"key": edits.mark_key(write.mark), "value": None}]
        restored = client.change("PUT", order.path, {"shipping": old, "meta_data": unmarked})
        if order.cents(restored["total"]) != order.cents(order.node["total"]):
            raise WriteUnsure(_("The old address is back, but not the old total. Correct it in the shop."))
    raise WriteRefused(fault + " " + _("The old address was put back."))


def has_address(order: LiveOrder, write: AddressChange) -> bool:
    is_edited = edits.is_edited(order.node, write.mark)
    if is_edited and (fault := _fault(order, order.node, write)):
        raise WriteUnsure(_("The new address was sent to the shop.") + " " + fault)
    return is_edited


def _fields(address: Address, known: Node) -> Node:
    """The shop keeps any field that is left out, so every part of the old place is replaced or blanked."""
    first, last = known["first_name"], known["last_name"]
    if address.name and _plain(address.name) != _plain(first + last):
        first, _space, last = address.name.partition(" ")
    is_same_place = all(
        _plain(known[key]) == _plain(getattr(address, key)) for key in ("address_1", "postcode")
    )
    company = known.get("company", "") if is_same_place else ""
    return {"first_name": first, "last_name": last, "company": company, **_place(address)}


def _place(address: Address) -> dict[str, str]:
    parts = ("address_1", "address_2", "postcode", "city", "country")
    return {part: getattr(address, part) for part in parts} | {"state": address.region}


def _fault(order: LiveOrder, edited: Node, write: AddressChange) -> str:
    if any(_plain(edited["shipping"][key]) != _plain(value) for key, value in _place(write.address).items()):
        return _("The shop accepted the change, but does not show it.")
    return edits.repricing(order, edited, write.mark)


def _plain(text: str) -> str:
    """Plugins tidy case, spaces and punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))
