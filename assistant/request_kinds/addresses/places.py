"""Countries and their postcodes, and whether two addresses are the same."""

import re

from assistant.language.words import fold
from orders.imports.errors import BadValue
from orders.imports.places import names_a_pickup_point, read_country
from orders.postal_addresses import Address

_FOUR, _FIVE = r"[0-9]{4}", r"[0-9]{5}"
POSTCODES = {  # A pattern, and an example.
    **dict.fromkeys(("FR", "DE", "ES", "IT", "FI", "MC"), (_FIVE, "12345")),
    **dict.fromkeys(("GP", "MQ", "GF", "RE", "YT"), (r"97[0-9]{3}", "97100")),
    **dict.fromkeys(("BE", "CH", "AT", "DK", "NO", "AU"), (_FOUR, "1234")),
    "LU": (rf"(L-)?{_FOUR}", "1234"),
    "NL": (rf"{_FOUR} ?[A-Z]{{2}}", "1234 AB"),
    "PT": (rf"{_FOUR}-[0-9]{{3}}", "1234-567"),
    "PL": (r"[0-9]{2}-[0-9]{3}", "12-345"),
    "SE": (r"[0-9]{3} ?[0-9]{2}", "123 45"),
    "GB": (r"[A-Z]{1,2}[0-9][A-Z0-9]? ?[0-9][A-Z]{2}", "SW1A 1AA"),
    "US": (rf"{_FIVE}(-{_FOUR})?", "12345"),
    "CA": (r"[A-Z][0-9][A-Z] ?[0-9][A-Z][0-9]", "K1A 0B1"),
}
# Postcodes beyond their country's VAT and delivery prices, such as overseas France and the Canaries.
_OUTLYING = {"FR": r"9[78][0-9]", "ES": r"35|38|51|52", "GB": r"JE|GY|IM"}


def country_code(typed: str) -> str:
    """A model may give a name in place of the code. What is neither comes back as it was."""
    try:
        return read_country(typed)
    except BadValue:
        return typed


def territory_of(address: Address) -> str:
    outlying = address.country in _OUTLYING and re.match(_OUTLYING[address.country], address.postcode)
    return address.country + (outlying[0] if outlying else "")


def is_pickup_point(address: Address) -> bool:
    """A typed address has no flag, and many shops set none."""
    return address.is_pickup_point or names_a_pickup_point(
        f"{address.name} {address.address_1} {address.address_2}"
    )


def are_same(one: Address, other: Address) -> bool:
    """Whatever their capitals, accents and punctuation. Spaces between digits count: 1 23 is not 12 3."""

    def words(address: Address) -> list[str]:
        parts = (address.name, address.address_1, address.address_2, address.city, address.region)
        return [
            *re.findall(r"\w+", fold(" ".join(parts))),
            address.postcode.replace(" ", ""),
            address.country,
        ]

    return words(one) == words(other)
