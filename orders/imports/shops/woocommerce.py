"""Prices an order of any of WooCommerce's exports, whose amounts leave tax out."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from orders.imports.amounts import number_readings
from orders.imports.errors import empty_cell
from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import Sale, check_items
from orders.imports.shops.woocommerce_lines import line_facts, whole_units
from orders.imports.shops.woocommerce_taxes import share_tax
from orders.imports.text_cells import names_a_gift_card
from orders.money import allocate
from orders.rules.flaws import Flaw

Codes = Mapping[str, int | None]


def itemised_sale(
    order: Fields, items: Sequence[Fields], fees: Sequence[Fields], gift_card_cents: int = 0
) -> Sale:
    """A sale from an export that gives each line's total after discounts."""
    shipping, rebate, by_gift_card = with_tax(order, "shipping", "shipping_tax"), 0, 0
    for fee in fees:  # Plugins give discounts, and take gift cards, as negative fees.
        if (charge := fee.signed_cents("fee") + fee.signed_cents("fee_tax")) >= 0:
            shipping += charge
        elif names_a_gift_card(fee.text("title")):
            by_gift_card -= charge
        else:
            rebate -= charge
    goods, costs, listed = [], [], []
    for item in items:
        if item.cells.get("line_total", "").startswith("-"):  # A discount, entered as a product.
            rebate -= item.signed_cents("line_total") + item.signed_cents("line_tax")
            continue
        if "line_total" not in item.cells:
            raise empty_cell("line_total")
        if item.cells.get("quantity") == "0" and not item.cents("line_total"):  # Taken off the order.
            continue
        goods.append(whole_units(item))
        costs.append(cost := with_tax(item, "line_total", "line_tax"))
        listed.append(max(_listed_cents(item, cost), cost) if "line_subtotal" in item.cells else cost)
    check_items(goods)
    sale = Sale(goods, costs, listed, shipping, line_facts=line_facts(goods, costs))
    if "tax" in order and not any("line_tax" in item for item in goods):
        on_fees = sum(fee.signed_cents("fee_tax") for fee in fees)
        share_tax(order, sale, max(order.cents("tax") - order.cents("shipping_tax") - on_fees, 0))
    # A plugin may show one card both in its own field and as a fee.
    if gift_card_cents := max(gift_card_cents, by_gift_card):
        sale.facts["gift_card_cents"] = gift_card_cents
    # The shop rounds each figure, and the total apart from them.
    settle(order, sale, rebate, slack_cents=len(items) + len(fees))
    return sale


def with_tax(fields: Fields, amount: str, tax: str) -> int:
    """Rounded once, since a shop that rounds tax only in its totals keeps fractions of a cent in both."""
    if tax not in fields.cells:
        return fields.cents(amount)
    cents = fields.cents(amount) + fields.cents(tax)
    if len(fields.cells[tax].partition(".")[2]) > 3 and amount in fields:
        exact = sum(number_readings(fields.text(name)).get("point", Decimal(0)) for name in (amount, tax))
        once = fields.with_cells({amount: f"{exact:.6f}"}).cents(amount)
        return once if abs(once - cents) <= 1 else cents
    return cents


def _listed_cents(item: Fields, cost: int) -> int:
    if "line_subtotal_tax" in item:
        return with_tax(item, "line_subtotal", "line_subtotal_tax")
    subtotal, total = item.cents("line_subtotal"), item.cents("line_total")
    return (subtotal * cost + total // 2) // total if total else subtotal


def settle(order: Fields, sale: Sale, rebate_cents: int, *, slack_cents: int) -> None:
    """Take the rebate off, and absorb the shop's rounding. Any wider gap makes the saved order doubtful."""
    total = sale.facts["shop_total_cents"] = order.required("total") + sale.facts.get("gift_card_cents", 0)
    cost = sum(sale.paid_cents)
    if rebate_cents > cost + slack_cents:
        sale.flaws[Flaw.DISCOUNT_ABOVE_GOODS] = [rebate_cents, cost]
        sale.shipping_cents = max(sale.shipping_cents + cost - rebate_cents, 0)
    goods = max(cost - rebate_cents, 0)
    if abs(total - sale.shipping_cents - goods) <= slack_cents:
        goods = max(total - sale.shipping_cents, 0) if goods else 0
        sale.shipping_cents = total - goods
    if goods != cost:
        sale.paid_cents = allocate(goods, sale.paid_cents)


def add_codes(order: Fields, sale: Sale, codes: Codes) -> None:
    """A code may be our store credit, which can be added back only to lines that show their discount."""
    sale.facts["codes"] = codes
    if not codes:
        return
    has_subtotals = all("line_subtotal" in item for item in sale.items)
    # Nothing tells the tax rate of a line that cost nothing, unless the order shows that the shop adds none.
    is_untaxed = order.cents("total") and not order.cents("tax")
    is_shown = has_subtotals and all(
        paid or is_untaxed or not listed or "line_subtotal_tax" in item
        for item, paid, listed in zip(sale.items, sale.paid_cents, sale.listed_cents, strict=True)
    )
    if None not in codes.values():
        taken = sum(filter(None, codes.values()))
        if len(sale.items) == 1 and not is_shown:
            sale.listed_cents = [sale.paid_cents[0] + taken]
            return
        discount = sum(sale.listed_cents) - sum(sale.paid_cents)
        is_shown = has_subtotals and discount >= taken - len(sale.items) - len(codes)
    if not is_shown:
        for facts in sale.line_facts:
            facts["code_cents"] = {}
