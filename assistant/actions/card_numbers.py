"""Masks payment card numbers, which customers type when they want a refund.

Masking cannot be undone, and one long number in ten passes the checksum. So a number must also be grouped
as cards are, and have a card network's first digits and length.
"""

import re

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
# An IBAN and a US parcel number are written in fours too.
_LOOKALIKES = re.compile(r"\b(?i:[a-z]{2}\d\d)(?: [A-Z\d]{4}){3,7}|\b9[1-5]\d\d(?: \d{4}){4} \d\d")


def mask_card_numbers(text: str) -> str:
    spared = [found.span() for found in _LOOKALIKES.finditer(text)]
    characters = list(text)
    for found in _GROUPED_AS_A_CARD.finditer(text):
        places = [place for place in range(*found.span(1)) if text[place].isdecimal()]
        is_spared = any(start <= places[0] < end for start, end in spared)
        if not is_spared and _is_card_number([int(text[place]) for place in places]):
            for place in places[:-4]:
                characters[place] = "•"
    return "".join(characters)


def _is_card_number(digits: list[int]) -> bool:
    doubled = (sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    has_checksum = (sum(digits[::-2]) + sum(doubled)) % 10 == 0
    return has_checksum and bool(_NETWORKS.fullmatch("".join(map(str, digits))))
