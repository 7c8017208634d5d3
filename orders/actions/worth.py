"""Gives each line of a record its worth: what was paid for it, in money, by gift card or with our credit."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from orders.actions.records import LineRecord, OrderRecord
from orders.money import allocate
from orders.rules.flaws import Flaw


class Spending(NamedTuple):
    """What one of our codes paid of an order."""

    cents: int
    is_sure: bool


@dataclass(slots=True)
class Worth:
    lines: list[int]  # In the order of their numbers, so the odd cents stay put when the shop reorders rows.
    shipping_cents: int
    discount_cents: int
    credit_cents: int = 0
    flaws: dict[str, list[int | str]] = field(default_factory=dict)
    spent: dict[str, Spending] = field(default_factory=dict)  # By code.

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
) -> None:
    """The shop takes our store credit for a discount, but the customer paid with it.

    `ours` gives the value of those of the order's `codes` that we issued.
    """
    rounding = len(items)  # The shop rounds each line, and its tax.
    is_basket_free = sum(worth.lines) <= rounding
    for code, value in ours.items():
        stated, weights = codes[code], discounts_by_line(worth, items)
        if all(item.code_cents is not None for item in items):
            weights = [(item.code_cents or {}).get(code, 0) for item in items]
            taken = stated = sum(weights)
        else:
            taken = min(worth.discount_cents, value if stated is None else stated)
            if worth.discount_cents - taken <= rounding:
                taken = worth.discount_cents
            elif len(codes) > len(ours) and sum(map(bool, weights)) > 1:
                worth.flaws[Flaw.CREDIT_UNSURE] = []
        if not taken or (stated is None and len(codes) > 1):
            worth.flaws[Flaw.CREDIT_UNSURE] = []
        # Where prices exclude tax, a code also takes off the tax on itself. Nobody paid that.
        add_credit(worth, taken if taken <= value + rounding else value, weights)
        spent = value if taken >= value - rounding else taken
        worth.spent[code] = Spending(spent, is_sure=stated is not None or is_basket_free)


def discounts_by_line(worth: Worth, items: list[LineRecord]) -> list[int]:
    listed = (item.quantity * item.unit_price_cents for item in items)
    return [max(price - cents, 0) for price, cents in zip(listed, worth.lines, strict=True)]


def add_credit(worth: Worth, cents: int, weights: list[int]) -> None:
    worth.lines = [paid + share for paid, share in zip(worth.lines, allocate(cents, weights), strict=True)]
    worth.credit_cents += cents
    worth.discount_cents = max(worth.discount_cents - cents, 0)


def check_total(worth: Worth, shop_total_cents: int) -> None:
    """An order that does not add up is never taken to be worth more than the shop says."""
    counted = worth.total_cents - worth.credit_cents
    if counted != shop_total_cents:
        worth.flaws[Flaw.TOTAL_DIFFERS] = [shop_total_cents, counted]
    if counted > shop_total_cents:
        worth.shipping_cents = min(worth.shipping_cents, shop_total_cents)
        worth.lines = allocate(shop_total_cents + worth.credit_cents - worth.shipping_cents, worth.lines)
