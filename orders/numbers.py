"""Matches an order number as a person types it against the numbers as the shop writes them."""

import re
from collections.abc import Callable, Sequence

from orders.characters import letters_and_digits, without_accents

# Words that people put before a number and that tell no two orders apart.
_LEAD_IN_WORD = "(?:commande|order|numero|number|num|reference|ref|cmde?|cde|no|nr|n)"
_LEAD_IN = re.compile(rf"^{_LEAD_IN_WORD}+(?=\d)")
_SERIES = re.compile(r"^[a-z]+(?=\d)")


def after_lead_in(typed: str) -> str:
    """What follows words such as "Commande n°", in lower case and without accents."""
    return re.sub(rf"^\W*(?:{_LEAD_IN_WORD}(?![a-z])\W*)*(?=\w)", "", without_accents(typed).casefold())


def _without_lead_in(number: str) -> str:
    return _LEAD_IN.sub("", letters_and_digits(number)).lstrip("0")


def _without_series(number: str) -> str:
    return _SERIES.sub("", letters_and_digits(number)).lstrip("0")


def matching_numbers(typed: str, numbers: Sequence[str]) -> list[str]:
    """The numbers that fit best: "#42" finds "CMD-0042" and "FR42", but "EN42" never finds "FR42"."""
    bare = _without_lead_in(typed)
    from_strict_to_loose: list[Callable[[str], bool]] = [
        lambda number: number == typed.strip(),
        lambda number: letters_and_digits(number) == letters_and_digits(typed) != "",
        lambda number: _without_lead_in(number) == bare != "",
        lambda number: _is_led_in(letters_and_digits(typed), letters_and_digits(number)),
        lambda number: _without_series(number) == bare != "",
    ]
    for fits in from_strict_to_loose:
        if found := [number for number in numbers if fits(number)]:
            return found
    return []


def _is_led_in(typed: str, number: str) -> bool:
    """Whether `typed` is a lead-in and then a number that starts with letters, as in "n° FR-1042"."""
    return typed.endswith(number) and _LEAD_IN.sub("", typed.removesuffix(number) + "0") == "0" != number


def bare_number(number: str) -> str:
    """Equal for the ways in which one shop's exports write one number, such as #01042 and 1042."""
    return number.removeprefix("#").lstrip("0").casefold()
