"""Gives each line of a record its worth: what was paid for it, in money, by gift card or with our credit."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from orders.actions.records import LineRecord, OrderRecord
from orders.money import allocate
from orders.rules.flaws import Flaw


@dataclass(slots=True)
class Worth:
    lines: list[int]  # In the order of their numbers, so the odd cents stay put when the shop reorders rows.
    shipping_cents: int
    discount_cents: int
    credit_cents: int = 0
    flaws: dict[str, list[int | str]] = field(default_factory=dict)
    spent: dict[str, int] = field(default_factory=dict)  # By code of ours, what it is known to have paid.

    @property
    def total_cents(self) -> int:
        return sum(self.lines) + self.shipping_cents


def worth_of(record: OrderRecord, items: list[LineRecord], discount_cents: int, shipping_cents: int) -> Worth:
    if record.states_line_payments:
        return Worth([item.paid_cents or 0 for item in items], shipping_cents, discount_cents)
    costs = [item.quantity * item.unit_price_cents for item in items]
    goods = sum(costs)
    lines = allocate(max(goods - discount_cents, 0), costs) if discount_cents else costs
    worth = Worth(lines, shipping_cents, min(discount_cents, goods))
    if discount_cents > goods:
        worth.flaws[Flaw.DISCOUNT_ABOVE_GOODS] = [discount_cents, goods]
    return worth


def count_credit(
    worth: Worth, items: list[LineRecord], codes: Mapping[str, int | None], ours: Mapping[str, int]
) -> dict[str, int]:
    """The shop takes our store credit for a discount, but the customer paid with it.

    `ours` gives the value of those of the order's `codes` that we issued. Returns how much of each was
    spent, where that is sure.
    """
    spent, rounding = {}, len(items)  # The shop rounds each line, and its tax.
    is_all_spent_on_goods = sum(worth.lines) <= rounding
    is_itemised = all(item.code_cents is not None for item in items)
    for code, value in ours.items():
        stated = codes[code]
        if is_itemised:
            weights = [(item.code_cents or {}).get(code, 0) for item in items]
            taken = stated = sum(weights)
        else:
            listed = (item.quantity * item.unit_price_cents for item in items)
            weights = [max(price - cents, 0) for price, cents in zip(listed, worth.lines, strict=True)]
            taken = min(worth.discount_cents, value if stated is None else stated)
            if worth.discount_cents - taken <= rounding:
                taken = worth.discount_cents
            elif len(codes) > len(ours) and sum(map(bool, weights)) > 1:
                worth.flaws[Flaw.CREDIT_UNSURE] = []
        if not taken or (stated is None and len(codes) > 1):
            worth.flaws[Flaw.CREDIT_UNSURE] = []
        elif stated is not None or is_all_spent_on_goods:
            spent[code] = value if abs(value - taken) <= rounding else min(taken, value)
        # Where prices exclude tax, a code also takes off the tax on itself. Nobody paid that.
        paid = taken if taken <= value + rounding else value
        worth.lines = [
            cents + share for cents, share in zip(worth.lines, allocate(paid, weights), strict=True)
        ]
        worth.credit_cents += paid
        worth.discount_cents = max(worth.discount_cents - paid, 0)
    return spent


def check_total(worth: Worth, shop_total_cents: int) -> None:
    """An order that does not add up is never taken to be worth more than the shop says."""
    counted = worth.total_cents - worth.credit_cents
    if counted != shop_total_cents:
        worth.flaws[Flaw.TOTAL_DIFFERS] = [shop_total_cents, counted]
    if counted > shop_total_cents:
        worth.shipping_cents = min(worth.shipping_cents, shop_total_cents)
        worth.lines = allocate(shop_total_cents + worth.credit_cents - worth.shipping_cents, worth.lines)
