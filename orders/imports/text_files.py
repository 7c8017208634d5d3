"""Reads a file as text, in whichever encoding it was saved, and never all of it at once."""

import codecs
import io
from functools import partial
from pathlib import Path
from typing import IO

from django.utils.translation import gettext as _

from orders.encodings import encoding_of
from orders.imports import limits
from orders.imports.advice import advice
from orders.imports.errors import FileRefused

_BINARY_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff")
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
    message = _("The file is larger than %(limit)s MB. Split it between two orders.")
    return message % {"limit": limits.FILE_MEGABYTES}


def first_bytes(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read(16)


def open_text(file: IO[bytes], encoding: str = "") -> io.TextIOWrapper:
    """Checked to its end. Closing it closes the file."""
    if first_bytes(file).startswith(_BINARY_SIGNATURES):
        raise FileRefused(_("This is an old workbook or another binary file. Save it as CSV or xlsx."))
    encoding = encoding or encoding_of(file)
    _check_text(file, encoding)
    file.seek(0)
    return io.TextIOWrapper(file, encoding, newline="")


def _check_text(file: IO[bytes], encoding: str) -> None:
    line, is_blank = 1, True
    try:
        b"text".decode(encoding, "ignore")  # Unlike the decoder below, this refuses "hex" and its like.
        file.seek(0)
        for text in codecs.iterdecode(iter(partial(file.read, _CHUNK_BYTES), b""), encoding):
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
