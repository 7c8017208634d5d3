"""What an order's refunds paid out, and for what. Shopify also records an edit's removals as refunds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from orders.connectors.shopify.nodes import Amounts, Node, is_cut_short, nodes_of
from orders.connectors.shopify.prices import PricedLine
from orders.imports.shops.shopify.statuses import REFUNDED
from orders.imports.text_cells import keyword
from orders.money import allocate, share_of_units
from orders.rules.flaws import Flaw

_DELIVERY = ""  # In place of a line's id.
_FAILED = ("FAILURE", "ERROR")


@dataclass
class Refunds:
    total_cents: int = 0
    cents: Counter[str] = field(default_factory=Counter)  # By line's id.
    units: Counter[str] = field(default_factory=Counter)  # Those for which something was paid out.
    withheld_cents: int = 0  # What the shop kept back of the things that it refunded, as a fee.
    flaws: set[Flaw] = field(default_factory=set)

    @property
    def shipping_cents(self) -> int:
        return self.cents[_DELIVERY]


def read_refunds(
    order: Node, lines: Sequence[PricedLine], amounts: Amounts, difference_cents: int
) -> Refunds:
    """`difference_cents` went back for a swap, and is left out."""
    found, goods = Refunds(), {line.id for line in lines}
    transactions = list(order.get("transactions") or ())
    for refund in order.get("refunds") or ():
        if any(
            is_cut_short(refund.get(name))
            for name in ("refundLineItems", "refundShippingLines", "transactions")
        ):
            found.flaws.add(Flaw.REFUND_UNSURE)
        transactions += nodes_of(refund.get("transactions"))
        _add_refund(found, refund, goods, amounts, includes_tax=order.get("taxesIncluded") is not False)
    paid_out = max(found.total_cents, amounts.of(order, "totalRefundedSet"))
    found.total_cents = paid_out - difference_cents

    if any(each["kind"] == "REFUND" and each["status"] not in ("SUCCESS", *_FAILED) for each in transactions):
        found.flaws.add(Flaw.REFUND_PENDING)
    elif keyword(order["displayFinancialStatus"] or "") in REFUNDED and not paid_out:
        found.flaws.add(Flaw.REFUND_UNSURE)
    elif not _accounts_for_removals(found, order, lines, amounts) and not order.get("cancelledAt"):
        found.flaws.add(Flaw.ITEMS_REMOVED)
    return found


def _add_refund(
    found: Refunds, refund: Node, goods: set[str], amounts: Amounts, *, includes_tax: bool
) -> None:
    """Its lines say what it was for, but only its transactions say what the customer got."""
    if transactions := nodes_of(refund.get("transactions")):
        done = (each for each in transactions if (each["kind"], each["status"]) == ("REFUND", "SUCCESS"))
        paid = amounts.sum(done, "amountSet")
    else:
        paid = amounts.of(refund, "totalRefundedSet")
    if not paid:
        return
    named = Counter[str]()
    for item in nodes_of(refund.get("refundLineItems")):
        target = item["lineItem"]["id"] if item["lineItem"]["id"] in goods else _DELIVERY  # Else a tip.
        tax = 0 if includes_tax else amounts.of(item, "totalTaxSet")
        named[target] += amounts.of(item, "subtotalSet") + tax
        found.units[target] += int(item["quantity"])
    carriage = nodes_of(refund.get("refundShippingLines"))
    named[_DELIVERY] += amounts.sum(carriage, "subtotalAmountSet")
    tax = amounts.sum(carriage, "taxAmountSet")
    # Where prices include tax, the schema does not say whether delivery's subtotal does.
    if not includes_tax or named.total() + tax == paid:
        named[_DELIVERY] += tax
    given = min(paid, named.total())
    found.cents.update(dict(zip(named, allocate(given, list(named.values())), strict=True)))
    found.withheld_cents += named.total() - given
    found.total_cents += paid


def _accounts_for_removals(
    found: Refunds, order: Node, lines: Sequence[PricedLine], amounts: Amounts
) -> bool:
    """An edit removes units with no money, which then follows in a refund that names nothing."""
    removed = {line.id: max(line.quantity - line.kept - found.units[line.id], 0) for line in lines}
    owed = {line.id: share_of_units(line.paid_cents, line.quantity, removed[line.id]) for line in lines}
    unnamed = found.total_cents - found.cents.total()
    if unnamed and abs(unnamed - sum(owed.values())) <= sum(removed.values()):  # Each unit is rounded.
        found.cents.update(dict(zip(owed, allocate(unnamed, list(owed.values())), strict=True)))
        return True
    current = "currentTotalPriceSet" if order.get("currentTotalPriceSet") else "totalPriceSet"
    lost = amounts.of(order, "totalPriceSet") - amounts.of(order, current)
    return (
        sum(owed.values()) <= unnamed
        and lost <= found.total_cents + found.withheld_cents
        and amounts.signed(order, "totalOutstandingSet") >= -found.withheld_cents
    )
