"""Reads a price limit out of a question, such as "50 € max" or "between 20 and 30"."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from orders.rules.keywords import folded

_SIGN = r"(?:[€$£]|(?:euros?|eur|e|balles|dollars?|usd|pounds?|quid|gbp|chf|cad)\b)"
_MEASURE = (
    r"(?:[cm]?m|[cm]?l|k?g|w|ans?|years?|mois|months?|pers\w*|people|places?|inch\w*|pouces?|jours?|days?)\b"
)
_FIGURE = r"(?<![\w.,-])(\d{1,3}(?:[ ,]\d{3})(?:[.,]\d\d?)?|\d{1,9}(?:[.,]\d\d?)?)(?![.,]?\d)"
_AMOUNT = rf"(?:[€$£] ?)?{_FIGURE}(?! ?{_MEASURE})(?: ?{_SIGN})?"
_UNDER = (
    r"under|below|(?:less|cheaper|lower) than|moins (?:de|cher\w* que)|sous(?: les)?|(?:en|au)[- ]dessous de"
)
_AT_MOST = (
    r"up to|at most|not? (?:more than|over|above)|within|max(?:i|imum)?(?: of| de)?|jusqu'a|pas plus de"
    r"|(?:sans|pas) depasser|inferieure?s? a|budget(?: max\w*)?(?: of| de| is| est de)?"
)
_AT_LEAST = r"over|above|more than|at least|plus de|au moins|a partir de|au[- ]dessus de|min(?:imum)?"
_ABOUT = r"about|around|roughly|environ|autour de|dans les"
_LEEWAY = Decimal("0.2")
_LESS_THAN_A_CENT = Decimal("0.0001")
_BETWEEN = re.compile(rf"\b(?:between|entre) {_AMOUNT} (?:and|et) {_AMOUNT}")
_FROM_TO = re.compile(rf"{_AMOUNT} ?(?:to|a|–) ?(?=[€$£]|[\d.,]+ ?{_SIGN}){_AMOUNT}")
# Each with what it makes of its amount: the least and the most.
_LIMITS: list[tuple[str, Callable[[Decimal], tuple[Decimal | None, Decimal | None]]]] = [
    (rf"(?:\b(?:{_AT_MOST})|<=|≤) ?:? ?{_AMOUNT}(?: max\w*)?", lambda amount: (None, amount)),
    (rf"(?:\b(?:{_UNDER})|<) ?{_AMOUNT}", lambda amount: (None, amount - _LESS_THAN_A_CENT)),
    (
        rf"{_AMOUNT} ?(?:max(?:i|imum)?|or less|or under|ou moins|au plus|tops)\b",
        lambda amount: (None, amount),
    ),
    (rf"(?:\b(?:{_AT_LEAST})|>=?|≥) ?{_AMOUNT}", lambda amount: (amount, None)),
    (rf"\b(?:{_ABOUT}) {_AMOUNT}", lambda amount: (amount * (1 - _LEEWAY), amount * (1 + _LEEWAY))),
]


@dataclass(frozen=True)
class PriceLimit:
    """In whole units of whichever currency the goods are sold in."""

    least: Decimal | None = None
    most: Decimal | None = None

    def __bool__(self) -> bool:
        return self.least is not None or self.most is not None

    def allows(self, price: Decimal) -> bool:
        return (self.least is None or price >= self.least) and (self.most is None or price <= self.most)


def without_price(question: str) -> tuple[str, PriceLimit]:
    """The rest of the question, folded, and its limit. A bare price is left out: "is it still 30 €?"."""
    text = " ".join(folded(question).replace("’", "'").split())
    text = re.sub(rf"(?<=\d)-(?=[\d.,]+ ?{_SIGN})", " to ", text)
    least: Decimal | None = None
    most: Decimal | None = None
    if span := _BETWEEN.search(text) or _FROM_TO.search(text):
        least, most = sorted(map(_number, span.groups()))
        text = text.replace(span[0], " ")
    for pattern, bounds in _LIMITS:
        if found := re.search(pattern, text):
            low, high = bounds(_number(found[1]))
            least, most = least if low is None else low, most if high is None else high
            text = text.replace(found[0], " ")
    return re.sub(rf"[€$£] ?{_FIGURE}|{_FIGURE} ?{_SIGN}", " ", text), PriceLimit(least, most)


def _number(figure: str) -> Decimal:
    return Decimal(re.sub(r"[ ,](?=\d{3})", "", figure).replace(",", "."))
