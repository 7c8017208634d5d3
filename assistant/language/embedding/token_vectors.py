"""A vector for each token of a text. Matching these one by one ranks better than comparing two averages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_SCALE = 400  # Fills a byte, since no component of such a vector is much over 0.3.


@dataclass(frozen=True)
class Tokens:
    ids: NDArray[np.int32]
    vectors: NDArray[np.int8]

    @classmethod
    def of(cls, ids: Sequence[int], unit_vectors: NDArray[np.float32]) -> "Tokens":
        return cls(np.array(ids, "<i4"), (unit_vectors * _SCALE).round().clip(-127, 127).astype(np.int8))

    @classmethod
    def from_bytes(cls, data: bytes, dimensions: int) -> "Tokens":
        count = len(data) // (4 + dimensions)
        vectors = np.frombuffer(data, np.int8, offset=4 * count)
        return cls(np.frombuffer(data, "<i4", count), vectors.reshape(count, dimensions))

    def to_bytes(self) -> bytes:
        return self.ids.tobytes() + self.vectors.tobytes()

    def nearest(self, vector: NDArray[np.float32]) -> float:
        """The cosine of the token that is closest to a unit vector."""
        return float((self.vectors @ vector).max()) / _SCALE

    def likeness_to(self, texts: Sequence["Tokens"]) -> list[float]:
        """How well each text matches these tokens, where one that few of the texts hold counts for more."""
        holders = Counter(token for text in texts for token in set(text.ids.tolist()))
        held = np.array([holders[token] for token in self.ids.tolist()])
        weights = np.log(1 + (len(texts) + 1 - held) / (held + 0.5))
        own = self.vectors.astype(np.float32) / _SCALE**2
        best = ((text.vectors.astype(np.float32) @ own.T).max(axis=0) for text in texts)
        return [float(np.average(cosines, weights=weights)) for cosines in best]
