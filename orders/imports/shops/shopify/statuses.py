"""What Shopify's words mean, alike in its export and its API. Statuses come as `keyword` spells them."""

from collections.abc import Sequence
from functools import lru_cache

from orders.imports.text_cells import keyword
from orders.money import share_of_units

REFUNDED = ("partiallyrefunded", "refunded")
TIP_TITLES = ("tip", "pourboire")
_PAID = ("", "paid", *REFUNDED)
_NOTHING_PAID = ("pending", "unpaid", "due", "overdue", "authorized", "expiring", "expired", "voided")
_PREPAID_GATEWAYS = ("giftcard", "cartecadeau", "storecredit", "créditmagasin", "créditenmagasin")


def is_cancelled(payment: str, fulfilment: str, *, has_date: bool) -> bool:
    return has_date or payment == "voided" or fulfilment == "restocked"


def unpaid_cents(payment: str, balance_cents: int, total_cents: int) -> int | None:
    """None if only part may have been paid, and the outstanding balance does not say how much."""
    if balance_cents > 0:
        return min(balance_cents, total_cents)
    if payment in _PAID:
        return 0
    return total_cents if payment in _NOTHING_PAID else None


def is_owed_for_unshipped(
    owed_cents: int, worths: Sequence[int], quantities: Sequence[int], unshipped: Sequence[int]
) -> bool:
    """Whether just the unshipped units are unpaid, as when an edit adds an item after payment."""
    return owed_cents == sum(map(share_of_units, worths, quantities, unshipped))


@lru_cache(maxsize=256)
def is_prepaid(gateway: str) -> bool:
    """A gift card, or Shopify's own store credit: neither can go back as money."""
    return keyword(gateway).removeprefix("shopify") in map(keyword, _PREPAID_GATEWAYS)
