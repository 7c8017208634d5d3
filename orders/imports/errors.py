"""What can be wrong with a file, from the whole of it down to one cell. The messages are for its sender."""

from django.utils.text import Truncator
from django.utils.translation import gettext as _


class FileRefused(Exception):
    """Nothing is imported."""


class BadRow(Exception):
    """The row is skipped, and the rest of its order with it."""


class BadValue(Exception):
    """Its message ends a sentence that starts with a column and a value, such as "is not a date"."""

    def in_cell(self, column: str, value: str) -> BadRow:
        parts = {"column": column, "value": excerpt(value), "problem": self}
        return BadRow(_("%(column)s “%(value)s” %(problem)s.") % parts)


def excerpt(value: str) -> str:
    """Enough of a cell to find it by, and safe to print on a terminal."""
    return "".join(char if char.isprintable() else "�" for char in Truncator(value[:200]).chars(60))
