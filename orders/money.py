"""Exact arithmetic on amounts. A "cent" is the smallest unit of its currency: a yen is one cent."""

from collections.abc import Sequence
from decimal import Decimal

from babel.numbers import format_currency, get_currency_precision


def to_cents(amount: Decimal, currency: str) -> int:
    cents = amount.scaleb(get_currency_precision(currency))
    if cents != cents.to_integral_value():
        raise ValueError(f"{amount} has more decimals than {currency} allows")
    return int(cents)


def from_cents(cents: int, currency: str) -> Decimal:
    return Decimal(cents).scaleb(-get_currency_precision(currency))


def plain_amount(cents: int, currency: str) -> str:
    """The form that programs and models read, such as "240.00"."""
    return f"{from_cents(cents, currency):f}"


def local_amount(cents: int, currency: str, language: str) -> str:
    """The form that people read, such as "240,00 €"."""
    return format_currency(from_cents(cents, currency), currency, locale=language)


def allocate(cents: int, weights: Sequence[int]) -> list[int]:
    """Split in proportion to the weights. Leftover cents go to the largest remainders, so none is lost."""
    if not any(weights):
        weights = [1] * len(weights)
    total = sum(weights)
    shares = [cents * weight // total for weight in weights]
    by_remainder = sorted(range(len(weights)), key=lambda index: -(cents * weights[index] % total))
    for index in by_remainder[: cents - sum(shares)]:
        shares[index] += 1
    return shares


def share_of_units(cents: int, units: int, taken: int) -> int:
    """What `taken` of `units` equal units are worth. The first ones carry the odd cents."""
    each, odd_cents = divmod(cents, units)
    return each * taken + min(odd_cents, taken)
