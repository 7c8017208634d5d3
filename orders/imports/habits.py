"""Applies what a shop said of its columns and statuses in earlier imports, and keeps what it says now."""

from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from orders.imports.advice import advice
from orders.imports.errors import FileRefused, excerpt
from orders.imports.headers import Header
from orders.imports.options import Options
from orders.imports.statuses import MOST_STATUSES, keep_statuses, statuses_of, with_meanings
from orders.imports.text_cells import tidy
from orders.models import ColumnMapping


def with_habits(options: Options, source: str) -> Options:
    statuses = with_meanings(statuses_of(source), options.statuses)
    if len(statuses) > MOST_STATUSES:
        raise FileRefused(_("A shop can map at most %(limit)s statuses.") % {"limit": MOST_STATUSES})
    remembered = options.remembered
    if remembered is None:
        mappings = ColumnMapping.objects.filter(source=source).values_list("headers_digest", "columns")
        remembered = {
            digest: {int(place): column for place, column in columns.items()} for digest, columns in mappings
        }
    return replace(options, statuses=statuses, remembered=remembered)


def say_what_was_remembered(header: Header) -> str:
    ignored = pgettext("column", "ignored")
    choices = (
        f"{excerpt(tidy(header.cells[place])) or place + 1} → "
        f"{advice().column_name(column) if column else ignored}"
        for place, column in sorted(header.chosen.items())
    )
    return advice().remembered_columns(", ".join(choices))


@transaction.atomic
def remember(options: Options, header: Header | None, source: str) -> None:
    if options.statuses:
        keep_statuses(source, with_meanings(statuses_of(source), options.statuses))
    if header and header.chosen and not header.is_remembered:
        ColumnMapping.objects.update_or_create(
            source=source, headers_digest=header.digest, defaults={"columns": header.chosen}
        )
