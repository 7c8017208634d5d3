"""How an address reads."""

from functools import cache

from babel import Locale
from django.utils.translation import get_language

from assistant.language.words import fold
from orders.postal_addresses import Address

# Unicode's list of territories also has unions, codes for tests, and islands that ISO 3166 only reserves.
_NOT_COUNTRIES = {"AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XA", "XB", "ZZ"}


@cache
def _countries(language: str) -> dict[str, str]:
    names = {str(code): str(name) for code, name in Locale.parse(language, sep="-").territories.items()}
    codes = (code for code in names if code.isalpha() and code not in _NOT_COUNTRIES)
    return {code: names[code] for code in sorted(codes, key=lambda code: fold(names[code]))}


def countries() -> dict[str, str]:
    """Their names by code, in the reader's language and its order."""
    return _countries(get_language())


def written(address: Address) -> str:
    town = f"{address.postcode} {address.city}".strip()
    country = countries().get(address.country, address.country)
    return ", ".join(
        filter(None, (address.name, address.address_1, address.address_2, town, address.region, country))
    )
