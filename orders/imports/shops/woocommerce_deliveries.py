"""A WooCommerce order's address and parcels. Its core has fulfilments, and plugins write in its meta."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from orders.characters import encodable
from orders.imports.deliveries import DeliveryReader
from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import Sale
from orders.imports.text_cells import tidy
from orders.models import Order

Node = dict[str, Any]

_ADDRESS_KEYS = {
    **{key: key for key in ("company", "address_1", "address_2", "postcode", "city", "country")},
    **{"first_name": "recipient_first_name", "last_name": "recipient", "state": "region"},
}
_TRACKING_ITEM_KEYS = {  # Shipment Tracking's, which Advanced Shipment Tracking shares.
    "tracking_number": "tracking_number",
    "tracking_provider": "carrier",
    "custom_tracking_provider": "carrier",
    "custom_tracking_link": "tracking_url",
}
_FULFILMENT_KEYS = {
    "_tracking_number": "tracking_number",
    "_shipment_provider": "carrier",
    "_provider_name": "carrier",
    "_tracking_url": "tracking_url",
    "_date_fulfilled": "shipped_at",
}
# Carriers' plugins each name their own key for the point that the customer chose.
_PICKUP_META = re.compile(
    r"pick_?up_?(?:location|point|info)|relay|relais|parcel_?(?:point|shop)", re.IGNORECASE
)
_NOTHING = ("", "0", "no", "false")


def has_fulfilments(node: Node) -> bool:
    """An order does not hold them, but its meta says whether there are any to ask for."""
    return _text(_meta(node).get("_fulfillment_status")) not in ("", "no_fulfillments")


def add_delivery(order: Fields, sale: Sale, node: Node) -> Sale:
    """Call it once the status is known. A connection adds the order's `fulfillments` to the node."""
    reader, meta = DeliveryReader(), _meta(node)
    lines = _objects(node.get("shipping_lines"))
    method = " ".join(_text(line.get(key)) for line in lines for key in ("method_title", "method_id"))
    shared = {"shipping_method": method, "status": order.text("status")}

    # A shop that ships only to the billing address may leave the other blank.
    place = _cells(node.get("shipping"), _ADDRESS_KEYS)
    if "address_1" not in place and lines and "local_pickup" not in method:
        place = _cells(node.get("billing"), _ADDRESS_KEYS)
    has_point = any(
        _PICKUP_META.search(key) and value and _text(value).lower() not in _NOTHING
        for each in (meta, *map(_meta, lines))
        for key, value in each.items()
    )
    sale.address = reader.address(shared | place, is_pickup_point=has_point)

    fulfilled = [each for each in _objects(node.get("fulfillments")) if _has_left(each)]
    _count_shipped(sale, fulfilled, meta)
    if sale.has_left and (day := _completed_at(node)):
        shared["shipped_at"] = day
    told = [reader.parcel(shared | cells) for cells in _parcel_cells(meta, fulfilled)]
    if told or "fulfillments" in node:
        sale.parcels = list({parcel.tracking_number: parcel for parcel in told}.values())
        sale.has_all_parcels = "fulfillments" in node or not has_fulfilments(node)
    if not told and sale.has_left:
        sale.parcels = list(filter(any, [reader.parcel(shared)]))
    sale.warnings += reader.warnings
    return sale


def _parcel_cells(meta: Mapping[str, Any], fulfilled: list[Node]) -> Iterator[dict[str, str]]:
    """From the vaguest source to the surest, since two may tell of one parcel."""
    if number := _text(meta.get("lpc_outward_parcel_number")):
        yield {"tracking_number": number, "carrier": "Colissimo"}
    for item in _objects(meta.get("_wc_shipment_tracking_items")):
        cells = _cells(item, _TRACKING_ITEM_KEYS)
        if "tracking_url" in cells:  # It may be a pattern.
            cells["tracking_url"] = cells["tracking_url"].replace("%1$s", cells.get("tracking_number", ""))
        with suppress(ValueError, OverflowError, OSError):
            if seconds := int(_text(item.get("date_shipped"))):
                cells["shipped_at"] = datetime.fromtimestamp(seconds, UTC).isoformat()
        if cells:
            yield cells
    for fulfilment in fulfilled:
        yield _cells(fulfilment, {"date_updated": "shipped_at"}) | _cells(_meta(fulfilment), _FULFILMENT_KEYS)


def _count_shipped(sale: Sale, fulfilled: list[Node], meta: Mapping[str, Any]) -> None:
    """Fulfilling an order leaves its status at "processing"."""
    is_marked = meta.get("_fulfillment_status") in ("fulfilled", "partially_fulfilled")
    if sale.status != Order.Status.PENDING or not (fulfilled or is_marked):
        return
    sale.status = Order.Status.SHIPPED
    units = Counter[str]()
    for item in (item for each in fulfilled for item in _objects(_meta(each).get("_items"))):
        with suppress(ValueError):
            units[_text(item.get("item_id"))] += max(int(_text(item.get("qty"))), 0)
    if units or meta.get("_fulfillment_status") == "partially_fulfilled":
        for line, facts in zip(sale.items, sale.line_facts, strict=True):
            facts["shipped_quantity"] = min(units[facts.get("shop_id", "")], line.required("quantity"))


def _has_left(fulfilment: Node) -> bool:
    """The list of an order's fulfilments writes the flag as "0" or "1", and the other routes as a boolean."""
    return fulfilment.get("is_fulfilled") in (True, "1") and not fulfilment.get("date_deleted")


def _completed_at(node: Node) -> str:
    moment = _text(node.get("date_completed_gmt"))
    moment = f"{moment.removesuffix('Z')}Z" if moment else _text(node.get("date_completed"))
    return "" if moment.startswith(("1970", "0000")) else moment


def _meta(node: Node) -> dict[str, Any]:
    return {str(entry.get("key")): entry.get("value") for entry in _objects(node.get("meta_data"))}


def _objects(value: Any) -> list[Node]:
    """PHP writes a list from which an entry was removed as an object."""
    entries = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [entry for entry in entries if isinstance(entry, dict)]


def _cells(node: Any, keys: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(node, dict):
        return {}
    return {column: cell for key, column in keys.items() if (cell := _text(node.get(key)))}


def _text(value: Any) -> str:
    text = tidy(encodable(str(value))) if value else ""
    return re.sub(r"&#?\w{1,30};", lambda entity: html.unescape(entity[0]), text)
