"""Reads quantities, amounts and currencies, with a decimal point or comma."""

import re
import unicodedata
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, lru_cache

from babel.numbers import get_currency_name, get_currency_precision, get_currency_symbol, list_currencies
from django.utils.translation import gettext as _

from orders.imports import limits
from orders.imports.advice import advice
from orders.imports.errors import BadValue
from orders.imports.text_cells import keyword
from orders.languages import LANGUAGES
from orders.money import to_cents

DECIMAL_MARKS = ("point", "comma")


def _notation(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"\d*|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+"
    return re.compile(rf"(?P<whole>{whole})(?:[{mark}](?P<fraction>\d+))?(?P<exponent>[eE][+-]?\d\d?)?")


_NOTATIONS = {"point": _notation(".", ","), "comma": _notation(",", ".")}
_FIGURE_AND_UNIT = re.compile(r"(?P<before>[^\d.,]*)(?P<figure>[.,]?\d(?:.*\d)?)(?P<after>\D*)")
_PLAIN_AMOUNT = re.compile(r"([0-9]{1,9})[.,]([0-9]{2})")  # Nearly all are, and it reads one way only.
_MINUS = re.compile(r"^\D*[-−–]|[-−–]\D*$|^\(.*\)$")
_AROUND_MINUS = re.compile(r"^'?(\D*?)[-−–]|[-−–](\D*)$|^\((.*)\)$")
_FLOAT_NOISE = 9  # Spreadsheets write 19.99 as 19.989999999999998; from this decimal on, it is noise.
_MEASURE_DECIMALS = 6
_MAX_LENGTH = 50
_CURRENCIES = frozenset(list_currencies())
_CURRENCY_NAMES = {"€": "EUR", "EURO": "EUR", "EUROS": "EUR", "£": "GBP"}  # "$" could be many.


@lru_cache(maxsize=256)
def read_currency(cell: str) -> str:
    code = (keyword(cell) or cell).upper()
    code = _CURRENCY_NAMES.get(code, code)
    if code not in _CURRENCIES:
        raise BadValue(_("is not a currency code, such as EUR"))
    return code


def read_quantity(cell: str, decimal_mark: str = "") -> int:
    quantity = _read_number(cell, decimal_mark)
    if _split(cell)[1] or not 1 <= quantity <= limits.QUANTITY or quantity % 1:
        raise BadValue(_("is not a whole number from 1 to %(limit)s") % {"limit": limits.QUANTITY})
    return int(quantity)


def read_measure(cell: str, decimal_mark: str = "") -> int | Decimal:
    """A count of units, or a `Decimal` for a length or a weight that is not whole."""
    measure = _read_number(cell, decimal_mark)
    if _split(cell)[1] or measure > limits.QUANTITY:
        raise BadValue(_("is not a plain number up to %(limit)s") % {"limit": limits.QUANTITY})
    measure = round(measure, _MEASURE_DECIMALS)
    return measure.normalize() if measure % 1 else int(measure)


def read_percentage(cell: str, decimal_mark: str = "") -> Decimal:
    rate = _read_number(cell, decimal_mark)
    if _split(cell)[1] not in ("", "%") or rate > limits.PERCENTAGE:
        raise BadValue(_("is not a percentage"))
    return round(rate, _FLOAT_NOISE)


def without_minus(cell: str) -> str:
    """A discount or a refund is the same whether it is written 10, -10 or (10)."""
    return _AROUND_MINUS.sub(r"\1\2\3", cell, count=1).strip() if len(cell) <= _MAX_LENGTH else cell


def read_cents(cell: str, currency: str, decimal_mark: str = "", *, may_round: bool = False) -> int:
    if (plain := _PLAIN_AMOUNT.fullmatch(cell)) and _has_cents(currency):
        return int(plain[1] + plain[2])
    amount = _read_number(cell, decimal_mark)
    if (unit := _split(cell)[1]) not in _units_of(currency):
        if unit.upper() in _CURRENCIES or any(unicodedata.category(char) == "Sc" for char in unit):
            raise BadValue(advice().other_currency(currency))
        raise BadValue(_("is not an amount in %(currency)s") % {"currency": currency})
    if amount > limits.AMOUNT:
        raise BadValue(_("is more than %(limit)s") % {"limit": limits.AMOUNT})
    if may_round:
        amount = amount.quantize(Decimal(1).scaleb(-get_currency_precision(currency)), ROUND_HALF_UP)
    try:
        return to_cents(round(amount, _FLOAT_NOISE), currency)
    except ValueError:
        raise BadValue(_("has more decimals than %(currency)s allows") % {"currency": currency}) from None


@lru_cache(maxsize=16384)
def number_readings(cell: str) -> dict[str, Decimal]:
    """What the cell means under each decimal mark that can read it."""
    if plain := _PLAIN_AMOUNT.fullmatch(cell):
        return {"point" if "." in cell else "comma": Decimal(f"{plain[1]}.{plain[2]}")}
    figure = _split(cell)[0]
    matches = {mark: notation.fullmatch(figure) for mark, notation in _NOTATIONS.items() if figure}
    return {mark: _assemble(**parts.groupdict("")) for mark, parts in matches.items() if parts}


def _assemble(whole: str, fraction: str, exponent: str) -> Decimal:
    return Decimal(f"{''.join(filter(str.isdigit, whole))}.{fraction}{exponent}")


def _read_number(cell: str, decimal_mark: str) -> Decimal:
    readings = number_readings(cell)
    if not readings:
        raise BadValue(_("is not a number"))
    if _MINUS.search(cell):
        raise BadValue(_("is negative"))
    numbers = set(readings.values())
    if len(numbers) == 1:
        return numbers.pop()
    if not decimal_mark:
        raise BadValue(advice().ambiguous_number())
    return readings[decimal_mark]


@lru_cache(maxsize=16)
def _split(cell: str) -> tuple[str, str]:
    """The figure, and whatever is written around it."""
    parts = len(cell) <= _MAX_LENGTH and _FIGURE_AND_UNIT.fullmatch(unicodedata.normalize("NFKC", cell))
    return (parts["figure"], _unit(parts["before"] + parts["after"])) if parts else ("", "")


def _unit(text: str) -> str:
    return "".join(text.casefold().split())


@cache
def _has_cents(currency: str) -> bool:
    return get_currency_precision(currency) == 2


@cache
def _units_of(currency: str) -> frozenset[str]:
    """What may stand beside an amount: nothing, "CAD", "CA$", "$ CA", "$", "dollars canadiens"."""
    units = {"", currency}
    for language in LANGUAGES:
        symbol = get_currency_symbol(currency, language)
        units |= {symbol, re.sub("[A-Z]", "", symbol)}
        units |= {get_currency_name(currency, count, language) for count in (1, 2)}
    return frozenset(map(_unit, units))
