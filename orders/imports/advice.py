"""The messages that say how to settle a doubt. They name the command's flags, unless a form takes over."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.utils.translation import gettext as _


class Advice:
    def column_name(self, column: str) -> str:
        return column

    def ambiguous_date(self) -> str:
        return _("can be read two ways; use --dates day-first or --dates month-first")

    def date_in_other_order(self, order: str) -> str:
        return _("is not a date with --dates %(order)s") % {"order": order}

    def ambiguous_number(self) -> str:
        return _("can be read two ways; use --decimal point or --decimal comma")

    def assumed_currency(self, currency: str) -> str:
        return _("No currency: taken as %(currency)s. Use --currency for another.") % {"currency": currency}

    def other_currency(self, currency: str) -> str:
        message = _("is not an amount in %(currency)s; if the order names no currency, use --currency")
        return message % {"currency": currency}

    def wrong_encoding(self, line: int, encoding: str) -> str:
        message = _(
            "Line %(line)s is not %(encoding)s text. Save the file as CSV in UTF-8, or use --encoding."
        )
        return message % {"line": line, "encoding": encoding}

    def no_header(self, rows: int, columns: str) -> str:
        return _(
            "No header was found in the first %(limit)s rows. The columns are: %(columns)s. "
            "Name yours with --map 'Their header=our_column'."
        ) % {"limit": rows, "columns": columns}

    def missing_column(self, column: str) -> str:
        return _("If one has another name, use --map 'Their header=%(column)s'.") % {"column": column}

    def vague_total(self, header: str) -> str:
        return _(
            "The file has no unit price, and “%(header)s” may be the line's total or the order's. "
            "If it is the line's, use --map '%(header)s=line_total'."
        ) % {"header": header}

    def other_owner(self) -> str:
        return _("If the file is right, use --change-owners. If it is another shop's, use --source.")

    def unknown_statuses(self, words: str) -> str:
        message = _("Unknown statuses: %(words)s. Say what each means with --status 'WORD=shipped'.")
        return message % {"words": words}

    def remembered_columns(self, choices: str) -> str:
        message = _("The mapping remembered for these headers was used: %(choices)s. --map replaces it.")
        return message % {"choices": choices}

    def no_product_links(self) -> str:
        return _("The export has no links to its products. Use --shop-url to have them made.")

    def repeated_column(self) -> str:
        return _("Rename or remove one of each.")


_FOR_THE_COMMAND = Advice()
_current = ContextVar("advice", default=_FOR_THE_COMMAND)


def advice() -> Advice:
    return _current.get()


@contextmanager
def advised_by(other: Advice) -> Iterator[None]:
    """Like the language, it holds for every message written meanwhile, however deep in a reader."""
    token = _current.set(other)
    try:
        yield
    finally:
        _current.reset(token)
