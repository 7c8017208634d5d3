"""Every way to price an order from its rows, the likeliest first. Its totals then choose among them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from orders.imports.sheets.discounts import Discount, discount_ways, whole_cents
from orders.imports.sheets.sheet import Sheet, Values
from orders.imports.sheets.taxes import Tax, tax_ways
from orders.imports.sheets.values import stated
from orders.imports.text_cells import names_a_gift_card
from orders.money import allocate


class Listed(NamedTuple):
    cents: Sequence[int]  # By line, before discounts.
    doubt: str = ""  # As a discount's.


class Shipping(NamedTuple):
    cents: int
    doubt: str = ""


@dataclass
class Reading:
    lines: list[Values]
    listed: Listed
    discount: Discount
    shipping: Shipping
    tax: Tax

    @property
    def ways(self) -> list[Listed | Discount | Shipping | Tax]:
        return [self.listed, self.discount, self.shipping, self.tax]

    @cached_property
    def net(self) -> list[int]:
        """What each line costs after its own discount."""
        return [max(cents - off, 0) for cents, off in zip(self.listed.cents, self.discount.own, strict=True)]

    @cached_property
    def goods(self) -> list[int]:
        """What each line costs after its own discount and its share of the order's."""
        return after_discount(self.net, self.discount.shared, self.lines)

    @property
    def shipping_cents(self) -> int:
        return self.shipping.cents + self.tax.shipping

    def with_tax(self, amounts: Sequence[int]) -> list[int]:
        return [cents + tax for cents, tax in zip(amounts, self.tax.lines, strict=True)]


def after_discount(amounts: Sequence[int], discount: int, lines: list[Values]) -> list[int]:
    """Shops take nothing off a gift card, so the other lines bear the discount if they can."""
    if not discount:
        return list(amounts)
    cards = [cents * names_a_gift_card(line["title"]) for cents, line in zip(amounts, lines, strict=True)]
    if discount > sum(amounts) - sum(cards):
        cards = [0] * len(lines)
    others = [cents - card for cents, card in zip(amounts, cards, strict=True)]
    shares = allocate(max(sum(others) - discount, 0), others)
    return [share + card for share, card in zip(shares, cards, strict=True)]


def has_only_line_totals(lines: list[Values]) -> bool:
    is_priced = all("unit_price" in line or "line_price" in line for line in lines)
    return not is_priced and all("line_total" in line for line in lines)


def readings_of(lines: list[Values], currency: str, sheet: Sheet) -> Iterator[Reading]:
    for listed, discount in _prices_and_discounts(lines, sheet):
        yield from readings_with(lines, listed, discount, currency, sheet)


def readings_with(
    lines: list[Values], listed: Listed, discount: Discount, currency: str, sheet: Sheet
) -> Iterator[Reading]:
    for shipping in _shipping_ways(lines, sheet):
        goods = Reading(lines, listed, discount, shipping, Tax(())).goods
        for tax in tax_ways(lines, goods, shipping.cents, currency, sheet):
            yield Reading(lines, listed, discount, shipping, tax)


def _prices_and_discounts(lines: list[Values], sheet: Sheet) -> Iterator[tuple[Listed, Discount]]:
    if has_only_line_totals(lines):
        totals = [line["line_total"] for line in lines]
        ways = list(discount_ways(lines, totals, sheet))
        # They are after discounts, unless the order's total shows otherwise.
        shares = allocate(ways[0].shared, totals)
        offs = [0 if ways[0].is_rounded else sum(each) for each in zip(ways[0].own, shares, strict=True)]
        yield Listed([sum(each) for each in zip(totals, offs, strict=True)]), Discount(offs)
        for way in ways:
            if way.cents:
                yield Listed(totals), way
        return
    prices = [Listed([_line_price(line, line["quantity"]) for line in lines])]
    if (
        sheet.price_may_be_the_lines
        and (whole := [_line_price(line, 1) for line in lines]) != prices[0].cents
    ):
        prices.append(Listed(whole, "unit_price"))
    for listed in prices:
        yield from ((listed, discount) for discount in discount_ways(lines, listed.cents, sheet))


def _line_price(line: Values, units: int) -> int:
    if "line_price" in line or "unit_price" not in line:
        return int(line["line_price" if "line_price" in line else "line_total"])
    return whole_cents(units * line["unit_price"])


def _shipping_ways(lines: list[Values], sheet: Sheet) -> Iterator[Shipping]:
    by_row, costs = sum(line.get("shipping") or 0 for line in lines), stated(lines, "shipping")
    offs = [line.get("shipping_discount", 0) for line in lines]
    if sheet.is_amazons:
        yield Shipping(max(by_row - sum(offs), 0) + sum(line.get("gift_wrap", 0) for line in lines))
    elif len(costs) == 1 and any(offs):  # The cost may be before that discount, or after it.
        yield Shipping(max(costs[0] - max(offs), 0), "shipping_discount")
        yield Shipping(costs[0], "shipping_discount")
    elif len(costs) > 1:
        yield from (Shipping(by_row, "shipping"), Shipping(max(costs), "shipping"))
    else:
        yield Shipping(sum(costs))
        if by_row > sum(costs):
            yield Shipping(by_row, "shipping")
