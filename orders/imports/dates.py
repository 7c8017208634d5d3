"""Reads a date, however it is spelt, as a day in the shop's time zone."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from babel.dates import get_month_names
from dateutil import parser
from django.utils import timezone
from django.utils.translation import gettext as _

from orders.imports import limits
from orders.imports.advice import advice
from orders.imports.errors import BadValue
from orders.imports.text_cells import keyword
from orders.languages import LANGUAGES

DATE_ORDERS = ("day-first", "month-first")

_MONTHS = {
    keyword(name): number
    for language in ("en_GB", *LANGUAGES)
    for names in (get_month_names("wide", locale=language), get_month_names("abbreviated", locale=language))
    for number, name in names.items()
} | {"fev": 2}

# dateutil alone would fill in a missing day and swap an impossible month, so it gets only the time.
_DAY = r"(?P<day>\d\d?)(?:er|st|nd|rd|th)?"
_MONTH = r"(?P<month>\d\d?)"
_MONTH_NAME = r"(?P<month>[^\W\d]+)"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:[^\W\d]+[.,]* )?"
_CLOCK = r"\d\d?[:h]\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?"
_ZONE = r" ?(?:z|utc|gmt|[+-][01]\d(?::?[0-5]\d)?)"
_TIME = rf"(?:(?:t|,? | à | at )(?P<clock>{_CLOCK}(?:{_ZONE})?))?"


def _layout(*parts: str) -> re.Pattern[str]:
    return re.compile(_WEEKDAY + r"[-/., ]{1,3}".join(parts) + _TIME, re.IGNORECASE)


_PLAIN_LAYOUTS = [
    _layout(r"(?P<year>\d{4})", _MONTH, _DAY),
    _layout(_DAY, _MONTH_NAME, _YEAR),
    _layout(_MONTH_NAME, _DAY, _YEAR),
]
_LAYOUTS = {
    "day-first": [*_PLAIN_LAYOUTS, _layout(_DAY, _MONTH, _YEAR)],
    "month-first": [*_PLAIN_LAYOUTS, _layout(_MONTH, _DAY, _YEAR)],
}
_CALENDAR = parser.parserinfo()
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?")
_SERIAL_EPOCH = datetime.fromisoformat("1899-12-30")  # Day 0 in spreadsheets.


def read_date(cell: str, date_order: str = "") -> date:
    moments = {moment for order, moment in date_readings(cell).items() if date_order in ("", order)}
    if not moments and date_readings(cell):
        raise BadValue(advice().date_in_other_order(date_order))
    if not moments:
        raise BadValue(_("is not a date, such as 2026-03-31"))
    if len(moments) > 1:
        raise BadValue(advice().ambiguous_date())
    return _plausible_day(moments.pop())


def starts_with_year(cell: str) -> bool:
    """Such a date reads one way only, and so says nothing of the others."""
    return cell[:4].isdigit()


def read_utc_moment(cell: str) -> datetime:
    """A time from a shop's API, which is in UTC unless it says otherwise."""
    try:
        moment = datetime.fromisoformat(cell)
    except ValueError:
        raise BadValue(_("is not a date, such as 2026-03-31")) from None
    _plausible_day(moment)  # One far ahead would hold back every later update.
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


@lru_cache(maxsize=4096)
def date_readings(cell: str) -> dict[str, datetime]:
    """What the cell means under each date order that can read it."""
    cell = unicodedata.normalize("NFKC", cell)
    if serial := _SERIAL.fullmatch(cell):
        return dict.fromkeys(DATE_ORDERS, _SERIAL_EPOCH + timedelta(days=int(serial[1])))
    try:
        return dict.fromkeys(DATE_ORDERS, datetime.fromisoformat(cell))
    except ValueError:
        return {order: moment for order in DATE_ORDERS if (moment := _parse(cell, order))}


def _parse(cell: str, date_order: str) -> datetime | None:
    for layout in _LAYOUTS[date_order]:
        if parts := layout.fullmatch(cell):
            with suppress(ValueError, OverflowError):
                return _assemble(**parts.groupdict(""))
    return None


def _assemble(year: str, month: str, day: str, clock: str) -> datetime:
    month_number = _MONTHS.get(keyword(month)) or int(month)
    full_year = _CALENDAR.convertyear(int(year), century_specified=len(year) == 4)
    return datetime.combine(date(full_year, month_number, int(day)), _time_of_day(clock))


@lru_cache(maxsize=4096)
def _time_of_day(written: str) -> time:
    if not written:
        return time.min
    with suppress(ValueError):  # Much faster than dateutil, and it covers most exports.
        return time.fromisoformat(written)
    return parser.parse(written.upper(), default=_SERIAL_EPOCH).timetz()


def _plausible_day(moment: datetime) -> date:
    last_year = datetime.now(UTC).year + limits.YEARS_AHEAD
    if not limits.FIRST_YEAR <= moment.year <= last_year:
        years = {"first": limits.FIRST_YEAR, "last": last_year}
        raise BadValue(_("is not between the years %(first)s and %(last)s") % years)
    return moment.astimezone(timezone.get_default_timezone()).date() if moment.tzinfo else moment.date()
