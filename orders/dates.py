"""The one way to write a day or a moment. The patterns are in `assistant/config/formats`."""

from collections.abc import Callable
from datetime import date, datetime
from typing import Any

from django.contrib import admin
from django.db.models import Model
from django.template import defaultfilters
from django.utils import timezone
from django.utils.formats import get_format
from django.utils.translation import get_language


def written_date(value: date | None, form: str = "DATE_FORMAT") -> str:
    """As Django's `date` filter, whose place it takes: no pattern of that one can say "1er"."""
    if isinstance(value, datetime) and timezone.is_aware(value):
        value = timezone.localtime(value)
    if isinstance(value, date) and value.day == 1 and (get_language() or "").startswith("fr"):
        form = get_format(form).replace("j F", r"j\e\r F")
    return defaultfilters.date(value, form)


def written_moment(moment: datetime) -> str:
    return written_date(moment, "DATETIME_FORMAT")


def date_column(model: type[Model], name: str) -> Callable[..., str]:
    """A method for a stock admin, which would otherwise write that field by itself."""

    @admin.display(description=model._meta.get_field(name).verbose_name, ordering=name)  # type: ignore[union-attr]
    def column(_admin: Any, row: Model) -> str:
        value = getattr(row, name)
        return (written_moment(value) if isinstance(value, datetime) else written_date(value)) or "-"

    return column
