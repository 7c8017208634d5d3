"""Shares out a tax that an export gives only for the whole order. That is exact if there is one rate."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import Sale
from orders.money import allocate
from orders.rules.flaws import Flaw

# In percent. A tax that comes to none of these is a blend of several.
_VAT_RATES = (*range(1, 28), 0.9, 1.05, 1.75, 2.1, 2.5, 2.6, 3.8, 4.8, 5.5, 7.7, 8.1, 8.5, 9.5, 13.5, 25.5)
_RATES = {
    "CAD": (5, 11, 12, 13, 14, 14.975, 15),
    "USD": (*_VAT_RATES, *(step / 20 for step in range(1, 240)), *(step / 8 for step in range(1, 96))),
}
_HIGHEST_REDUCED_RATE = 10


def share_tax(order: Fields, sale: Sale, tax: int, *, may_be_on_shipping: bool = False) -> None:
    if not tax:
        return
    goods, rates = sum(sale.paid_cents), _RATES.get(order.currency, _VAT_RATES)
    # Each line's tax is rounded, and so is each price that it was worked out from.
    slack = (len(sale.items) + 1) / 2 + sum(item.required("quantity") for item in sale.items) / 8
    on_goods_alone = _rates_giving(tax, goods, rates, slack)
    if on_delivery := order.cents("shipping_tax"):  # Delivery bears the goods' own rate, or the full one.
        same = _rates_giving(on_delivery, order.cents("shipping"), rates, 1)
        on_goods_alone = [rate for rate in on_goods_alone if rate in same or rate <= _HIGHEST_REDUCED_RATE]
    on_all = may_be_on_shipping and _rates_giving(tax, goods + sale.shipping_cents, rates, slack)
    is_on_shipping = may_be_on_shipping and (on_all or not on_goods_alone)
    weights = [*sale.paid_cents, sale.shipping_cents if is_on_shipping else 0]
    if sum(map(bool, weights)) > 1:
        if on_all or on_goods_alone:
            sale.warnings.append(_("Tax is given only for the whole order: it was shared in proportion."))
        else:
            sale.flaws[Flaw.TAX_UNSURE] = []
    *shares, on_shipping = allocate(tax, weights)
    sale.listed_cents = [
        (listed * (paid + share) + paid // 2) // paid if paid else listed
        for listed, paid, share in zip(sale.listed_cents, sale.paid_cents, shares, strict=True)
    ]
    sale.paid_cents = [paid + share for paid, share in zip(sale.paid_cents, shares, strict=True)]
    sale.shipping_cents += on_shipping


def _rates_giving(tax: int, cents: int, rates: Sequence[float], slack: float) -> list[float]:
    return [rate for rate in rates if abs(cents * rate / 100 - tax) <= slack]
