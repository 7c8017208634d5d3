"""Finds the table in a CSV text or a workbook: its header, and its rows by column name."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import TextIO

from django.utils.translation import gettext as _

from orders.imports import limits
from orders.imports.errors import FileRefused
from orders.imports.headers import Header, find_header
from orders.imports.layouts import Layout
from orders.imports.options import Options
from orders.imports.text_cells import tidy

_DELIMITERS = ",;\t|"
_EXCEL_HINT = re.compile(r'\A"?sep=."?(?:\r\n|\r|\n)', re.IGNORECASE)  # Excel does not show this line.
# People type a dash for "none", and a spreadsheet's accounting format saves a zero as one.
_BLANKS = frozenset(
    tidy(layout.format(dash, sign))
    for dash in "-–—"
    for sign in ("", *"€$£")
    for layout in ("", "{0} {1}", "{1} {0}", "{0}{1}", "{1}{0}")
)
_SAMPLE_ROWS = 50
_CELLS_REMEMBERED = 30_000


@dataclass(slots=True)
class Row:
    number: int  # As a spreadsheet shows it: empty rows count, line breaks inside a cell do not.
    cells: dict[str, str]  # By column; blank cells are left out.
    surplus: tuple[str, ...] = ()  # Cells past the header's end, a sign that the others have shifted.
    is_short: bool = False


@dataclass(frozen=True)
class Table:
    header: Header
    first_rows: list[list[str]]  # As they are in the file, to show what each column holds.
    rows: Iterator[Row]

    @property
    def layout(self) -> Layout:
        return self.header.layout

    @property
    def columns(self) -> list[str]:
        return list(self.header.columns.values())


def read_csv(head: str, rest: TextIO, options: Options) -> Table:
    """Takes the delimiter that shows the best header. Unlike sniffing, titles cannot fool that."""
    head = _EXCEL_HINT.sub("", head)
    heads = {delimiter: _split(io.StringIO(head, newline=""), delimiter) for delimiter in _DELIMITERS}
    delimiter, header = find_header(heads, options)
    lines = chain(io.StringIO(head + rest.readline(), newline=""), rest)
    return _table(header, _numbered_rows(lines, delimiter), delimiter)


def read_sheets(sheets: Mapping[str, Iterable[list[str]]], options: Options) -> tuple[str, Table]:
    """The sheet that shows the best header: its name, and its table."""
    name, header = find_header(sheets, options)
    return name, _table(header, enumerate(sheets[name], start=1))


def _table(header: Header, numbered: Iterable[tuple[int, list[str]]], delimiter: str = "") -> Table:
    body = (
        (number, cells)
        for number, cells in numbered
        if number > header.row_number and cells != header.cells  # Joined exports repeat their header.
    )
    first = list(islice(body, _SAMPLE_ROWS))
    clean = lru_cache(_CELLS_REMEMBERED)(_clean)  # Most cells repeat: a product, a price, a status.
    rows = (_name_cells(number, cells, header, delimiter, clean) for number, cells in chain(first, body))
    return Table(header, [cells for _number, cells in first], (row for row in rows if row.cells))


def _split(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _numbered_rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        # Strictly, or a quote left open would swallow the rows after it without a word.
        for number, cells in enumerate(_split(lines, delimiter, strict=True), start=1):
            if number > limits.ROWS:
                raise FileRefused(
                    _("The file has more than %(limit)s rows. Split it between two orders.")
                    % {"limit": limits.ROWS}
                )
            yield number, cells
    except csv.Error:
        raise FileRefused(
            _("Row %(row)s has a misplaced quotation mark, or a cell of more than %(limit)s characters.")
            % {"row": number + 1, "limit": csv.field_size_limit()}
        ) from None


def _clean(cell: str) -> str:
    return "" if (tidied := tidy(cell)) in _BLANKS else tidied


def _name_cells(
    number: int, cells: Sequence[str], header: Header, delimiter: str, clean: Callable[[str], str]
) -> Row:
    if is_short := len(cells) <= header.last_position:
        cells = [*cells, *[""] * (header.last_position + 1 - len(cells))]
    filled = {
        column: tidied
        for index, column in header.columns.items()
        if (cell := cells[index]) and (tidied := clean(cell))
    }
    surplus = tuple(map(tidy, cells[len(header.cells) :]))
    # Between commas even a blank surplus counts: an unquoted 80,50 would read as a price and a discount.
    if delimiter != "," and not any(surplus):
        surplus = ()
    return Row(number, filled, surplus, is_short)
