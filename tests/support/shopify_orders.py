"""The parts of an order as Shopify's schema describes them. Amounts are decimal strings."""

import csv
import io
import re
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal
from itertools import count, groupby

_IDS = count(14_000_000_001)


def money(amount):
    written = {"amount": str(float(amount or 0))}  # Shopify writes 12.0, even for yen.
    return {"shopMoney": written, "presentmentMoney": written}


def amount_of(bag):
    return Decimal(bag["shopMoney"]["amount"])


def tax(amount, percent=20.0):
    return {"ratePercentage": percent, "priceSet": money(amount)}


def discount(amount, code=None):
    application = {"__typename": "DiscountCodeApplication", "code": code}
    return {
        "allocatedAmountSet": money(amount),
        "discountApplication": application if code else {"__typename": "AutomaticDiscountApplication"},
    }


def line(title, quantity, price, sku=None, *, discounts=(), taxes=(), unshipped=0, **fields):
    return {
        "id": f"gid://shopify/LineItem/{next(_IDS)}",
        "name": title,
        "variantTitle": None,
        "sku": sku,
        "isGiftCard": False,
        "requiresShipping": True,
        "lineItemGroup": None,
        "variant": None,
        **dict.fromkeys(["quantity", "currentQuantity", "refundableQuantity"], quantity),
        "unfulfilledQuantity": unshipped,
        "originalUnitPriceSet": money(price),
        "discountAllocations": list(discounts),
        "taxLines": list(taxes),
    } | fields


def carriage(price, *taxes, title="Standard"):
    return {"title": title, "discountedPriceSet": money(price), "taxLines": list(taxes)}


def transaction(amount, gateway="shopify_payments", kind="SALE", status="SUCCESS"):
    payment = {"id": f"gid://shopify/OrderTransaction/{next(_IDS)}", "kind": kind, "status": status}
    is_manual = gateway in ("manual", "Cash on Delivery (COD)")
    return payment | {"gateway": gateway, "manualPaymentGateway": is_manual, "amountSet": money(amount)}


def parcel(number=None, delivered_at=None, *, holds=(), company=None, url=None, **fields):
    """`holds` has pairs of a line and a quantity."""
    return {
        "status": "SUCCESS",
        "displayStatus": "DELIVERED" if delivered_at else "FULFILLED",
        "requiresShipping": True,
        "deliveredAt": delivered_at,
        "trackingInfo": [{"number": number, "company": company, "url": url}],
        "createdAt": delivered_at or f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "estimatedDeliveryAt": None,
        "events": [],  # The earliest first.
        "fulfillmentLineItems": [{"lineItem": item, "quantity": quantity} for item, quantity in holds],
    } | fields


def event(status, happened_at, message=None):
    return {"status": status, "happenedAt": happened_at, "message": message, "estimatedDeliveryAt": None}


def shop_return(item, quantity, status="OPEN", refunded=0):
    returned = {"quantity": quantity, "refundedQuantity": refunded, "fulfillmentLineItem": {"lineItem": item}}
    return {"status": status, "returnLineItems": [{"__typename": "ReturnLineItem", **returned}]}


def exported_orders(text):
    """The first row of each order of a CSV, and the fields that the store which exported it would give."""
    for _name, group in groupby(csv.DictReader(io.StringIO(text)), key=lambda row: row["Name"]):
        rows = list(group)
        yield rows[0], _exported_fields(rows[0], rows)


def _exported_fields(first, rows):
    def figure(column, row=first):
        return Decimal(row.get(column) or 0)

    def rounded(amount):
        return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)

    def cost(row):
        return figure("Lineitem quantity", row) * figure("Lineitem price", row) - figure(
            "Lineitem discount", row
        )

    goods = [row for row in rows if row["Lineitem name"] != "Tip"]
    tips = sum(cost(row) for row in rows if row not in goods)
    includes_tax = figure("Total") == figure("Subtotal") + figure("Shipping") + tips
    percent = Decimal(re.search(r"([\d.]+)%", first.get("Tax 1 Name") or "20%")[1])
    discountable = [row for row in goods if not row["Lineitem name"].startswith("Gift Card")]
    discount_left, base_left = sum(map(cost, goods)) - figure("Subtotal"), sum(map(cost, discountable))
    tax_left, lines = figure("Taxes"), []
    for row in rows:
        share, taxes = 0, []
        if row in discountable:
            share = rounded(discount_left * cost(row) / base_left)
            discount_left, base_left = discount_left - share, base_left - cost(row)
        if row.get("Lineitem taxable") != "false" and tax_left:
            due = rounded((cost(row) - share) * percent / (100 + percent if includes_tax else 100))
            taxes, tax_left = [tax(min(due, tax_left), float(percent))], max(tax_left - due, 0)
        offs = [(figure("Lineitem discount", row), None), (share, first.get("Discount Code"))]
        quantity = int(row["Lineitem quantity"])
        is_shipped = (row.get("Lineitem fulfillment status") or first["Fulfillment Status"]) == "fulfilled"
        item = (row["Lineitem name"], quantity, row["Lineitem price"], row.get("Lineitem sku") or None)
        lines.append(
            line(
                *item,
                discounts=[discount(*off) for off in offs if off[0]],
                taxes=taxes,
                unshipped=0 if is_shipped else quantity,
                isGiftCard=row in goods and row not in discountable,
            )
        )
    return {
        "lines": lines,
        "shippingLines": [carriage(figure("Shipping"), tax(tax_left, float(percent)))],
        "taxesIncluded": includes_tax,
        "discountCodes": [first["Discount Code"]] if first.get("Discount Code") else [],
        "totalTipReceivedSet": money(tips),
        "totalTaxSet": money(figure("Taxes")),
        "totalOutstandingSet": money(figure("Outstanding Balance")),
        "totalRefundedSet": money(figure("Refunded Amount")),
    }
