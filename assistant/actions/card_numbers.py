"""Masks payment card numbers, which customers type when they want a refund."""

import re

_SEPARATOR = r"[ \u00a0\u202f\t\n._/–-]{1,3}"
_DIGIT_GROUPS = re.compile(rf"\d+(?:{_SEPARATOR}\d+)*")
# The networks' first digits and lengths. A checksum alone would mask one tracking number in ten.
_CARD = re.compile(r"(?:4\d|5[0-8]|2[2-7]|6\d|35)\d{14}(?:\d{3})?|3[47]\d{13}|3[0689]\d{12}")
MAX_DIGITS = 19


def mask_card_numbers(text: str) -> str:
    return _DIGIT_GROUPS.sub(lambda run: _mask_within(run[0]), text)


def _mask_within(run: str) -> str:
    """A run of digits may hold more than the card, such as an order number before and an expiry after."""
    groups = list(re.finditer(r"\d+", run))
    hidden: set[int] = set()
    for first in range(len(groups)):
        places: list[int] = []
        for group in groups[first : first + MAX_DIGITS]:
            places += range(group.start(), group.end())
            if len(places) > MAX_DIGITS:
                break
            if _is_card_number([int(run[place]) for place in places]):
                hidden.update(places[:-4])
    return "".join("•" if place in hidden else character for place, character in enumerate(run))


def _is_card_number(digits: list[int]) -> bool:
    if len(digits) < 14 or not _CARD.fullmatch("".join(map(str, digits))):
        return False
    doubled = (sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    return (sum(digits[::-2]) + sum(doubled)) % 10 == 0
