"""After a swap, Shopify keeps the old units in the order and in its total. They were never the customer's."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from orders.connectors.shopify.journeys import shipped_units
from orders.connectors.shopify.nodes import Amounts, Node, nodes_of
from orders.connectors.shopify.prices import PricedLine
from orders.money import allocate, plain_amount, share_of_units


class Edited(NamedTuple):
    order: Node
    lines: list[PricedLine]
    difference_cents: int = 0  # Refunded because the new units are cheaper. Their price allows for it.


def without_swapped_units(order: Node, lines: list[PricedLine], amounts: Amounts) -> Edited:
    """The order as if it had been placed as it now is, provided that its payments prove that to the cent."""
    units, cents = _removals(order, amounts)
    charged = _paid(order.get("transactions") or (), ("SALE", "CAPTURE"), amounts)
    if not (units and charged):  # Cancelling an unpaid order also removes units with no money.
        return Edited(order, lines)
    shipped = shipped_units(order, lines)
    unshipped = Counter({line.id: line.quantity - shipped[line.id] for line in lines})
    total = amounts.of(order, "totalPriceSet") - cents.total()
    difference = charged - total
    unnamed = sum(
        _paid(nodes_of(refund.get("transactions")), ("REFUND",), amounts)
        for refund in order["refunds"]
        if not (nodes_of(refund.get("refundLineItems")) or nodes_of(refund.get("refundShippingLines")))
    )
    if order.get("presentmentCurrencyCode") not in (None, order["currencyCode"]):  # Each figure is rounded.
        difference = next((each for each in (0, unnamed) if abs(each - difference) <= len(lines)), difference)
    # If all their worth is owed back, they were removed and nothing took their place.
    if not (units <= unshipped and 0 <= difference <= unnamed and difference < cents.total() - units.total()):
        return Edited(order, lines)

    kept = [_without(line, units[line.id], cents[line.id]) for line in lines]
    _move_codes(lines, kept)
    total_set = {"shopMoney": {"amount": plain_amount(total, order["currencyCode"])}}
    return Edited(order | {"totalPriceSet": total_set}, [line for line in kept if line.quantity], difference)


def _removals(order: Node, amounts: Amounts) -> tuple[Counter[str], Counter[str]]:
    """The units that edits took off, and their worth, by line's id. Shopify files them as unpaid refunds."""
    units, cents = Counter[str](), Counter[str]()
    for refund in order.get("refunds") or ():
        if nodes_of(refund.get("transactions")) or amounts.of(refund, "totalRefundedSet"):
            continue
        for item in nodes_of(refund.get("refundLineItems")):
            tax = amounts.of(item, "totalTaxSet") if order.get("taxesIncluded") is False else 0
            units[item["lineItem"]["id"]] += int(item["quantity"])
            cents[item["lineItem"]["id"]] += amounts.of(item, "subtotalSet") + tax
    return units, cents


def _paid(transactions: Sequence[Node], kinds: Sequence[str], amounts: Amounts) -> int:
    done = (each for each in transactions if each["kind"] in kinds and each["status"] == "SUCCESS")
    return amounts.sum(done, "amountSet")


def _without(line: PricedLine, units: int, cents: int) -> PricedLine:
    left = line.quantity - units
    return PricedLine(
        line.node | {"quantity": left},
        share_of_units(line.listed_cents, line.quantity, left),
        max(line.paid_cents - cents, 0),
        {code: share_of_units(off, line.quantity, left) for code, off in line.code_cents.items()},
    )


def _move_codes(before: Sequence[PricedLine], after: Sequence[PricedLine]) -> None:
    """A code may be store credit, which the customer paid with. On the new units it is a manual discount."""
    lost = Counter[str]()
    for old, new in zip(before, after, strict=True):
        lost.update(old.code_cents)
        lost.subtract(new.code_cents)
    added = [line for line in after if line.quantity and _has_manual_discount(line)]
    for code, cents in (+lost).items() if added else ():
        room = [max(line.listed_cents - line.paid_cents - sum(line.code_cents.values()), 0) for line in added]
        for line, share in zip(added, allocate(min(cents, sum(room)), room), strict=True):
            line.code_cents[code] = line.code_cents.get(code, 0) + share


def _has_manual_discount(line: PricedLine) -> bool:
    applications = (
        each.get("discountApplication") or {} for each in line.node.get("discountAllocations") or ()
    )
    return any(each.get("__typename") == "ManualDiscountApplication" for each in applications)
