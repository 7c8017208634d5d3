"""Tells staff why an order is doubtful."""

from babel.numbers import format_currency
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from orders.money import from_cents
from orders.rules.flaws import Flaw, Flaws

_REASONS = {
    Flaw.TOTAL_DIFFERS: _("The shop's total is {0}, but the order's other figures come to {1}."),
    Flaw.FIGURES_DIFFER: _("A subtotal or a line's total is {0}, but its prices and discounts come to {1}."),
    Flaw.DISCOUNT_ABOVE_GOODS: _("The discount of {0} is more than the items cost ({1})."),
    Flaw.DISCOUNT_UNSURE: _("The data does not show how much of the discount was for each item."),
    Flaw.TAX_UNSURE: _("The data does not show how much of the tax was for each item."),
    Flaw.COLUMN_UNSURE: _("The column “{0}” can be read in several ways, and no total settles which."),
    Flaw.CREDIT_UNSURE: _("The data does not show how much of each item was paid with store credit."),
    Flaw.PARTLY_SHIPPED: _("Only part of the order has shipped, and the data does not show which."),
    Flaw.ITEMS_REMOVED: _("Items were taken off the order with no refund, by an edit or an exchange."),
    Flaw.SWAP_UNSURE: _(
        "An exchange gave back {0}, and the shop has changed the order since. Do not pay that again."
    ),
    Flaw.DIFFERENCE_UNSEEN: _(
        "An exchange cost {0} more, which the shop's total lacks. If it was paid, it is owed back too."
    ),
    Flaw.PAYMENT_UNSURE: _("The data does not show that the order was paid in full."),
    Flaw.GIFT_CARD_UNSURE: _("A gift card or store credit paid part of the order, for an unknown amount."),
    Flaw.REFUND_UNSURE: _("The shop has made a refund whose amount is unknown."),
    Flaw.REFUND_PENDING: _("The shop has begun a refund that is not paid out yet."),
    Flaw.UNKNOWN_STATUS: _("The status “{0}” is unknown, so the order may or may not have shipped."),
}


def reasons_for(flaws: Flaws | None, currency: str) -> list[str]:
    def quoted(figure: int | str) -> str:
        if isinstance(figure, str):
            return figure
        return format_currency(from_cents(figure, currency), currency, "0.00 ¤¤", locale=get_language()[:2])

    found = flaws or {}
    return [reason.format(*map(quoted, found[flaw])) for flaw, reason in _REASONS.items() if flaw in found]
