"""Reads a file as text, in whichever encoding it was saved, and never all of it at once."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, TextIO

from django.utils.translation import gettext as _

from orders.imports import limits
from orders.imports.advice import advice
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
_CHUNK_BYTES = 2**20


def copy(path: Path, target: IO[bytes]) -> None:
    """A file is read more than once, which a pipe does not allow, and must not change in between."""
    try:
        if path.is_dir():
            raise FileRefused(_("%(path)s is a folder. Name a file.") % {"path": path})
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                target.write(chunk)
                check_size(target.tell())
    except FileNotFoundError:
        raise FileRefused(_("%(path)s does not exist.") % {"path": path}) from None
    except OSError as error:
        parts = {"path": path, "cause": error.strerror}
        raise FileRefused(_("%(path)s cannot be read: %(cause)s.") % parts) from None


def check_size(size_bytes: int) -> None:
    if size_bytes > limits.FILE_MEGABYTES * 1_000_000:
        raise FileRefused(too_large())


def too_large() -> str:
    return _("The file is larger than %(limit)s MB. Split it between two orders.") % {
        "limit": limits.FILE_MEGABYTES
    }


def first_bytes(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read(16)


def open_text(file: IO[bytes], encoding: str = "") -> TextIO:
    """Checked to its end. Closing it closes the file."""
    if first_bytes(file).startswith(_BINARY_SIGNATURES):
        raise FileRefused(_("This is an old workbook or another binary file. Save it as CSV or xlsx."))
    encoding = encoding or _detect_encoding(file)
    _check_text(file, encoding)
    file.seek(0)
    return io.TextIOWrapper(file, encoding, newline="")


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(partial(file.read, _CHUNK_BYTES), b"")


def _detect_encoding(file: IO[bytes]) -> str:
    """By rule, not by statistics, which take a few French accents for Baltic or Czech ones."""
    start = first_bytes(file)
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    # In UTF-16, every other byte of a header is zero.
    even, odd = start[0::2], start[1::2]
    if any(even) != any(odd) and odd:
        return "utf-16-le" if any(even) else "utf-16-be"
    with suppress(UnicodeDecodeError):
        for _text in codecs.iterdecode(_chunks(file), "utf-8"):
            pass
        return "utf-8"
    # UTF-8 with a stray byte must fail there, rather than have all its accents garbled.
    return "utf-8" if any(map(_UTF8_ACCENT.search, _chunks(file))) else "windows-1252"


def _check_text(file: IO[bytes], encoding: str) -> None:
    line, is_blank = 1, True
    try:
        b"text".decode(encoding, "ignore")  # Unlike the decoder below, this refuses "hex" and its like.
        for text in codecs.iterdecode(_chunks(file), encoding):
            if "\0" in text:
                raise FileRefused(
                    _("Line %(line)s holds a NUL byte: the file is binary or damaged. Save it again as CSV.")
                    % {"line": line + text.count("\n", 0, text.index("\0"))}
                )
            line, is_blank = line + text.count("\n"), is_blank and not text.removeprefix("\ufeff").strip()
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise FileRefused(advice().wrong_encoding(line, encoding)) from None
    except (LookupError, UnicodeError):
        raise FileRefused(
            _("--encoding “%(value)s” is not a known encoding.") % {"value": encoding}
        ) from None
    if is_blank:
        raise FileRefused(_("The file is empty."))
