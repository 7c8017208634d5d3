"""Reads an xlsx workbook as sheets of text, once sure that it fits in memory."""

import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import lru_cache
from itertools import dropwhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from xml.etree.ElementTree import ParseError

from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from orders.imports import limits
from orders.imports.errors import FileRefused
from orders.imports.percentages import percent_styles, with_percent_signs

_ADDRESS = rb"""\s++r\s*+=\s*+["']([A-Za-z]{0,9})(\d{1,20})["']"""
_OTHER_ATTRIBUTES = rb"""(?:\s++(?!r\b)[\w:.-]++\s*+=\s*+(?:"[^"<>]*+"|'[^'<>]*+'))*"""
_ROW_OR_CELL = re.compile(
    rb"<(/?)(?:[^\s<>:]*+:)?(row|c)(?=[\s/>])%b(?:%b%b)?\s*+(/?>)?"
    % (_OTHER_ATTRIBUTES, _ADDRESS, _OTHER_ATTRIBUTES)
)
_PIECE_BYTES = 2**20
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    CalamineError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    ParseError,
)


def is_workbook(first_bytes: bytes) -> bool:
    return first_bytes.startswith(b"PK\x03\x04")


@dataclass(frozen=True)
class _Rows:
    """A sheet's rows from its first, even if empty, made into text only as they are asked for."""

    sheet: CalamineSheet

    def __iter__(self) -> Iterator[list[str]]:
        return (list(map(_as_text, row)) for row in self.sheet.iter_rows())


def read_workbook(file: IO[bytes]) -> dict[str, Iterable[list[str]]]:
    """The visible sheets that hold something, by name."""
    try:
        with TemporaryDirectory() as folder:
            path = Path(folder) / "workbook.xlsx"  # From a path, the reader does not load the archive whole.
            _check_and_copy(file, path)
            with CalamineWorkbook.from_path(path) as book:
                visible = [each for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
                sheets = {each.name: book.get_sheet_by_name(each.name) for each in visible}
    except _DAMAGE:
        raise _not_a_workbook() from None
    return {name: _Rows(sheet) for name, sheet in sheets.items() if sheet.height}


def _not_a_workbook() -> FileRefused:
    return FileRefused(_("This is not an xlsx workbook, or it is damaged. Save it as CSV or xlsx."))


def _check_and_copy(file: IO[bytes], path: Path) -> None:
    """Copy the workbook with error cells as text. Blanked, a discount of #REF! would count as none."""
    with zipfile.ZipFile(file) as archive, zipfile.ZipFile(path, "w") as copy:
        if "xl/workbook.xml" not in archive.namelist():
            raise _not_a_workbook()
        parts = archive.infolist()
        megabytes = sum(part.file_size for part in parts) / 1_000_000
        if megabytes > limits.WORKBOOK_UNPACKED_MEGABYTES or len(parts) > limits.WORKBOOK_PARTS:
            raise FileRefused(
                _("The workbook unpacks to more than %(limit)s MB or %(parts)s parts. Save it as CSV.")
                % {"limit": limits.WORKBOOK_UNPACKED_MEGABYTES, "parts": limits.WORKBOOK_PARTS}
            )
        extents, styles = [], percent_styles(archive)
        for part in {part.filename: part for part in archive.infolist()}.values():
            # No more is unpacked than a part declares, and one that understates its size fails its checksum.
            with archive.open(part) as source, copy.open(part.filename, "w") as target:
                extents.append(_extent(_copied_pieces(source, target, styles)))
        _check_extents(extents)


def _copied_pieces(source: IO[bytes], target: IO[bytes], styles: set[int]) -> Iterator[bytes]:
    """Copy a part in pieces, cut between two rows if possible, and else between two tags."""
    rest = b""
    while chunk := source.read(_PIECE_BYTES):
        piece, bracket, tail = (rest + chunk).rpartition(b"row>" if b"row>" in chunk else b">")
        piece, rest = piece + bracket, tail
        shown = with_percent_signs(piece, styles) if styles else piece
        target.write(shown.replace(b' t="e"', b' t="str"'))
        yield piece
    target.write(rest.replace(b' t="e"', b' t="str"'))
    yield rest


def _extent(xml: Iterable[bytes]) -> tuple[int, int]:
    """The last row and column of a sheet, counted as the reader counts those that have no address."""
    row, column, last_row, last_column = 1, 0, 0, 0
    for piece in dropwhile(lambda piece: b"sheetData" not in piece, xml):
        for closing, name, letters, digits, end in _ROW_OR_CELL.findall(piece):
            if not end:  # Such as one with two addresses, of which the reader might take the other.
                raise _not_a_workbook()
            if not closing:
                own_row = int(digits) if digits else row
                if name == b"row":
                    row = own_row
                else:
                    column = _column_number(letters) if letters else column + 1
                if own_row > last_row or column > last_column:
                    last_row, last_column = max(last_row, own_row), max(last_column, column)
            if name == b"row" and (closing or end == b"/>"):
                row, column = row + 1, 0
    return last_row, last_column


@lru_cache(maxsize=1024)
def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def _check_extents(extents: list[tuple[int, int]]) -> None:
    too_long = any(rows > limits.ROWS for rows, _columns in extents)
    if too_long or sum(rows * columns for rows, columns in extents) > limits.SHEET_CELLS:
        raise FileRefused(
            _("The workbook spans more than %(rows)s rows or %(cells)s cells, even if empty. Save it as CSV.")
            % {"rows": limits.ROWS, "cells": limits.SHEET_CELLS}
        )


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, date):
        return value.isoformat()
    if not isinstance(value, float):
        return str(value)
    if value.is_integer():
        # A number keeps 15 digits. Past that, the exponent shows the reader that some are lost.
        return str(int(value)) if abs(value) < 1e15 else f"{value:E}"
    figure = f"{Decimal(repr(value)):f}"
    # As text, 1.234 could be over a thousand. A fourth decimal keeps it the number that it is.
    return f"{figure}0" if len(figure.partition(".")[2]) == 3 else figure
