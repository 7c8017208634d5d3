"""What was paid for each line and for delivery, from the discounts and taxes that Shopify put on each."""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

from orders.connectors.shopify.nodes import Amounts, Node, nodes_of
from orders.imports.shops.shopify.statuses import TIP_TITLES
from orders.imports.text_cells import keyword, tidy
from orders.money import allocate


@dataclass
class PricedLine:
    """Its amounts include tax, and count the units that were later refunded or removed."""

    node: Node
    listed_cents: int
    paid_cents: int
    code_cents: dict[str, int]

    @property
    def id(self) -> str:
        return str(self.node["id"])

    @property
    def quantity(self) -> int:
        return int(self.node["quantity"])

    @property
    def kept(self) -> int:
        """The units that were neither refunded nor removed."""
        counts = (self.node.get("currentQuantity"), self.node.get("refundableQuantity"), self.quantity)
        return max(min(int(count) for count in counts if count is not None), 0)

    @property
    def unshipped(self) -> int:
        return min(int(self.node.get("unfulfilledQuantity") or 0), self.kept)


def price_order(order: Node, amounts: Amounts) -> tuple[list[PricedLine], int]:
    """The goods, and the cents for delivery, which takes in tips, duties and fees."""
    adds_tax = order.get("taxesIncluded") is False
    nodes = [node for node in nodes_of(order["lineItems"]) if node["quantity"]]
    lines = [_price_line(node, amounts, adds_tax=adds_tax) for node in nodes]
    carriage = nodes_of(order.get("shippingLines"))
    shipping = amounts.sum(carriage, "discountedPriceSet")
    if adds_tax:
        shipping += sum(amounts.sum(each.get("taxLines"), "priceSet") for each in carriage)
    duties, fees = (amounts.of(order, f"originalTotal{kind}Set") for kind in ("Duties", "AdditionalFees"))
    shipping += fees + (0 if order.get("dutiesIncluded") else duties)
    gap = amounts.of(order, "totalPriceSet") - sum(line.paid_cents for line in lines) - shipping

    tip = amounts.of(order, "totalTipReceivedSet")
    unstocked = [line for line in lines if not (line.node.get("sku") or line.node.get("isGiftCard"))]
    tips = [line for line in unstocked if keyword(line.node["name"]) in TIP_TITLES]
    if tip and not tips:
        if 2 * gap > tip:  # It has no line.
            shipping, gap = shipping + tip, gap - tip
        else:  # Its line is named in the customer's language.
            tips = [line for line in unstocked if line.paid_cents == tip][-1:]
    shipping += sum(line.paid_cents for line in tips)
    goods = [line for line in lines if line not in tips]

    placed_tax = sum(amounts.sum(each.get("taxLines"), "priceSet") for each in (*nodes, *carriage))
    if (duties or fees) and 0 < gap == amounts.of(order, "totalTaxSet") - placed_tax:
        shipping += gap  # The tax on them.
    elif order.get("presentmentCurrencyCode") not in (None, order["currencyCode"]):
        _absorb_conversion(goods, gap)
    return goods, shipping


def _price_line(node: Node, amounts: Amounts, *, adds_tax: bool) -> PricedLine:
    listed = int(node["quantity"]) * amounts.of(node, "originalUnitPriceSet")
    discounts = Counter[str]()  # By code. Automatic and manual ones have none.
    for allocation in node.get("discountAllocations") or ():
        code = (allocation.get("discountApplication") or {}).get("code") or ""
        discounts[tidy(code).upper()] += amounts.of(allocation, "allocatedAmountSet")
    paid = max(listed - discounts.total(), 0)
    if adds_tax and node.get("taxLines"):
        tax = amounts.sum(node["taxLines"], "priceSet")
        rate = sum(Decimal(str(each.get("ratePercentage") or 0)) for each in node["taxLines"])
        listed += tax * listed // paid if paid else round(listed * rate / 100)
        paid += tax
    shares = (
        zip(discounts, allocate(listed - paid, list(discounts.values())), strict=True) if discounts else ()
    )
    return PricedLine(node, listed, paid, {code: cents for code, cents in shares if code})


def _absorb_conversion(lines: list[PricedLine], gap: int) -> None:
    """Shopify converts each figure from the customer's currency, and rounds each on its own."""
    paid = [line.paid_cents for line in lines]
    if gap and abs(gap) <= min(sum(line.quantity + 1 for line in lines), sum(paid)):
        for line, cents in zip(lines, allocate(sum(paid) + gap, paid), strict=True):
            line.paid_cents = cents
