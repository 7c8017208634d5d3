"""Adds up a WooCommerce order's refunds, by line where the export says what each was for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from orders.imports.errors import BadRow
from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import Sale
from orders.money import allocate
from orders.rules.flaws import Flaw

DELIVERY, REMOVED_LINE = -1, -2  # Beside the places of the sale's items, from 0.
OUR_REASON = "[Comptoir "  # How the reason of each refund that we make begins.


@dataclass
class Refund:
    cents: int | None  # None if the shop does not say.
    is_itemised: bool = False  # Whether the export would show its lines. One made by amount has none.
    parts: Counter[int] = field(default_factory=Counter)  # The cents of those lines, by what they were for.
    units: Counter[int] = field(default_factory=Counter)


def our_reason(mark: str) -> str:
    return f"{OUR_REASON}{mark}]"


def refund_cents(order: Fields, written: str) -> int | None:
    """A refund that names only quantities has no amount, and the shop writes its total as "-"."""
    try:
        return abs(order.with_cells({"refunded": written}).signed_cents("refunded"))
    except BadRow:
        return None


def add_refunds(sale: Sale, refunds: Sequence[Refund]) -> None:
    sale.refunded_cents, is_itemised = 0, True
    cents, units = Counter[int](), Counter[int]()
    for refund in refunds:
        if refund.cents is None:
            sale.flaws[Flaw.REFUND_UNSURE] = []
        shares, amount = list(refund.parts.values()), refund.cents or 0
        sale.refunded_cents += amount
        is_itemised &= refund.is_itemised
        # The amount is what was paid out, whatever its lines say. What it has beyond them names no item.
        if any(shares) and amount <= sum(shares) + len(shares):
            shares = allocate(amount, shares)
        for target, share in zip(refund.parts, shares, strict=True):
            cents[target] += share
            units[target] += refund.units[target]
    if not is_itemised:
        return
    sale.facts["refunded_shipping_cents"] = cents[DELIVERY]
    for place, facts in enumerate(sale.line_facts):
        facts["refunded_cents"], facts["refunded_quantity"] = cents[place], units[place]
