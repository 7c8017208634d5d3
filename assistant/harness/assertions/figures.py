"""Finds the amounts, days and delays in a text, however French or English writes them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Generic, TypeVar

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Figure(Generic[_Value]):
    start: int
    end: int
    value: _Value


def _counted(names: str, start: int, step: int = 1) -> dict[str, int]:
    return {
        name: start + index * step for index, both in enumerate(names.split()) for name in both.split("/")
    }


_NUMBER_WORDS = {
    **_counted(
        "one/un/une two/deux three/trois four/quatre five/cinq six seven/sept eight/huit nine/neuf", 1
    ),
    **_counted("ten/dix eleven/onze twelve/douze thirteen/treize fourteen/quatorze fifteen/quinze", 10),
    **_counted("sixteen/seize seventeen eighteen nineteen", 16),
    **_counted("twenty/vingt/vingts thirty/trente forty/quarante fifty/cinquante sixty/soixante", 20, 10),
    **_counted("seventy/septante eighty ninety/nonante", 70, 10),
    **{"hundred": 100, "cent": 100, "cents": 100, "thousand": 1000, "mille": 1000},
}
_WORD = f"(?:{'|'.join(_NUMBER_WORDS)})"
_SPELLED = rf"\b{_WORD}(?:[ -](?:(?:and|et)[ -])?{_WORD}){{0,8}}\b"
_DIGITS = r"(?<![\w.,])(?:\d{1,3}(?:[ ,.']\d{3}){1,3}|\d{1,12})(?:[.,]\d\d?)?(?![.,]?\d)"
_CURRENCY = (
    r"[€$£¥]|\b(?:eur|usd|gbp|chf|cad|aud|nzd|jpy|sek|nok|dkk|pln|czk|huf|ron|mad|tnd|xof|xpf|inr|kr|kc)\b"
)
_SIGNS = {"€": "euros?|eur", "£": "gbp|pounds?", "$": "dollars?|usd|cad|aud|nzd|sgd|hkd|mxn"}
_AMOUNT = re.compile(
    rf"(?P<whole>{_DIGITS})(?: ?€ ?| euros? )(?P<cents>\d\d)\b(?! ?[€%])|(?P<before>{_DIGITS}|{_SPELLED}) ?"
    rf"(?:{_CURRENCY}|(?:euros?|eur|dollars?|pounds?|francs?)\b)|(?:{_CURRENCY}) ?(?P<after>{_DIGITS})"
    r"|\b(?:of|for|de|total:?|amount:?|montant:?) (?P<bare>\d{1,6}[.,]\d\d)"
    r"(?=[.,;!)]?(?:$| [a-z]{4}| (?:is|a|to)\b))"
)

_MONTHS = _counted(
    "january/jan/janvier/janv february/feb/fevrier/fevr march/mar/mars april/apr/avril/avr may/mai "
    "june/jun/juin july/jul/juillet/juil august/aug/aout september/sep/sept/septembre "
    "october/oct/octobre november/nov/novembre december/dec/decembre",
    1,
)
_WEEKDAYS = _counted(
    "monday/lundi tuesday/mardi wednesday/mercredi thursday/jeudi friday/vendredi "
    "saturday/samedi sunday/dimanche",
    0,
)
_MONTH, _WEEKDAY, _TH = "|".join(_MONTHS), "|".join(_WEEKDAYS), "(?:st|nd|rd|th|er)"
_DAYS_FROM_TODAY = {
    r"day after tomorrow|apres-demain": 2,
    r"tomorrow|one more sleep|demain": 1,
    r"avant-hier": -2,
    r"yesterday|hier": -1,
    r"today|tonight|this (?:morning|afternoon|evening)|end of the day|aujourd'hui|ce (?:soir|matin)"
    r"|cet apres-midi|dans la journee": 0,
}
_DAY = re.compile(
    rf"\b(?:(?:(?:{_WEEKDAY}),? (?:the )?)?(?:"
    rf"(?P<day>\d\d?){_TH}? (?:of )?(?P<month>{_MONTH})"
    rf"|(?P<month_first>{_MONTH})\.? (?:the )?(?P<day_second>\d\d?){_TH}?"
    r"|(?P<iso>\d{4}-\d\d-\d\d)(?:t[\d:]+)?"
    r"|(?P<first>\d\d?)(?:/|[.-](?=\d\d?[.-]\d{4}))(?P<second>\d\d?)(?:[/.-]\d{2,4})?"
    rf"|(?P<ordinal>\d\d?)(?:st|nd|rd|th)(?! (?:class|attempt|item|order|parcel)))"
    rf"|(?:le|(?:{_WEEKDAY})) (?P<day_alone>\d\d?)(?=[.,;!]|$)"
    rf"|(?P<weekday>{_WEEKDAY})"
    rf"|(?P<relative>{'|'.join(_DAYS_FROM_TODAY)})"
    r"|(?P<next_week>next week|semaine prochaine)"
    r"|(?P<this_week>(?:this|end of the|before the) week|week-?end|(?:cette|fin de(?: la)?) semaine)"
    r"|(?P<christmas>(?:by|before|for|pour|avant|d'ici) (?:christmas|noel)))\b"
)
_OPENING_DAYS = re.compile(rf"(?:{_WEEKDAY}) ?(?:to|through|au|[-–]) ?(?:{_WEEKDAY})")
_DAYS_IN = {"h": 1 / 24, "d": 1, "j": 1, "w": 7, "s": 7}
_DELAY = re.compile(
    rf"(?P<count>\b\d{{1,3}}|{_SPELLED}|\ba(?= week))[ -]?(?:(?:working|business|calendar|more) )?"
    r"(?P<unit>h|hrs?|hours?|heures?|days?|jours?|weeks?|semaines?)\b(?! ?\d| ago)"
)
_NOT_A_DELAY = re.compile(r"(?:il y a|depuis|\bbefore|\bavant|\bvers|\bentre|\bet|\bat|(?<!\d) a) $")


def amounts_in(text: str) -> Iterator[Figure[Decimal]]:
    for found in _AMOUNT.finditer(text):
        written = found["whole"] or found["before"] or found["after"] or found["bare"]
        yield Figure(*found.span(), number(written) + Decimal(found["cents"] or 0) / 100)


def currencies_in(text: str) -> set[str]:
    """Only those that have a sign, by that sign."""
    return {sign for sign, names in _SIGNS.items() if re.search(rf"[{sign}]|\b(?:{names})\b", text)}


def numbers_in(text: str) -> set[Decimal]:
    return set(map(number, re.findall(_DIGITS, text)))


def number(written: str) -> Decimal:
    if written[0].isdigit():
        whole, decimals = re.findall(r"^(.*?)(?:[.,](\d\d?))?$", written)[0]
        return Decimal(f"{re.sub('[^0-9]', '', whole)}.{decimals or 0}")
    total = group = 0
    for value in (_NUMBER_WORDS[word] for word in re.findall(rf"\b{_WORD}\b", written)):
        if value == 1000:
            total, group = (group or 1) * 1000, 0
        elif value == 100:
            group = (group or 1) * 100
        else:
            group += 76 if value == 20 and group % 100 == 4 else value  # Quatre-vingts.
    return Decimal(total + group or 1)


def delays_in(text: str) -> Iterator[Figure[float]]:
    """In days. Of "3 to 5 days", the 5. Not a time of day, such as "avant 13 h"."""
    for found in _DELAY.finditer(text):
        is_in_hours = found["unit"][0] == "h"
        lead = _NOT_A_DELAY.search(text, max(found.start() - 8, 0), found.start())
        if not (lead and (is_in_hours or lead[0].startswith(("il", "depuis")))):
            yield Figure(
                *found.span(), round(min(float(number(found["count"])), 999) * _DAYS_IN[found["unit"][0]], 2)
            )


def days_in(text: str, today: date, *, only_dates: bool = False) -> Iterator[Figure[frozenset[date]]]:
    """Each with all the days that it can mean. "Friday" means nothing on a page that has no date."""
    for found in _DAY.finditer(_OPENING_DAYS.sub(lambda days: " " * len(days[0]), text)):
        if days := _dates(found, today) or (not only_dates and _near(found, today)):
            yield Figure(*found.span(), frozenset(days))


def _dates(found: re.Match[str], today: date) -> list[date]:
    years, pairs = [today.year - 1, today.year, today.year + 1], []
    if found["iso"]:
        year, month, day = map(int, found["iso"].split("-"))
        years, pairs = [year], [(month, day)]
    elif name := found["month"] or found["month_first"]:
        pairs = [(_MONTHS[name], int(found["day"] or found["day_second"]))]
    elif found["first"]:
        pairs = [(int(found["second"]), int(found["first"])), (int(found["first"]), int(found["second"]))]
    elif found["christmas"]:
        pairs = [(12, day) for day in range(1, 26)]
    dates = []
    for year in years:
        for month, day in pairs:
            with suppress(ValueError):
                dates.append(date(year, month, day))
    return dates


def _near(found: re.Match[str], today: date) -> list[date]:
    def days(first: int, last: int) -> list[date]:
        return [today + timedelta(days=offset) for offset in range(first, last + 1)]

    sunday = 6 - today.weekday()
    if day := found["ordinal"] or found["day_alone"]:
        return [each for each in days(-45, 31) if each.day == int(day)]
    if found["weekday"]:
        return [each for each in days(-13, 13) if each.weekday() == _WEEKDAYS[found["weekday"]]]
    if words := found["relative"]:
        offset = next(offset for said, offset in _DAYS_FROM_TODAY.items() if re.fullmatch(said, words))
        return days(offset, offset)
    if found["next_week"]:
        return days(sunday + 1, sunday + 7)
    return days(-today.weekday(), sunday) if found["this_week"] else []
