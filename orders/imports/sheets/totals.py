"""Checks a way of pricing an order against the totals that its rows state."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from orders.imports.sheets.interpretations import Reading, after_discount, has_only_line_totals
from orders.imports.sheets.sheet import VAGUE_TOTALS, Scope, Sheet, Values
from orders.imports.sheets.taxes import row_taxes
from orders.imports.sheets.values import stated
from orders.money import allocate

Scopes = Mapping[str, Sequence[Scope]]  # What each of an order's totals may be, by column.


class Fit(NamedTuple):
    reading: Reading
    paid: list[int]  # By line.
    shop_total: int | None = None

    @property
    def outcome(self) -> tuple[list[int], int]:
        return self.paid, self.reading.shipping_cents


def scopes_of(lines: list[Values], sheet: Sheet) -> dict[str, list[Scope]]:
    """Whether each total column may be a line's or the order's. Line totals come first."""
    scopes = {}
    for column in ("line_total", *VAGUE_TOTALS, "order_total"):
        filled = [line.get(column) is not None for line in lines]
        if not any(filled):
            continue
        if column not in VAGUE_TOTALS:
            scopes[column] = [Scope.LINE if column == "line_total" else Scope.ORDER]
        elif column in sheet.scopes:
            scopes[column] = [sheet.scopes[column]]
        elif len(stated(lines, column)) > 1:
            scopes[column] = [Scope.LINE]
        else:
            scopes[column] = [Scope.ORDER, Scope.LINE] if all(filled) else [Scope.ORDER]
    if has_only_line_totals(lines):
        del scopes["line_total"]  # They are its prices.
    return dict(sorted(scopes.items(), key=lambda each: Scope.ORDER in each[1]))


def order_total(lines: list[Values], column: str) -> int:
    return int(min(stated(lines, column), default=0))


def fit(reading: Reading, scopes: Scopes, gift_card_cents: int) -> Fit | None:
    found = Fit(reading, reading.with_tax(reading.goods))
    for column, each in scopes.items():
        if Scope.ORDER in each and (whole := _as_order_total(found, column, gift_card_cents)):
            found = whole
        elif Scope.LINE in each and (paid := _as_line_totals(found, column)):
            found = found._replace(paid=paid)
        else:
            return None
    return found


def _as_order_total(found: Fit, column: str, gift_card_cents: int) -> Fit | None:
    reading, lines = found.reading, found.reading.lines
    if len(stated(lines, column)) > 1:
        return None
    is_rounded = reading.discount.is_rounded or any(line["quantity"] % 1 for line in lines)
    # Some shops leave what a gift card paid out of their total.
    for total in (order_total(lines, column), order_total(lines, column) + gift_card_cents):
        goods = total - reading.shipping_cents
        if goods == sum(found.paid):
            return found._replace(shop_total=total)
        if is_rounded and goods >= 0 and abs(goods - sum(found.paid)) <= len(lines):
            return Fit(reading, allocate(goods, found.paid), total)
    return None


def _as_line_totals(found: Fit, column: str) -> list[int] | None:
    """What each line was paid, if the column agrees. Shops state it before or after discounts and tax."""
    reading, lines = found.reading, found.reading.lines
    totals = [line.get(column) for line in lines]
    # A unit price may have been rounded, and so may what we work out from a rate or a measure.
    slacks = [
        int(line["quantity"] // 2) + (reading.discount.is_rounded or line["quantity"] % 1 > 0)
        for line in lines
    ]

    def agree(amounts: Sequence[int]) -> bool:
        figures = zip(totals, amounts, slacks, strict=True)
        return all(total is None or abs(total - cents) <= slack for total, cents, slack in figures)

    def where_stated(amounts: Sequence[int]) -> list[int]:
        return [cents if total is None else total for total, cents in zip(totals, amounts, strict=True)]

    before_shared, shared = reading.with_tax(reading.net), reading.discount.shared
    if agree(before_shared):
        is_taxed_after = shared and any(reading.tax.lines)
        return found.paid if is_taxed_after else after_discount(where_stated(before_shared), shared, lines)
    paid = where_stated(found.paid)
    is_within_prices = all(cents <= most for cents, most in zip(paid, before_shared, strict=True))
    if (
        shared
        and is_within_prices
        and abs(sum(paid) - sum(found.paid)) <= len(lines) * reading.discount.is_rounded
    ):
        return paid
    earlier = [reading.goods, reading.net, reading.listed.cents, reading.with_tax(reading.listed.cents)]
    if column == "line_total" and not any(reading.tax.lines):
        earlier.append([cents - tax for cents, tax in zip(reading.net, row_taxes(lines), strict=True)])
    return found.paid if any(map(agree, earlier)) else None
