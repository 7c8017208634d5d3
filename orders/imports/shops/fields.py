"""The fields of an order or an item in a shop's export, read when asked for."""

import html
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from django.utils.translation import gettext as _

from orders.imports.cells import CellReader
from orders.imports.errors import BadValue, empty_cell, excerpt
from orders.imports.layouts import DELIVERY_COLUMNS
from orders.imports.table import Row
from orders.imports.text_cells import keyword, tidy
from orders.mailboxes import mailbox

_PROSE = ("title", "name")
# Exports put an apostrophe before what a spreadsheet would take for a number or a formula.
_GUARDED_PROSE = re.compile(r"^'(?=[-+=@]|\d+$)")
_ENTITY = re.compile(r"&#?\w{1,30};")  # With its semicolon, or "Cut&copy" would get a ©.


@dataclass(slots=True)
class Fields:
    cells: Mapping[str, str]  # Blank ones are left out.
    reader: CellReader
    currency: str

    def __contains__(self, column: object) -> bool:
        return column in self.cells

    def with_cells(self, cells: Mapping[str, str]) -> Self:
        return type(self)(cells, self.reader, self.currency)

    def text(self, column: str) -> str:
        if not (cell := self.cells.get(column, "")):
            return ""
        if column not in _PROSE:
            return cell.removeprefix("'")
        if "&" not in cell and "'" not in cell:
            return cell.strip()  # Its reader has tidied it, but two names may have been joined since.
        return tidy(_ENTITY.sub(lambda entity: html.unescape(entity[0]), _GUARDED_PROSE.sub("", cell)))

    def required(self, column: str) -> Any:
        if not (cell := self.text(column)):
            raise empty_cell(column)
        return self.reader.read(column, cell, self.currency)

    def words(self, column: str) -> str:
        return str(self.reader.read(column, cell, self.currency)) if (cell := self.text(column)) else ""

    def cents(self, column: str) -> int:
        return int(self.required(column)) if column in self.cells else 0

    def signed_cents(self, column: str) -> int:
        if (cell := self.text(column)).startswith("-"):
            return -self.with_cells({column: cell[1:]}).cents(column)
        return self.cents(column)


def shared_cells(rows: Sequence[Row], item_columns: Collection[str]) -> dict[str, str]:
    """What belongs to the order, whether it is on one of its rows or repeated."""
    shared: dict[str, str] = {}
    for row in rows:
        for column, cell in row.cells.items():
            if column in item_columns:
                continue
            if (other := shared.setdefault(column, cell)) != cell and not _are_alike(column, other, cell):
                first = next(each for each in rows if column in each.cells)
                raise BadValue(
                    _("differs from “%(other)s” on row %(row)s, in the same order")
                    % {"other": excerpt(other), "row": first.number}
                ).in_cell(column, cell)
    return shared


def _are_alike(column: str, one: str, other: str) -> bool:
    if column in ("order_number", "id"):  # The rows were grouped by number, however it is spelt.
        return True
    if column in DELIVERY_COLUMNS:  # The first counts.
        return True
    if column == "email":
        return mailbox(one) == mailbox(other)
    return keyword(one) == keyword(other) if column == "status" else one.casefold() == other.casefold()
