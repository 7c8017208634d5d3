"""The ways to read an order's tax: as part of its prices, or added to them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from orders.imports.sheets.sheet import Sheet, Values
from orders.imports.sheets.values import stated
from orders.money import allocate

_ADDED_AT_CHECKOUT = ("USD", "CAD")
# In thousandths of a percent. Only these few, so that a mix of two rates seldom passes for one.
_VAT_RATES = (2100, 2600, 5000, 5500, 6000, 7000, 8100, 10000, 19000, 20000, 21000, 22000, 23000)
_COMMONEST_RATE = (20000,)  # 20% of 105 is also 21% of 100.
_VAT_CURRENCIES = ("EUR", "GBP", "CHF")
_OTHER_RATES = (*range(4000, 10_500, 250), 8875, 14975, *range(11_000, 28_000, 1000))
_WHOLE = 100_000


class Tax(NamedTuple):
    """What is added to the prices."""

    lines: Sequence[int]
    shipping: int = 0
    doubt: str = ""  # As a discount's.
    is_share_unsure: bool = False


def row_taxes(lines: list[Values]) -> list[int]:
    column = "line_tax" if stated(lines, "line_tax") else "tax"
    return [line.get(column) or 0 for line in lines]


def tax_ways(
    lines: list[Values], goods: Sequence[int], shipping: int, currency: str, sheet: Sheet
) -> Iterator[Tax]:
    included = Tax([0] * len(lines))
    added = list(_added(lines, goods, shipping, currency, sheet))
    if not added:
        yield included
    elif sheet.says_before_tax or (sheet.is_amazons and currency in _ADDED_AT_CHECKOUT):
        yield added[0] if len(added) > 1 else added[0]._replace(doubt="")
        yield from (*added[1:], included._replace(doubt=added[0].doubt))
    else:
        is_unsure = not sheet.says_with_tax and _looks_added(added, sum(goods), shipping, currency)
        yield from (included._replace(doubt=added[0].doubt if is_unsure else ""), *added)


def _added(
    lines: list[Values], goods: Sequence[int], shipping: int, currency: str, sheet: Sheet
) -> Iterator[Tax]:
    by_row, of_order = row_taxes(lines), stated(lines, "tax")
    on_shipping = sum(line.get("shipping_tax", 0) + line.get("gift_wrap_tax", 0) for line in lines)
    if stated(lines, "line_tax") or on_shipping or (of_order and sheet.is_amazons):
        if shipping and len(of_order) == 1 and not on_shipping:  # The rest of the order's tax.
            on_shipping = max(of_order[0] - sum(by_row), 0)
        yield Tax(by_row, on_shipping, "line_tax")
        return
    if len(of_order) == 1:
        yield _shared_out(of_order[0], goods, shipping, currency)
    if len(of_order) > 1 or sum(map(bool, by_row)) > 1:
        yield Tax(by_row, 0, "tax")


def _shared_out(tax: int, goods: Sequence[int], shipping: int, currency: str) -> Tax:
    """Share the tax in proportion. That is exact if one rate gives it, with or without delivery."""
    slack, taxed = len(goods) // 2 + 1, []
    for rates in (_COMMONEST_RATE, _VAT_RATES, () if currency in _VAT_CURRENCIES else _OTHER_RATES):
        if taxed := [each for each in {0, shipping} if _is_at_a_rate(tax, sum(goods) + each, rates, slack)]:
            break
    weights = [*goods, taxed[0] if len(taxed) == 1 else shipping]
    *shares, on_shipping = allocate(tax, weights)
    return Tax(shares, on_shipping, "tax", is_share_unsure=len(taxed) != 1 and sum(map(bool, weights)) > 1)


def _looks_added(added: Sequence[Tax], goods: int, shipping: int, currency: str) -> bool:
    if currency not in _VAT_CURRENCIES:
        return currency in _ADDED_AT_CHECKOUT
    cases = [(sum(way.lines) + way.shipping, base) for way in added for base in (goods, goods + shipping)]
    slack = len(added[0].lines) // 2 + 1
    if any(_is_at_a_rate(tax, base - tax, _VAT_RATES, slack) for tax, base in cases):
        return False
    return any(_is_at_a_rate(tax, base, _VAT_RATES, slack) for tax, base in cases)


def _is_at_a_rate(tax: int, base: int, rates: Sequence[int], slack_cents: int) -> bool:
    return any(abs(base * rate - tax * _WHOLE) < slack_cents * _WHOLE for rate in rates)
