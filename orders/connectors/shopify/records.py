"""Lays an order out as Shopify's export does, in the shop's currency, and adds what only the API knows."""

from collections import Counter
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import Any

from orders.actions.orders import OrderRecord
from orders.connectors.interface import Reading, plain_id
from orders.connectors.readings import as_cells, only_record, reading_of
from orders.imports.cells import CellReader
from orders.imports.options import Options
from orders.imports.shops import shopify
from orders.imports.table import Row
from orders.imports.text import keyword, tidy
from orders.models import Order

Node = dict[str, Any]

_STATUSES_IN_EXPORTS = {"PARTIALLY_FULFILLED": "partial"}
_TIP_TITLES = ("tip", "pourboire")


def read_order(node: Node) -> Reading:
    shop_id = plain_id(node["legacyResourceId"])
    return reading_of(shop_id, node.get("name"), lambda: replace(_record(node), shop_id=shop_id))


def _record(node: Node) -> OrderRecord:
    order = _order_cells(node)
    rows = [Row(number, order | item) for number, item in enumerate(_items(node) or [{}], start=1)]
    record = only_record(shopify.read_rows(rows, Options(decimal_mark="point")))
    if record.status == Order.Status.SHIPPED and _has_unrefunded_removals(node):
        record = replace(record, status=Order.Status.PENDING)
    record = replace(record, shop_updated_at=datetime.fromisoformat(node["updatedAt"]))
    return _with_parcels(_with_refunded_units(record, node), node)


def _order_cells(node: Node) -> dict[str, str]:
    fulfilment = node["displayFulfillmentStatus"]
    rates = (f"{tax['ratePercentage']}% ({index})" for index, tax in enumerate(node["taxLines"]))
    return as_cells(
        {
            "order_number": node["name"],
            "email": node["email"],
            "customer": (node["billingAddress"] or {}).get("name"),
            "recipient": (node["shippingAddress"] or {}).get("name"),
            "ordered_at": node["createdAt"],
            "cancelled_at": node["cancelledAt"],
            "payment": node["displayFinancialStatus"],
            "status": _STATUSES_IN_EXPORTS.get(fulfilment, fulfilment),
            "currency": node["currencyCode"],
            "subtotal": _amount(node, "subtotalPriceSet"),
            "discount": _amount(node, "totalDiscountsSet"),
            "shipping": _amount(node, "totalShippingPriceSet"),
            "tax": _amount(node, "totalTaxSet"),
            "tax_1_name": " ".join(rates),
            "duties": _amount(node, "originalTotalDutiesSet")
            + _amount(node, "originalTotalAdditionalFeesSet"),
            "total": _amount(node, "totalPriceSet"),
            "refunded": _amount(node, "totalRefundedSet"),
        }
    )


def _items(node: Node) -> list[dict[str, str]]:
    items = [
        {
            "title": line["name"],
            "sku": line["sku"],
            "quantity": line["quantity"],
            "unit_price": _amount(line, "originalUnitPriceSet"),
            "line_discount": _amount(line, "totalDiscountSet"),
            "taxable": line["taxable"],
        }
        for line in node["lineItems"]["nodes"]
    ]
    has_tip_line = any(keyword(item["title"]) in _TIP_TITLES and not item["sku"] for item in items)
    if (tip := _amount(node, "totalTipReceivedSet")) and not has_tip_line:
        items.append({"title": "Tip", "quantity": 1, "unit_price": tip})
    return list(map(as_cells, items))


def _has_unrefunded_removals(node: Node) -> bool:
    """Lines and totals still count what an edit or an exchange took off, so only a person can price it."""
    removed = _amount(node, "totalPriceSet") - _amount(node, "currentTotalPriceSet")
    return removed > _amount(node, "totalRefundedSet")


def _with_refunded_units(record: OrderRecord, node: Node) -> OrderRecord:
    refunded = Counter[str]()  # By title, which names the variant too.
    for line in node["lineItems"]["nodes"]:
        refunded[tidy(line["name"])] += max(int(line["quantity"]) - int(line["refundableQuantity"]), 0)
    lines = []
    for line in record.lines:
        lines.append(replace(line, refunded_quantity=min(refunded[line.title], line.quantity)))
        refunded[line.title] -= lines[-1].refunded_quantity or 0
    return replace(record, lines=lines)


def _with_parcels(record: OrderRecord, node: Node) -> OrderRecord:
    reader = CellReader(date_order="", decimal_mark="point")
    parcels = [parcel for parcel in node["fulfillments"] if parcel["status"] == "SUCCESS"]
    tracked = [as_cells(tracking).get("number") for parcel in parcels for tracking in parcel["trackingInfo"]]
    numbers = [reader.read("tracking_number", number, "") for number in dict.fromkeys(tracked) if number]
    record = replace(record, tracking_numbers=numbers, unsaid=frozenset())
    arrivals = [parcel["deliveredAt"] for parcel in parcels]
    if record.status != Order.Status.SHIPPED or not (arrivals and all(arrivals)):
        return record
    last_day = max(reader.read("delivered_at", arrival, "") for arrival in arrivals)
    return replace(record, status=Order.Status.DELIVERED, delivered_on=last_day)


def _amount(node: Node, field: str) -> Decimal:
    return Decimal(node[field]["shopMoney"]["amount"]) if node[field] else Decimal()
