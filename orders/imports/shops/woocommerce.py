"""What WooCommerce's exports share: their statuses, and amounts that leave tax out."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from orders.imports.errors import BadValue, excerpt
from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import Sale, check_items, does_not_add_up
from orders.imports.text import keyword, read_status
from orders.models import Order
from orders.money import allocate

_OWN_STATUSES = {
    "pendingpayment": Order.Status.PENDING,
    "checkoutdraft": Order.Status.CANCELLED,
    "trash": Order.Status.CANCELLED,
}
_REFUNDED = ("refunded", "rembourse", "remboursee")


def itemised_sale(order: Fields, items: Sequence[Fields], fees: Sequence[Fields]) -> Sale:
    """For the exports that give each line's total, after discounts."""
    check_items(items)
    shipping = order.cents("shipping") + order.cents("shipping_tax")
    charges = [fee.signed_cents("fee") + fee.signed_cents("fee_tax") for fee in fees]
    shipping += sum(charge for charge in charges if charge > 0)
    rebate = -sum(charge for charge in charges if charge < 0)  # Plugins give discounts as negative fees.
    costs = [item.required("line_total") + item.cents("line_tax") for item in items]
    listed = [item.cents("line_subtotal") + item.cents("line_subtotal_tax") for item in items]
    sale = Sale(items, costs, list(map(max, listed, costs)), shipping)
    if not any("line_tax" in item for item in items):
        on_fees = sum(fee.signed_cents("fee_tax") for fee in fees)
        add_tax(sale, max(order.cents("tax") - order.cents("shipping_tax") - on_fees, 0))
    # The shop rounds each figure, and the total apart from them.
    settle(order, sale, sum(sale.paid_cents) - rebate, slack_cents=len(items) + len(fees))
    return sale


def add_tax(sale: Sale, tax: int, *, on_shipping_too: bool = False) -> None:
    weights = [*sale.paid_cents, sale.shipping_cents if on_shipping_too else 0]
    if tax and sum(map(bool, weights)) > 1:
        sale.warnings.append(_("Tax is given only for the whole order: it was shared in proportion."))
    *shares, on_shipping = allocate(tax, weights)
    sale.paid_cents = [paid + share for paid, share in zip(sale.paid_cents, shares, strict=True)]
    sale.listed_cents = [listed + share for listed, share in zip(sale.listed_cents, shares, strict=True)]
    sale.shipping_cents += on_shipping


def settle(order: Fields, sale: Sale, goods_cents: int, *, slack_cents: int) -> None:
    """Make the lines add up to the shop's total, if only rounding keeps `goods_cents` from it."""
    left_for_goods = order.required("total") - sale.shipping_cents
    if left_for_goods < 0 or abs(left_for_goods - goods_cents) > slack_cents:
        raise does_not_add_up(order, "total", goods_cents + sale.shipping_cents)
    sale.paid_cents = allocate(left_for_goods, sale.paid_cents)


def complete(order: Fields, sale: Sale, refunds: Sequence[str] | None) -> Sale:
    """Add what is not a price. `refunds` is None if the export says nothing of them."""
    status = order.text("status").lower().removeprefix("wc-")
    sale.name = f"{order.text('first_name')} {order.text('last_name')}".strip()
    sale.status = _status(status, sale)
    if refunds is not None:
        amounts = (order.with_cells({"refunded": cell}).signed_cents("refunded") for cell in refunds)
        sale.refunded_cents = sum(map(abs, amounts))
    if keyword(status) in _REFUNDED:
        sale.refunded_cents = max(sale.refunded_cents or 0, order.cents("total"))
    return sale


def _status(cell: str, sale: Sale) -> str:
    try:
        return _OWN_STATUSES.get(keyword(cell)) or read_status(cell)
    except BadValue:  # Plugins add their own.
        warning = _("Unknown status “%(status)s”: taken as pending, so its returns will go to staff.")
        sale.warnings.append(warning % {"status": excerpt(cell)})
        return Order.Status.PENDING
