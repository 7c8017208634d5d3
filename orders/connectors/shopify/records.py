"""Makes a record of an order, in the shop's currency. Its words are read as those of a file are."""

from collections import Counter
from datetime import datetime

from orders.actions.records import LineRecord, OrderRecord
from orders.connectors.interface import Reading, plain_id
from orders.connectors.order_reading import as_cells, reading_of
from orders.connectors.shopify import journeys
from orders.connectors.shopify.deliveries import address_of, parcels_of
from orders.connectors.shopify.edits import without_swapped_units
from orders.connectors.shopify.nodes import Amounts, Node
from orders.connectors.shopify.prices import price_order
from orders.connectors.shopify.refunds import read_refunds
from orders.imports.cells import CellReader
from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import check_items
from orders.imports.shops.shopify import statuses
from orders.imports.text_cells import keyword, read_shop_id, tidy
from orders.models import Order
from orders.rules.flaws import Flaw

_NO_VARIANT = "Default Title"


def read_order(node: Node) -> Reading:
    shop_id = plain_id(node["legacyResourceId"])
    return reading_of(shop_id, node.get("name"), lambda: _record(node, shop_id))


def _record(node: Node, shop_id: str) -> OrderRecord:
    order = _order_fields(node)
    amounts = Amounts(order)
    lines, shipping_cents = price_order(node, amounts)
    node, lines, difference_cents = without_swapped_units(node, lines, amounts)
    refunds = read_refunds(node, lines, amounts, difference_cents)
    total = amounts.of(node, "totalPriceSet")
    payment = keyword(node["displayFinancialStatus"] or "")
    unpaid = statuses.unpaid_cents(payment, amounts.signed(node, "totalOutstandingSet"), total)
    flaws = refunds.flaws | ({Flaw.PAYMENT_UNSURE} if unpaid is None else set())

    items = [_item_fields(order, line.node) for line in lines]
    check_items(items)
    quantities = [item.required("quantity") for item in items]
    shipped, returning = journeys.shipped_units(node, lines), journeys.returning_units(node, lines)
    unshipped = {line.id: line.unshipped for line in lines}
    names_unpaid_units = unpaid and statuses.is_owed_for_unshipped(
        unpaid, [line.paid_cents for line in lines], quantities, list(unshipped.values())
    )
    line_records = [
        LineRecord(
            title=item.required("title"),
            quantity=quantity,
            unit_price_cents=(line.listed_cents + quantity // 2) // quantity,
            sku=item.words("sku"),
            paid_cents=line.paid_cents,
            shop_id=read_shop_id(line.id.rpartition("/")[2]),
            options=item.words("options"),
            is_worth_known=not (line.node.get("isGiftCard") or line.node.get("lineItemGroup")),
            paid_quantity=quantity - unshipped[line.id] if names_unpaid_units else None,
            shipped_quantity=min(shipped[line.id], quantity),
            refunded_quantity=min(max(quantity - line.kept, refunds.units[line.id]), quantity),
            refunded_cents=refunds.cents[line.id],
            returning_quantity=min(returning[line.id], quantity),
            code_cents=line.code_cents,
            variant_shop_id=read_shop_id(str((line.node.get("variant") or {}).get("legacyResourceId", ""))),
        )
        for line, item, quantity in zip(lines, items, quantities, strict=True)
    ]

    days = (order.reader.read("delivered_at", arrival, "") for arrival in journeys.arrivals(node))
    delivered_on = max(days, default=None)
    status = _status(node, payment, has_arrived=bool(delivered_on))
    # A code for free delivery took nothing off the goods.
    codes = Counter({tidy(code).upper(): 0 for code in node.get("discountCodes") or ()})
    for line in lines:
        codes.update(line.code_cents)
    return OrderRecord(
        number=order.required("order_number"),
        email=order.words("email"),
        name=order.words("name"),
        ordered_on=order.required("ordered_at"),
        status=status,
        currency=order.currency,
        lines=line_records,
        discount_cents=max(sum(line.listed_cents - line.paid_cents for line in lines), 0),
        shipping_cents=shipping_cents,
        delivered_on=delivered_on if status == Order.Status.DELIVERED else None,
        parcels=parcels_of(node),
        address=address_of(node),
        is_in_transit=journeys.is_in_transit(node),
        shop_total_cents=total,
        unpaid_cents=unpaid,
        gift_card_cents=_prepaid_cents(node, amounts),
        codes=dict(codes),
        shop_refunds_cents=refunds.total_cents,
        swap_refunds_cents=difference_cents,
        refunded_shipping_cents=refunds.shipping_cents,
        flaws={flaw: [] for flaw in sorted(flaws)},
        shop_id=shop_id,
        shop_updated_at=datetime.fromisoformat(node["updatedAt"]),
    )


def _order_fields(node: Node) -> Fields:
    billed, recipient = (
        (node.get(address) or {}).get("name") for address in ("billingAddress", "shippingAddress")
    )
    cells = {
        "order_number": node["name"],
        "email": node["email"],
        "name": billed or recipient,
        "ordered_at": node["createdAt"],
    }
    reader = CellReader(date_order="", decimal_mark="point")
    return Fields(as_cells(cells), reader, reader.read("currency", node["currencyCode"], ""))


def _item_fields(order: Fields, line: Node) -> Fields:
    variant = None if line.get("variantTitle") == _NO_VARIANT else line.get("variantTitle")
    cells = {"title": line["name"], "sku": line.get("sku"), "quantity": line["quantity"], "options": variant}
    return order.with_cells(as_cells(cells))


def _status(node: Node, payment: str, *, has_arrived: bool) -> str:
    fulfilment = keyword(node["displayFulfillmentStatus"])
    if statuses.is_cancelled(payment, fulfilment, has_date=bool(node.get("cancelledAt"))):
        return Order.Status.CANCELLED
    if has_arrived:
        return Order.Status.DELIVERED
    return Order.Status.SHIPPED if journeys.has_shipped(node) else Order.Status.PENDING


def _prepaid_cents(node: Node, amounts: Amounts) -> int:
    payments = (
        each
        for each in node.get("transactions") or ()
        if each["kind"] in ("SALE", "CAPTURE") and each["status"] == "SUCCESS"
    )
    return amounts.sum(
        (each for each in payments if statuses.is_prepaid(each.get("gateway") or "")), "amountSet"
    )
