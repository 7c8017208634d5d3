"""Where an order's units are: on their way to the customer, or on their way back."""

from collections import Counter
from collections.abc import Sequence

from orders.connectors.shopify.nodes import Node, is_cut_short, nodes_of
from orders.connectors.shopify.prices import PricedLine

# With these, the parcel has arrived or no carrier reports on it. With any other it has yet to arrive.
_NOT_FOLLOWED = (None, "FULFILLED", "MARKED_AS_FULFILLED", "DELIVERED", "PICKED_UP")


def fulfilments_of(order: Node) -> list[Node]:
    return [each for each in order.get("fulfillments") or () if each["status"] == "SUCCESS"]


def has_shipped(order: Node) -> bool:
    """An order that is on hold or in progress may have sent a first parcel."""
    is_marked = order["displayFulfillmentStatus"] in ("FULFILLED", "PARTIALLY_FULFILLED")
    return is_marked or bool(fulfilments_of(order))


def is_in_transit(order: Node) -> bool:
    return any(
        each.get("displayStatus") not in _NOT_FOLLOWED and not each.get("deliveredAt")
        for each in fulfilments_of(order)
    )


def arrivals(order: Node) -> list[str]:
    """When each parcel was delivered, once all have been. A gift card is fulfilled with no parcel."""
    times = [
        each.get("deliveredAt") or ""
        for each in fulfilments_of(order)
        if each.get("requiresShipping") is not False or each.get("deliveredAt")
    ]
    return times if order["displayFulfillmentStatus"] == "FULFILLED" and all(times) else []


def shipped_units(order: Node, lines: Sequence[PricedLine]) -> Counter[str]:
    """By line's id. Only a fulfilment's own lines show whether a unit that was refunded had left."""
    units = Counter[str]()
    for fulfilment in fulfilments_of(order):
        for item in nodes_of(fulfilment.get("fulfillmentLineItems")):
            units[item["lineItem"]["id"]] += int(item["quantity"] or 0)
    if has_shipped(order):
        units |= Counter({line.id: line.kept - line.unshipped for line in lines})
    return units


def has_returns(order: Node) -> bool:
    return order.get("returnStatus") not in (None, "NO_RETURN")


def returning_units(order: Node, lines: Sequence[PricedLine]) -> Counter[str]:
    """By line's id, the units in a return and not yet refunded. If Shopify does not say which, all count."""
    if not has_returns(order):
        return Counter()
    if (named := _units_in(order.get("returns"))) is not None:
        return named
    is_over = order["returnStatus"] == "RETURNED" and any(line.kept < line.quantity for line in lines)
    return Counter({} if is_over else {line.id: line.kept for line in lines})


def _units_in(returns: Node | None) -> Counter[str] | None:
    if not nodes_of(returns) or is_cut_short(returns):
        return None
    units = Counter[str]()
    for each in nodes_of(returns):
        if each["status"] in ("CANCELED", "DECLINED"):
            continue
        items = nodes_of(each["returnLineItems"])
        if not items or is_cut_short(each["returnLineItems"]):
            return None
        for item in items:
            if not (shipped := item.get("fulfillmentLineItem")):
                return None
            units[shipped["lineItem"]["id"]] += max(int(item["quantity"]) - int(item["refundedQuantity"]), 0)
    return units
