"""Works out what was paid for each item, from figures that the export gives only for the whole order."""

import re
from collections.abc import Sequence
from decimal import Decimal

from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import Sale
from orders.imports.text_cells import keyword, names_a_gift_card
from orders.money import allocate
from orders.rules.flaws import Flaw

TAX_NAMES = tuple(f"tax_{number}_name" for number in range(1, 6))
_TAX_RATE = re.compile(r"(\d{1,2}(?:[.,]\d{1,6})?) ?%")
_RATE_STEP = Decimal("0.005")
_FALSE = ("false", "faux", "no", "non", "0")


def listed_cents(line: Fields) -> int:
    return int(line.required("quantity") * line.required("unit_price"))


def may_be_gift_card(item: Fields) -> bool:
    """Its name says so, and it bears no tax. A download or a service has the same flags, but not the name."""
    is_untaxed = "taxable" not in item.cells or _is_false(item, "taxable")
    return is_untaxed and names_a_gift_card(item.text("title"))


def _is_false(item: Fields, flag: str) -> bool:
    return keyword(item.text(flag)) in _FALSE


def price_sale(order: Fields, items: Sequence[Fields], tips_cents: int, rows: Sequence[Fields]) -> Sale:
    """An item keeps its own discount, and the order's is shared. `discount` may or may not count both."""
    listed = list(map(listed_cents, items))
    costs = [max(price - item.cents("line_discount"), 0) for item, price in zip(items, listed, strict=True)]
    sale = Sale(items, costs, listed, order.cents("shipping"))
    subtotal, discount = order.required("subtotal"), order.cents("discount")
    on_shipping = discount - (sum(listed) - subtotal)
    is_explained = subtotal == sum(costs) - discount or 0 <= on_shipping <= sale.shipping_cents
    if subtotal > sum(costs) or not is_explained:
        goods = min(max(sum(listed) - discount, 0), sum(costs))
        sale.flaws[Flaw.FIGURES_DIFFER] = [subtotal, goods]
        subtotal, on_shipping = goods, 0
    if subtotal < sum(costs):
        _share_discount(sale, sum(costs) - subtotal)

    rest = order.required("total") - subtotal - tips_cents
    sale.shipping_cents, added_tax, added_duties = _beyond_goods(order, rest, max(on_shipping, 0))
    if added_tax:
        _add_tax(sale, added_tax, {row.text(column) for row in rows for column in TAX_NAMES} - {""})
    sale.shipping_cents += tips_cents + added_duties
    return sale


def _share_discount(sale: Sale, cents: int) -> None:
    """Shopify takes an order's discount off everything but gift cards."""
    costs = sale.paid_cents
    goods = [0 if may_be_gift_card(item) else cost for item, cost in zip(sale.items, costs, strict=True)]
    if cards := [item for item, cost, each in zip(sale.items, costs, goods, strict=True) if cost != each]:
        are_sure = all(_is_false(card, "taxable") and _is_false(card, "requires_shipping") for card in cards)
        if any(goods) and (cents > sum(goods) or not are_sure):
            sale.flaws[Flaw.DISCOUNT_UNSURE] = []
        if cents > sum(goods):
            goods = list(costs)
    kept = allocate(sum(goods) - cents, goods)
    sale.paid_cents = [cost - each + share for cost, each, share in zip(costs, goods, kept, strict=True)]


def _beyond_goods(order: Fields, cents: int, off_shipping: int) -> tuple[int, int, int]:
    """The delivery, tax and duties that come nearest to `cents`.

    Only the total shows whether prices include tax and duties, and whether a discount was on delivery.
    """
    shipping, tax, duties = order.cents("shipping"), order.cents("tax"), order.cents("duties")
    if cents == shipping - off_shipping + duties:
        return cents - duties, 0, duties
    readings = (
        (charged, added_tax, added_duties)
        for added_duties in (duties, 0)
        for charged in (max(shipping - off_shipping, 0), shipping)
        for added_tax in (0, tax)
    )
    return min(readings, key=lambda reading: abs(sum(reading) - cents))


def _add_tax(sale: Sale, tax: int, names: set[str]) -> None:
    """Shares it in proportion, which is exact only if all that was taxed bore the same rate."""
    taxable = [
        0 if _is_false(item, "taxable") else paid
        for item, paid in zip(sale.items, sale.paid_cents, strict=True)
    ]
    bases = ([*taxable, sale.shipping_cents], [*taxable, 0])
    if fitting := [base for base in bases if any(base) and _is_at_one_rate(tax, base, names)]:
        weights = fitting[0]
    else:
        weights = bases[0] if any(bases[0]) else [*sale.paid_cents, sale.shipping_cents]
        if sum(map(bool, weights)) > 1:
            sale.flaws[Flaw.TAX_UNSURE] = []
    *shares, on_shipping = allocate(tax, weights)
    sale.listed_cents = [
        listed + (share * listed // paid if paid else 0)
        for listed, paid, share in zip(sale.listed_cents, sale.paid_cents, shares, strict=True)
    ]
    sale.paid_cents = [paid + share for paid, share in zip(sale.paid_cents, shares, strict=True)]
    sale.shipping_cents += on_shipping


def _is_at_one_rate(tax: int, base: Sequence[int], names: set[str]) -> bool:
    """Taxes such as "State Tax 6%" and "City Tax 2%" add up. One with no rate must come to a round one."""
    rates = [Decimal(rate.replace(",", ".")) / 100 for name in names for rate in _TAX_RATE.findall(name)]
    figures = sum(map(bool, base))  # Each tax is rounded on each of them.
    if not rates:
        round_rate = round(Decimal(tax) / sum(base) / _RATE_STEP) * _RATE_STEP
        return len(names) <= 1 and 2 * abs(sum(base) * round_rate - tax) <= figures
    readings = {sum(rates, Decimal()), *(rates if len(set(rates)) == 1 else ())}
    return any(abs(sum(base) * rate - tax) <= figures * len(rates) for rate in readings)
