"""The fee that a shop may charge for a change of mind: once a return, and only on goods that come back."""

from collections.abc import Mapping

from orders.money import share_of_units
from orders.rules.pricing import Balance, Price


def kept(remedy: str, fee_cents: int) -> int:
    """The part of a fee that comes off the amount."""
    return 0 if remedy == "replacement" else fee_cents


def fees_on(balance: Balance, price: Price, asked: Mapping[str, int]) -> dict[str, int]:
    """By remedy, those that are above zero. None eats into delivery, or into units that never shipped."""
    shipped_cents = sum(
        share_of_units(
            item.cents - item.refunded_cents,
            item.quantity,
            item.quantity - balance.lines[item.line].unshipped_among(item.quantity),
        )
        for item in price.items
    )
    capped = {remedy: min(cents, shipped_cents, price.total_cents) for remedy, cents in asked.items()}
    return {remedy: cents for remedy, cents in capped.items() if cents}
