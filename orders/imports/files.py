"""Reads a file as text, in whichever encoding it was saved."""

import codecs
import re
from pathlib import Path

from django.utils.translation import gettext as _

from orders.imports import limits
from orders.imports.errors import FileRefused

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",  # Before UTF-16, whose mark starts the same way.
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BINARY_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff")
_UTF8_ACCENT = re.compile(rb"\xc3[\x80-\xbf]")


def read_bytes(path: Path) -> bytes:
    most = limits.FILE_MEGABYTES * 1_000_000
    try:
        if path.is_dir():
            raise FileRefused(_("%(path)s is a folder. Name a file.") % {"path": path})
        with path.open("rb") as file:
            data = file.read(most + 1)
    except FileNotFoundError:
        raise FileRefused(_("%(path)s does not exist.") % {"path": path}) from None
    except OSError as error:
        parts = {"path": path, "cause": error.strerror}
        raise FileRefused(_("%(path)s cannot be read: %(cause)s.") % parts) from None
    if len(data) > most:
        raise FileRefused(
            _("The file is larger than %(limit)s MB. Split it between two orders.")
            % {"limit": limits.FILE_MEGABYTES}
        )
    return data


def decode(data: bytes, encoding: str = "") -> str:
    if data.startswith(_BINARY_SIGNATURES):
        raise FileRefused(_("This is an old workbook or another binary file. Save it as CSV or xlsx."))
    text = _decode_as(data, encoding or _detect_encoding(data)).removeprefix("\ufeff")
    if "\0" in text:
        raise FileRefused(
            _("Line %(line)s holds a NUL byte: the file is binary or damaged. Save it again as CSV.")
            % {"line": text.count("\n", 0, text.index("\0")) + 1}
        )
    if not text.strip():
        raise FileRefused(_("The file is empty."))
    return text


def _detect_encoding(data: bytes) -> str:
    """By rule, not by statistics, which take a few French accents for Baltic or Czech ones."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    # In UTF-16, every other byte of a header is zero.
    even, odd = data[0:16:2], data[1:16:2]
    if any(even) != any(odd) and odd:
        return "utf-16-le" if any(even) else "utf-16-be"
    try:
        data.decode()
    except UnicodeDecodeError:
        # UTF-8 with a stray byte must fail there, rather than have all its accents garbled.
        return "utf-8" if _UTF8_ACCENT.search(data) else "windows-1252"
    return "utf-8"


def _decode_as(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise FileRefused(
            _("Line %(line)s is not %(encoding)s text. Save the file as CSV in UTF-8, or use --encoding.")
            % {"line": data.count(b"\n", 0, error.start) + 1, "encoding": encoding}
        ) from None
    except (LookupError, UnicodeError):
        raise FileRefused(
            _("--encoding “%(value)s” is not a known encoding.") % {"value": encoding}
        ) from None
