"""Asks charset-normalizer how a text file was saved: UTF-8, UTF-16, Windows-1252 or Mac Roman."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from itertools import islice, takewhile
from typing import IO

from charset_normalizer import from_bytes

# Without ASCII in the list, the library does not stop at plausible UTF-8.
_UNICODE = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be"]
_OLDER = ["cp1252", "mac_roman"]
# Any bytes pass for an older encoding. Read so, UTF-8 with one stray byte would have every "é" garbled.
_UTF8_SIGN = re.compile(rb"\xc3[\x80-\xbf]|\xc2[\xa0-\xbf]|\xe2[\x80-\x84][\x80-\xbf]")
_CHUNK_BYTES = 2**16
_BLOCK_BYTES = 64
_ACCENTED_BLOCKS = 16


def encoding_of(file: IO[bytes], declared: str = "") -> str:
    """UTF-8 if none fits, so that decoding shows where. One that is `declared` replaces the older two."""
    excerpt = _excerpt(file)
    if _UTF8_SIGN.search(excerpt):
        return "utf-8"
    # The library scores pieces. In long ones "Vase®" counts as noise, and a cut within "Zoé" hides the clue.
    first_accent = len(list(takewhile(lambda byte: byte < 128, excerpt)))
    piece_bytes = next((size for size in (32, 30, 28) if first_accent % size > 3), 32)
    pieces = len(excerpt) // piece_bytes + 1
    match = from_bytes(
        excerpt.ljust(pieces * piece_bytes + 2),  # Or the library makes one piece of it.
        cp_isolation=_UNICODE + ([declared] if declared else _OLDER),
        steps=pieces,
        chunk_size=piece_bytes,
        threshold=3,  # Codes and prices are not prose, and would be refused as noise.
        language_threshold=2,  # Out of reach: on names, letter frequencies take Windows-1252 for Mac Roman.
        preemptive_behaviour=False,  # "encoding: …" in a cell declares nothing.
    ).best()
    return "utf-8" if match is None or match.encoding == "ascii" else codecs.lookup(match.encoding).name


def decode(data: bytes, declared: str = "") -> str:
    """Without its byte-order mark. Raises `UnicodeError` if it is not text, or is damaged."""
    return data.decode(encoding_of(BytesIO(data), declared)).removeprefix("\ufeff")


def _excerpt(file: IO[bytes]) -> bytes:
    """The start and the first accents. The library would load the whole file, and sample it blindly."""
    accented = islice(_accented_blocks(file), _ACCENTED_BLOCKS)
    blocks = {0} | {block + step for block in accented for step in (-1, 0, 1) if block + step > 0}
    excerpt = b""
    for block in sorted(blocks):
        file.seek(block * _BLOCK_BYTES)
        excerpt += file.read(_BLOCK_BYTES)
    if file.read(1):
        while not excerpt[-2:].isascii():  # The cut must not fall within a character.
            excerpt = excerpt[:-2]
    return excerpt


def _accented_blocks(file: IO[bytes]) -> Iterator[int]:
    file.seek(0)
    for number, chunk in enumerate(iter(partial(file.read, _CHUNK_BYTES), b"")):
        if not chunk.isascii():
            for start in range(0, len(chunk), _BLOCK_BYTES):
                if not chunk[start : start + _BLOCK_BYTES].isascii():
                    yield (number * _CHUNK_BYTES + start) // _BLOCK_BYTES
