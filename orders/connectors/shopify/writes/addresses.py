"""Shopify overwrites the whole address, so what the customer did not restate is carried over."""

import re

from django.utils.translation import gettext as _

from orders.connectors.errors import ShopError
from orders.connectors.shopify.client import Client
from orders.connectors.shopify.deliveries import address_of
from orders.connectors.shopify.nodes import Node
from orders.connectors.shopify.writes import documents
from orders.connectors.shopify.writes.standing import Standing, global_id
from orders.connectors.writes import AddressChange, ShopWrite, WriteRefused, unsure_after
from orders.postal_addresses import Address


def find(client: Client, change: AddressChange) -> str | None:
    return "" if _goes_to(read_delivery(client, change), change.address) else None


def write(client: Client, change: AddressChange) -> str:
    order, delivery = Standing(client, change), read_delivery(client, change)
    if _goes_to(delivery, change.address):
        return ""
    order.check_not_shipped()
    if not (old := address_of(delivery)):
        raise WriteRefused(_("The order has no delivery address in Shopify."))
    if old.is_pickup_point or change.address.is_pickup_point:
        raise WriteRefused(_("A change to or from a pickup point needs another delivery method."))
    client.mutate(
        documents.SET_ADDRESS, id=order.id, address=_input(change.address, delivery["shippingAddress"])
    )
    with unsure_after(_("The address is changed in Shopify.")):
        after = Standing(client, change)
        after.check_not_shipped()  # Shopify also changes the address of a parcel that has just left.
        if after.node["totalPriceSet"] != order.node["totalPriceSet"]:
            raise ShopError(_("The order's total changed with it."))
    return ""


def read_delivery(client: Client, write: ShopWrite) -> Node:
    if not (order := client.data(documents.DELIVERY, id=global_id("Order", write.order_id))["order"]):
        raise WriteRefused(_("Shopify does not show this order."))
    return dict(order)


def as_input(address: Node) -> Node:
    """An address that Shopify gave, in the form in which it takes one."""
    kept = {name: value for name, value in address.items() if name not in ("province", "countryCodeV2")}
    return kept | {"countryCode": address["countryCodeV2"]}


def _goes_to(delivery: Node, new: Address) -> bool:
    if not (old := delivery["shippingAddress"]):
        return False
    parts = {
        "address1": new.address_1,
        "address2": new.address_2,
        "zip": new.postcode,
        "city": new.city,
        "countryCodeV2": new.country,
    }
    is_same_place = all(_is_same(old[name], value) for name, value in parts.items())
    return is_same_place and _is_same_person(old, new) and _is_same_region(old, new)


def _input(new: Address, old: Node) -> Node:
    address = as_input(old) | {
        "address1": new.address_1,
        "address2": new.address_2,
        "zip": new.postcode,
        "city": new.city,
        "countryCode": new.country,
        "provinceCode": _province_code(new, old),
    }
    if not _is_same_person(old, new):
        first, _space, last = new.name.partition(" ")
        address |= {"firstName": first, "lastName": last} if last else {"firstName": "", "lastName": first}
    if not _is_same(old["address1"], new.address_1):  # A parcel for home must not bear the employer's name.
        address["company"] = ""
    return address


def _province_code(new: Address, old: Node) -> str | None:
    """Shopify takes only a code, and has provinces in some countries only."""
    is_same_country = old["countryCodeV2"] == new.country
    if is_same_country and not old["provinceCode"]:
        return None
    is_nearby = _is_same(old["city"], new.city) or _is_same(old["zip"], new.postcode)
    if is_same_country and (new.region or is_nearby) and _is_same_region(old, new):
        return str(old["provinceCode"])
    if re.fullmatch(r"([A-Z]{2}-)?[A-Z0-9]{1,3}", code := new.region.upper()):
        return code.removeprefix(f"{new.country}-")
    if is_same_country:
        raise WriteRefused(_("Shopify needs the code of the new address's state or province."))
    return None


def _is_same_person(old: Node, new: Address) -> bool:
    return not new.name or _is_same(f"{old['firstName'] or ''} {old['lastName'] or ''}", new.name)


def _is_same_region(old: Node, new: Address) -> bool:
    if not (new.region and old["provinceCode"]):
        return True
    names = (old["province"], old["provinceCode"], f"{new.country}-{old['provinceCode']}")
    return any(_is_same(name, new.region) for name in names)


def _is_same(stored: str | None, typed: str) -> bool:
    """Shopify tidies case and spaces, in postcodes above all. "1-2" is still not "12"."""
    return "".join((stored or "").casefold().split()) == "".join(typed.casefold().split())
