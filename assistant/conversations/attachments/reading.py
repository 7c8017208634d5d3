"""From the bytes that a customer sent to what is stored. The file's name plays no part."""

import json
import logging
import math
import os
import re
import subprocess
import sys
from base64 import b64decode
from dataclasses import dataclass
from typing import IO, Any

from django.utils.translation import gettext as _

from assistant.conversations.attachments import limits
from assistant.models import Attachment

logger = logging.getLogger(__name__)

_PHOTO = re.compile(
    rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|....ftyp(?:hei[cxms]|hev[cxms]|mif1|msf1)", re.DOTALL
)
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,100}%PDF-")
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE")  # No secret.


class FileRefused(Exception):
    """The message is translated, for whoever sent the file."""


class FileTooLarge(FileRefused):
    pass


@dataclass(frozen=True)
class Reading:
    kind: Attachment.Kind
    data: bytes
    details: dict[str, Any]
    thumbnail: bytes = b""


def read_file(file: IO[bytes]) -> Reading:
    data = file.read(limits.FILE_MEGABYTES * 1_000_000 + 1)
    if not data:
        raise FileRefused(_("The file is empty."))
    if _PHOTO.match(data):
        return _read_photo(data)
    if _PDF.match(data):
        return _read_pdf(data)
    raise FileRefused(_("Only photos (JPEG, PNG, WebP, HEIC) and PDFs can be attached."))


def _read_photo(data: bytes) -> Reading:
    _check_size(data, limits.FILE_MEGABYTES)
    match _decode("photos", data, limits.PHOTO_SECONDS):
        case {"photo": photo, "thumbnail": thumbnail, "width": width, "height": height}:
            size = {"width": width, "height": height}
            return Reading(Attachment.Kind.PHOTO, b64decode(photo), size, b64decode(thumbnail))
        case {"fault": "pixels", "pixels": pixels}:
            message = _("This photo has %(count)s megapixels, and the limit is %(limit)s.")
            raise FileTooLarge(message % {"count": math.ceil(pixels / 1e6), "limit": limits.MEGAPIXELS})
        case {"fault": "exhausted"}:
            raise FileTooLarge(_("This photo takes too much to open. Please send a smaller one."))
    raise FileRefused(_("This photo is damaged or incomplete. Please take it again."))


def _read_pdf(data: bytes) -> Reading:
    _check_size(data, limits.PDF_MEGABYTES)
    found = _decode("pdfs", data, limits.PDF_SECONDS)
    if found.get("fault") == "damaged":
        raise FileRefused(_("This PDF is damaged or incomplete. Please download it again."))
    details = {"pages": found.get("pages"), "pdf_text": found.get("text", ""), "is_cut": found.get("is_cut")}
    return Reading(Attachment.Kind.PDF, data, details)


def _check_size(data: bytes, megabytes: int) -> None:
    if len(data) > megabytes * 1_000_000:
        raise FileTooLarge(_("It is larger than %(limit)s MB.") % {"limit": megabytes})


def _decode(module: str, data: bytes, seconds: int) -> dict[str, Any]:
    command = [
        sys.executable,
        "-P",
        "-m",
        "assistant.conversations.attachments.decoder",
        module,
        str(seconds),
    ]
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    # Each of glibc's arenas would count as 64 MB against the limit on memory.
    environment |= {"PYTHONPATH": os.pathsep.join(sys.path), "MALLOC_ARENA_MAX": "1"}
    try:
        done = subprocess.run(command, input=data, env=environment, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        return {"fault": "exhausted"}
    if done.returncode:
        logger.error("The decoder ended with %s: %r", done.returncode, done.stderr[-300:])
        return {"fault": "exhausted"}
    return dict(json.loads(done.stdout))
