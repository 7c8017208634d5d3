"""Finds the table in a CSV text: its delimiter, its header, and its rows by column name."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from django.utils.translation import gettext as _

from orders.imports import limits
from orders.imports.errors import FileRefused
from orders.imports.text import keyword, tidy

_DELIMITERS = ",;\t|"
_EXCEL_HINT = re.compile(r'\A"?sep=."?(?:\r\n|\r|\n)', re.IGNORECASE)  # Excel does not show this line.
_HEAD_CHARACTERS = 100_000


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # As a spreadsheet shows it: empty rows count, line breaks inside a cell do not.
    cells: dict[str, str]  # By column; blank cells are left out.
    surplus: tuple[str, ...] = ()  # Cells past the header's end, a sign that the others have shifted.
    is_short: bool = False


@dataclass(frozen=True)
class Table:
    columns: list[str]
    unknown_columns: list[str]
    rows: list[Row]


@dataclass(frozen=True)
class _Header:
    row_number: int
    delimiter: str
    cells: list[str]
    columns: dict[int, str]  # The known ones, by position.


def read_table(text: str, columns: Sequence[str]) -> Table:
    text = _EXCEL_HINT.sub("", text)
    header = _find_header(text, columns)
    rows = (
        _name_cells(number, cells, header)
        for number, cells in _numbered_rows(text, header.delimiter)
        if number > header.row_number and cells != header.cells  # Joined exports repeat their header.
    )
    unknown = [tidy(cell) for index, cell in enumerate(header.cells) if index not in header.columns]
    return Table(list(header.columns.values()), list(filter(None, unknown)), [r for r in rows if r.cells])


def _find_header(text: str, columns: Sequence[str]) -> _Header:
    """The delimiter and the row that show the most known columns. Unlike sniffing, titles cannot fool it."""
    known = {keyword(column): column for column in columns}
    candidates = (
        _Header(number, delimiter, cells, _known_columns(cells, known))
        for delimiter in _DELIMITERS
        for number, cells in enumerate(
            islice(_split(text[:_HEAD_CHARACTERS], delimiter), limits.ROWS_TO_HEADER), 1
        )
    )
    header = max(candidates, key=lambda header: len(header.columns), default=None)
    if header is None or not header.columns:
        raise FileRefused(
            _("No header was found in the first %(limit)s rows. The columns are: %(columns)s.")
            % {"limit": limits.ROWS_TO_HEADER, "columns": ", ".join(columns)}
        )
    found = list(header.columns.values())
    if repeated := [column for column in columns if found.count(column) > 1]:
        raise FileRefused(
            _("The header has these columns twice: %(columns)s.") % {"columns": ", ".join(repeated)}
        )
    return header


def _known_columns(cells: Sequence[str], known: dict[str, str]) -> dict[int, str]:
    return {index: known[word] for index, word in enumerate(map(keyword, cells)) if word in known}


def _split(text: str, delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )


def _numbered_rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        # Strictly, or a quote left open would swallow the rows after it without a word.
        for number, cells in enumerate(_split(text, delimiter, strict=True), start=1):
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


def _name_cells(number: int, cells: Sequence[str], header: _Header) -> Row:
    named = {column: tidy(cells[index]) for index, column in header.columns.items() if index < len(cells)}
    surplus = tuple(map(tidy, cells[len(header.cells) :]))
    # Between commas even a blank surplus counts: an unquoted 80,50 would read as a price and a discount.
    if header.delimiter != "," and not any(surplus):
        surplus = ()
    filled = {column: cell for column, cell in named.items() if cell}
    return Row(number, filled, surplus, is_short=len(named) < len(header.columns))
