from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from assistant.language.embedding.token_vectors import Tokens

Vectors = NDArray[np.float32]


class Encoded(NamedTuple):
    vector: Vectors
    tokens: Tokens | None = None  # An endpoint gives none.


class EmbedderUnavailable(Exception):
    """Callers go on without vectors. The message is for operators, and never holds the key."""


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Vectors can be compared only if they were made under the same name."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A row of length 1 for each text, so that a dot product is a cosine."""

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        """As `embed`, with a vector for each token too where the model gives them."""

    def wait(self) -> None:
        """Return once nothing is left to download. Raises `EmbedderUnavailable`."""


def unit_rows(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), dtype=np.float32)
