"""Reads the cells of a postal address, and tells a pickup point from a home."""

import re
from functools import cache, lru_cache

from babel import Locale
from django.utils.translation import gettext as _

from orders.characters import letters_and_digits, without_accents
from orders.imports.errors import BadValue
from orders.imports.text_cells import plain_order_number

_LANGUAGES = ("nl", "it", "es", "de", "fr", "en")  # Those in which a country may be named.
_NO_COUNTRIES = ("EU", "EZ", "UN", "QO", "XA", "XB", "ZZ")
_OTHER_NAMES = {
    "FR": "FRA|FX|France métropolitaine|France métro|Metropolitan France|Corse",
    "GB": "UK|GBR|Great Britain|Grande-Bretagne|England|Angleterre|Scotland|Wales|Northern Ireland",
    "US": "USA|United States of America",
    "NL": "NLD|Holland|Hollande|The Netherlands",
    "CZ": "CZE|Czech Republic|République tchèque",
    **{"BE": "BEL", "CH": "CHE", "DE": "DEU", "ES": "ESP", "IT": "ITA", "LU": "LUX", "PT": "PRT"},
    **{"AT": "AUT", "IE": "IRL", "CA": "CAN", "MC": "MCO", "PL": "POL", "RE": "REU|Réunion", "GR": "GRC|EL"},
}
# Where postcodes have a fixed number of digits, and can start with a zero.
_POSTCODE_DIGITS = {**dict.fromkeys(("FR", "DE", "ES", "IT", "FI", "US"), 5), "NO": 4, "AU": 4}
_PICKUP_ADDRESS = re.compile(
    r"\b(?:points? (?:relais|relay|(?:de )?retrait|pick ?up)|mondial relay|relais (?:colis|pick ?up|poste)"
    r"|(?:consigne|station) pick ?up|pick ?up (?:point|station)|lockers?(?! (?:lane|street|road|st|rd)\b)"
    r"|parcel ?shop|pa[ck]{1,2}station|paketshop|paczkomat|access point|poste restante)\b"
)
_PICKUP_METHOD = re.compile(
    r"rela[iy]|pick ?up|retrait|retirer|locker|consigne|click (?:and |n )?collect|\bcollection\b|parcel ?shop"
    r"|packstation|paczkomat|(?:access|service) ?point|shop ?2 ?shop|bureau de poste"
    r"|\ben (?:magasin|boutique)"
)
_HOME = re.compile(r"domicile|\bhome\b")


@lru_cache(maxsize=1024)
def read_country(cell: str) -> str:
    """A code or a name, or both as in "France (FR)"."""
    for name in (cell, *re.split(r"[()]| - ", cell)):
        if code := _countries().get(letters_and_digits(name)):
            return code
    raise BadValue(_("is not a country, such as FR"))


def clean_postcode(cell: str, country: str) -> str:
    """A spreadsheet takes 01000 for a number, and writes 1000 or 1000.0."""
    code = (
        plain_order_number(cell) if cell[:1] in "'=" or country in _POSTCODE_DIGITS or "." in cell else cell
    )
    size, digits = _POSTCODE_DIGITS.get(country), code.replace(" ", "")
    return digits.zfill(size) if size and digits.isdigit() and size - 2 <= len(digits) <= size else code


def names_a_pickup_point(address: str) -> bool:
    """Stricter than for a method: many people live in a "rue du Relais"."""
    return bool(_PICKUP_ADDRESS.search(_words(address)))


@lru_cache(maxsize=1024)
def is_pickup_method(method: str) -> bool:
    """Mondial Relay also delivers to homes."""
    words = _words(method)
    return bool(_PICKUP_METHOD.search(words)) and not _HOME.search(words)


def _words(text: str) -> str:
    return re.sub(r"[\W_]+", " ", without_accents(text).lower())


@cache
def _countries() -> dict[str, str]:
    names = {
        name: code
        for language in _LANGUAGES
        for code, local in Locale(language).territories.items()
        if code.isalpha() and code not in _NO_COUNTRIES
        for name in (local, code)
    }
    names |= {name: code for code, others in _OTHER_NAMES.items() for name in others.split("|")}
    return {letters_and_digits(name): code for name, code in names.items()}
