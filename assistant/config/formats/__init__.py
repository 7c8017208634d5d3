"""The one way to write a day, and a moment, in each language. The stock admin reads them too.

Write `{{ x|date }}` for a day and `{{ x|date:"DATETIME_FORMAT" }}` for a moment, or call `date_format`.
`PRECISE_…` adds the seconds, for logs and receipts. `WEEKDAY_…` is for a day that someone plans around.
"""

from django.utils.dateformat import DateFormat
from django.utils.translation import get_language

_english_suffix = DateFormat.S


def ordinal_suffix(formatter: DateFormat) -> str:
    if (get_language() or "").startswith("fr"):
        return "er" if formatter.j() == 1 else ""
    return _english_suffix(formatter)


def teach_french_ordinals() -> None:
    """Django's `S` knows only English, and has no hook. Nothing else puts "1er" in the stock admin."""
    DateFormat.S = ordinal_suffix  # type: ignore[method-assign, assignment]
