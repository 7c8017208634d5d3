"""Reads an xlsx workbook as sheets of text, once sure that it fits in memory."""

import io
import re
import zipfile
import zlib
from datetime import date
from decimal import Decimal

from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from orders.imports import limits
from orders.imports.errors import FileRefused

_ROW_OR_CELL = re.compile(rb"<(?:\w+:)?(row|c)(?=[\s/>])([^<>]*)>")
_ADDRESS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,9})(\d{1,20})["']""")
_DAMAGE = (zipfile.BadZipFile, zlib.error, CalamineError, EOFError, OSError, RuntimeError, ValueError)


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read_workbook(data: bytes) -> dict[str, list[list[str]]]:
    """The visible sheets that hold something, by name."""
    try:
        parts = _unpack(data)
        _check_extents([_extent(xml) for xml in parts.values()])
        book = CalamineWorkbook.from_filelike(_repack(parts))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        return {name: rows for name in names if (rows := _read_sheet(book, name))}
    except _DAMAGE:
        raise _not_a_workbook() from None


def _not_a_workbook() -> FileRefused:
    return FileRefused(_("This is not an xlsx workbook, or it is damaged. Save it as CSV or xlsx."))


def _unpack(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if "xl/workbook.xml" not in archive.namelist():
            raise _not_a_workbook()
        megabytes = sum(part.file_size for part in parts) / 1_000_000
        if megabytes > limits.WORKBOOK_UNPACKED_MEGABYTES or len(parts) > limits.WORKBOOK_PARTS:
            raise FileRefused(
                _("The workbook unpacks to more than %(limit)s MB or %(parts)s parts. Save it as CSV.")
                % {"limit": limits.WORKBOOK_UNPACKED_MEGABYTES, "parts": limits.WORKBOOK_PARTS}
            )
        # No more is unpacked than a part declares, and one that understates its size fails its checksum.
        return {part.filename: archive.open(part).read(part.file_size) for part in parts}


def _repack(parts: dict[str, bytes]) -> io.BytesIO:
    """With error cells as text. The reader would blank them, and a discount of #REF! would count as none."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml.replace(b' t="e"', b' t="str"'))
    file.seek(0)
    return file


def _extent(xml: bytes) -> tuple[int, int]:
    """The last row and the last column of a sheet. A row or cell without an address follows the previous."""
    row = column = last_row = last_column = 0
    for tag in _ROW_OR_CELL.finditer(xml):
        address = _ADDRESS.search(tag[2])
        if tag[1] == b"row":
            row, column = int(address[2]) if address else row + 1, 0
        elif address:
            row, column = int(address[2]), _column_number(address[1])
        else:
            column += 1
        last_row, last_column = max(last_row, row), max(last_column, column)
    return last_row, last_column


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def _check_extents(extents: list[tuple[int, int]]) -> None:
    too_long = any(rows > limits.ROWS for rows, _columns in extents)
    if too_long or sum(rows * columns for rows, columns in extents) > limits.SHEET_CELLS:
        raise FileRefused(
            _("The workbook spans more than %(rows)s rows or %(cells)s cells, even if empty. Save it as CSV.")
            % {"rows": limits.ROWS, "cells": limits.SHEET_CELLS}
        )


def _read_sheet(book: CalamineWorkbook, name: str) -> list[list[str]]:
    rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)  # So that rows keep their numbers.
    return [list(map(_as_text, row)) for row in rows]


def _as_text(value: object) -> str:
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
