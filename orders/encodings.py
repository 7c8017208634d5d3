"""Asks charset-normalizer how a text file was saved: UTF-8, UTF-16, Windows-1252 or Mac Roman."""

import codecs
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from itertools import islice, takewhile
from typing import IO

from charset_normalizer import from_bytes

# Without ASCII in the list, the library does not stop at plausible UTF-8.
_UNICODE = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be"]
_OLDER = ["cp1252", "mac_roman"]
_CHUNK_BYTES = 2**16
_BLOCK_BYTES = 64
_ACCENTED_BLOCKS = 16


def encoding_of(file: IO[bytes], declared: str = "") -> str | None:
    """None if it is not text. An older encoding that the file declares replaces the two usual ones."""
    excerpt = _excerpt(file)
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
    if match is None:
        return None
    return "utf-8" if match.encoding == "ascii" else codecs.lookup(match.encoding).name


def decode(data: bytes, declared: str = "") -> str:
    """Without its byte-order mark. Raises `UnicodeError` if it is not text, or is damaged."""
    if not (encoding := encoding_of(BytesIO(data), declared)):
        raise UnicodeError("no encoding fits")
    return data.decode(encoding).removeprefix("\ufeff")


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
