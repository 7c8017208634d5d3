"""Keeps the examples' vectors on disk, since computing them takes half a minute."""

import hashlib
import logging
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from filelock import FileLock

from assistant.language.embedding import Embedder, Vectors

logger = logging.getLogger(__name__)


def vectors_of(texts: Sequence[str], embedder: Embedder, path: Path | None) -> Vectors:
    """Embed what the file lacks, and leave it with these texts only. A useless file only costs time."""
    if path is None:
        return embedder.embed(texts)
    keys = [hashlib.sha256(f"{embedder.name}\n{text}".encode()).hexdigest()[:32] for text in texts]
    with ExitStack() as held:
        with suppress(OSError):  # Of the processes that start together, one does the work.
            path.parent.mkdir(exist_ok=True)
            held.enter_context(FileLock(path.with_suffix(".lock")))
        known = _read(path)
        is_current = known.keys() == set(keys)
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            known |= zip(missing, embedder.embed(list(missing.values())), strict=True)
        vectors = np.array([known[key] for key in keys], dtype=np.float32)
        if not is_current:
            _write(path, keys, vectors)
    return vectors


def _read(path: Path) -> dict[str, Vectors]:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            return dict(zip(arrays["keys"].tolist(), arrays["vectors"], strict=True))
    except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile):
        return {}


def _write(path: Path, keys: list[str], vectors: Vectors) -> None:
    draft = path.with_suffix(".draft")
    try:
        with draft.open("wb") as file:
            np.savez(file, keys=np.array(keys), vectors=vectors)
        draft.replace(path)
    except OSError as error:
        logger.warning("The examples' vectors cannot be kept in %s (%s).", path.parent, error.strerror)
