"""An order's address and parcels."""

from orders.connectors.order_reading import as_cells
from orders.connectors.shopify.journeys import fulfilments_of
from orders.connectors.shopify.nodes import Node, nodes_of
from orders.imports.deliveries import DeliveryReader, status_of
from orders.parcels import Parcel
from orders.postal_addresses import Address

_ADDRESS_KEYS = {
    **{"name": "recipient", "company": "company", "address1": "address_1", "address2": "address_2"},
    **{"zip": "postcode", "city": "city", "provinceCode": "region", "countryCodeV2": "country"},
}


def address_of(order: Node) -> Address | None:
    """Without the right to protected data, the street is null. The rest is then no address."""
    place = order.get("shippingAddress") or {}
    cells = {column: place.get(key) for key, column in _ADDRESS_KEYS.items()} if place.get("address1") else {}
    return DeliveryReader().address(as_cells(cells | {"shipping_method": _method(order)}))


def parcels_of(order: Node) -> list[Parcel]:
    """A gift card is fulfilled with no parcel."""
    parcels: dict[str, Parcel] = {}
    for fulfilment in fulfilments_of(order):
        tracked = [
            info for info in fulfilment.get("trackingInfo") or () if info.get("number") or info.get("url")
        ]
        if not (tracked or fulfilment.get("deliveredAt")) and fulfilment.get("requiresShipping") is False:
            continue
        for info in tracked or [{}]:
            parcel = _parcel(fulfilment, info, _method(order))
            known = parcels.get(parcel.tracking_number)
            if not known or known.is_delivered:  # Of two under one number, the one to come matters.
                parcels[parcel.tracking_number] = parcel
    return list(parcels.values())


def _parcel(fulfilment: Node, info: Node, method: str) -> Parcel:
    event = next(iter(nodes_of(fulfilment.get("events"))), {})
    cells = {
        "tracking_number": info.get("number"),
        "carrier": None if info.get("company") == "Other" else info.get("company"),
        "tracking_url": info.get("url"),
        "shipping_method": method,
        "shipped_at": fulfilment.get("createdAt"),
        "delivered_at": fulfilment.get("deliveredAt"),
        "expected_at": fulfilment.get("estimatedDeliveryAt") or event.get("estimatedDeliveryAt"),
        "parcel_status": status_of(fulfilment.get("displayStatus") or "")
        or status_of(event.get("status") or ""),
        "last_event": event.get("message"),
        "last_event_at": event.get("happenedAt"),
    }
    return DeliveryReader().parcel(as_cells(cells))


def _method(order: Node) -> str:
    return " ".join(line.get("title") or "" for line in nodes_of(order.get("shippingLines")))
