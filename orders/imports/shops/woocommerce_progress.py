"""How far a WooCommerce order has got: whether it was paid, shipped, cancelled or refunded in full."""

import re

from django.utils.translation import gettext as _

from orders.imports.errors import BadRow, excerpt
from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import Sale
from orders.imports.text_cells import keyword, means_in_transit, status_key
from orders.models import Order
from orders.rules.flaws import Flaw

_PENDING, _DELIVERED, _CANCELLED = Order.Status.PENDING, Order.Status.DELIVERED, Order.Status.CANCELLED

# Statuses, by `status_key`. Some exports write them in the shop's language.
_DRAFTS = ("checkoutdraft", "draft", "brouillon")
_OWN = {
    **dict.fromkeys(("pendingpayment", "attentepaiement"), _PENDING),
    **dict.fromkeys((*_DRAFTS, "trash", "corbeille"), _CANCELLED),
}
_AWAITING_PAYMENT = frozenset(
    (
        *("pending", "pendingpayment", "attentepaiement", "enattentedepaiement", "onhold", "enattente"),
        *("failed", "echoue", "echouee", *_DRAFTS),
    )
)
_PROCESSING = ("processing", "encours", "encoursdetraitement")
_COMPLETED = ("completed", "termine", "terminee")
_REFUNDED = ("refunded", "rembourse", "remboursee")
_PARTLY_SHIPPED = ("lpcpartialexp", "colissimopartialexpedition", "colissimoexpeditionpartielle")
_CASH_ON_DELIVERY = ("cod", "cashondelivery", "paiementalalivraison", "contreremboursement")
_NO_DATE = re.compile(r"\b(?:1970|0000)\b|^0$")


def add_progress(order: Fields, sale: Sale, *, dates_payments: bool) -> Sale:
    """Call it last. `dates_payments` is whether the export has a field for the date of payment."""
    written = order.text("status")
    key, was_completed = status_key(written), _is_dated(order, "completed_at")
    sale.name = f"{order.text('first_name')} {order.text('last_name')}".strip()
    try:
        sale.status = order.reader.read("status", written, order.currency)
    except BadRow:
        sale.status = _OWN.get(key, _PENDING)
        if key not in _OWN:
            sale.flaws[Flaw.UNKNOWN_STATUS] = [excerpt(written)]
            warning = _("Unknown status “%(status)s”: taken as pending, so its returns will go to staff.")
            sale.warnings.append(warning % {"status": excerpt(written)})
    sale.facts["is_in_transit"] = means_in_transit(written)
    if key in _PARTLY_SHIPPED:
        sale.flaws[Flaw.PARTLY_SHIPPED] = []
    if key in _REFUNDED:
        sale.refunded_cents = max(sale.refunded_cents or 0, order.cents("total"))
        # The shop says so once all the money is back. Goods that a card or a code paid may have been kept.
        if (sale.facts.get("gift_card_cents") or sale.facts.get("codes")) and was_completed:
            sale.status = Order.Status.SHIPPED
    if sale.status == _CANCELLED and was_completed:
        for item, facts in zip(sale.items, sale.line_facts, strict=True):
            facts["shipped_quantity"] = item.required("quantity")
    if (is_paid := _is_paid(order, key, sale.status, dates_payments=dates_payments)) is not None:
        sale.facts["unpaid_cents"] = 0 if is_paid else order.cents("total")
    return sale


def _is_paid(order: Fields, key: str, status: str, *, dates_payments: bool) -> bool | None:
    if _is_dated(order, "paid_at") or key in _COMPLETED or key in _REFUNDED or status == _DELIVERED:
        return True
    # Cash on delivery is "processing" from the start, and paid only once it is completed.
    if key in _AWAITING_PAYMENT or keyword(order.text("payment_method")) in _CASH_ON_DELIVERY:
        return False
    if key in _PROCESSING or status == Order.Status.SHIPPED:
        return True
    return False if dates_payments else None


def _is_dated(order: Fields, column: str) -> bool:
    """PHP writes a missing date as the first day of 1970, or as zeros."""
    return column in order and not _NO_DATE.search(order.text(column))


def completed_at(order: Fields) -> str:
    """The nearest that WooCommerce has to a day of shipping."""
    return order.text("completed_at") if _is_dated(order, "completed_at") else ""
