"""Finds and masks payment card numbers, which customers type when they want a refund.

Masking cannot be undone, and one long number in ten passes the checksum. So a number must also be grouped
as cards are, and have a card network's first digits and length.
"""

import re
from collections.abc import Iterator

_GAP = r"[\s.,_/\u2010-\u2015-]{1,4}"
_GROUPED_AS_A_CARD = re.compile(
    rf"""(?<!\d)(?=(
        \d{{14,19}}
      | \d{{4}}(?:{_GAP}\d{{4}}){{3}}
      | \d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}}
      | \d{{8}}{_GAP}\d{{8}}
    )(?!\d))""",
    re.VERBOSE,
)
_NETWORKS = re.compile(r"(?:4\d|5[0-8]|2[2-7]|6\d|35)\d{14}(?:\d{3})?|3[47]\d{13}|3[0689]\d{12}")
# An IBAN and a US parcel number are written in fours too. A SIRET has a Diners card's length and checksum.
_LOOKALIKES = re.compile(
    r"\b(?i:[a-z]{2}\d\d)(?: [A-Z\d]{4}){3,7}|\b9[1-5]\d\d(?: \d{4}){4} \d\d"
    r"|\b(?i:siret)\b\D{0,20}\d{14}(?!\d)"
)
_ANY_GROUPING = re.compile(rf"\+?\d(?:(?:{_GAP})?\d)*")
_SIRET_DIGITS = 14


def mask_card_numbers(text: str) -> str:
    characters = list(text)
    for places in _grouped_as_cards(text):
        if _is_card_number([int(text[place]) for place in places]):
            for place in places[:-4]:
                characters[place] = "•"
    return "".join(characters)


def may_hold_a_card_number(text: str) -> bool:
    """Wider than what is masked, since a refusal loses nothing: a mistyped or oddly grouped card counts."""
    numbers = ["".join(text[place] for place in places) for places in _grouped_as_cards(text)]
    numbers += [re.sub(r"[^\d+]", "", each) for each in _ANY_GROUPING.findall(text)]
    return mask_card_numbers(text) != text or any(
        len(number) > _SIRET_DIGITS and _NETWORKS.fullmatch(number) for number in numbers
    )


def _grouped_as_cards(text: str) -> Iterator[list[int]]:
    """The places of each such number's digits."""
    spared = [found.span() for found in _LOOKALIKES.finditer(text)]
    for found in _GROUPED_AS_A_CARD.finditer(text):
        places = [place for place in range(*found.span(1)) if text[place].isdecimal()]
        if not any(start <= places[0] < end for start, end in spared):
            yield places


def _is_card_number(digits: list[int]) -> bool:
    doubled = (sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    has_checksum = (sum(digits[::-2]) + sum(doubled)) % 10 == 0
    return has_checksum and bool(_NETWORKS.fullmatch("".join(map(str, digits))))
