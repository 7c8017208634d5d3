"""How a day reads."""

from datetime import date

from django.template.defaultfilters import date as format_date
from django.utils.translation import get_language


def written_day(day: date | None, form: str = "j F Y") -> str:
    """`form` is as for Django's `date` filter, which has no way to write the French "1er"."""
    if day and day.day == 1 and (get_language() or "").startswith("fr"):
        form = form.replace("j F", r"j\e\r F")
    return format_date(day, form)
