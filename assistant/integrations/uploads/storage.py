"""Keeps an upload's files in the database, a piece at a time, so that no write or read is long."""

import zlib
from collections.abc import Iterator
from functools import partial
from typing import IO

from assistant.models import Upload, UploadChunk

CHUNK_BYTES = 2**20


def write(upload: Upload, kind: UploadChunk.Kind, file: IO[bytes]) -> None:
    delete(upload, kind)
    file.seek(0)
    for number, piece in enumerate(iter(partial(file.read, CHUNK_BYTES), b"")):
        upload.chunks.create(kind=kind, number=number, data=zlib.compress(piece, level=1))


def read(upload: Upload, kind: UploadChunk.Kind) -> Iterator[bytes]:
    chunks = upload.chunks.filter(kind=kind)
    for number in range(chunks.count()):
        yield zlib.decompress(chunks.get(number=number).data)


def delete(upload: Upload, *kinds: UploadChunk.Kind) -> None:
    upload.chunks.filter(kind__in=kinds).delete()
