"""What can be wrong with a file, from the whole of it down to one cell. The messages are for its sender."""

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from orders.imports.advice import advice


class FileRefused(Exception):
    """Nothing is imported."""


class BadRow(Exception):
    """The row is skipped, and the rest of its order with it."""


class BadValue(Exception):
    """Its message ends a sentence that starts with a column and a value, such as "is not a date"."""

    def in_cell(self, column: str, value: str) -> BadRow:
        parts = {"column": advice().column_name(column), "value": excerpt(value), "problem": self}
        return BadRow(_("%(column)s “%(value)s” %(problem)s.") % parts)


def empty_cell(column: str) -> BadRow:
    return BadRow(_("%(column)s is empty.") % {"column": advice().column_name(column)})


def excerpt(value: str) -> str:
    """Enough of a cell to find it by, and safe to print on a terminal."""
    if len(value) <= 60 and value.isprintable():
        return value
    return "".join(char if char.isprintable() else "�" for char in Truncator(value[:200]).chars(60))
