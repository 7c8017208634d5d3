"""Makes sense of one embedder's cosines, by a few questions that are known to be on topic, and off it."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from assistant.knowledge.help.names import DATA
from assistant.language.embedding import Vectors
from assistant.models import Embedding

SAMPLED_VECTORS = 400
SIDE_WEIGHT = 100  # Each side of the fit weighs this much against its ridge, however many examples it has.


@dataclass(frozen=True)
class Yardstick:
    # The cosine of two texts with nothing in common: near 0 for some models, 0.7 for others.
    unrelated: float
    direction: Vectors
    offset: float

    def closeness(self, first: Vectors, second: Vectors) -> float:
        return (float(first @ second) - self.unrelated) / (1 - self.unrelated)

    def on_topic(self, vector: Vectors) -> float:
        return float(vector @ self.direction) + self.offset


def examples() -> Iterator[tuple[str, str]]:
    for kind in (Embedding.Kind.ON_TOPIC, Embedding.Kind.OFF_TOPIC):
        for text in (DATA / f"{kind}.txt").read_text(encoding="utf-8").splitlines():
            yield kind, text.lower()  # As questions are.


@lru_cache(maxsize=1)
def yardstick(space: str, stamp: Hashable) -> Yardstick | None:
    """A ridge regression, with the shop's own help among the examples. None until there are vectors."""
    rows = Embedding.objects.filter(space=space)
    known = list(rows.filter(passage=None).values_list("kind", "vector"))
    if not known:
        return None
    ids = list(rows.exclude(passage=None).order_by("pk").values_list("pk", flat=True))
    sample = rows.filter(pk__in=ids[:: len(ids) // SAMPLED_VECTORS + 1]).values_list("kind", "vector")
    is_off = np.array([kind == Embedding.Kind.OFF_TOPIC for kind, _vector in [*known, *sample]])
    vectors = np.array([vector for _kind, vector in [*known, *sample]], dtype=np.float64)
    on, off = vectors[~is_off].mean(axis=0), vectors[is_off].mean(axis=0)
    unrelated = min(float(on @ off), 0.99)

    centred = vectors - (on + off) / 2
    ridge = (1 - unrelated) * np.where(is_off, is_off.sum(), (~is_off).sum()) / SIDE_WEIGHT
    direction = centred.T @ np.linalg.solve(centred @ centred.T + np.diag(ridge), np.where(is_off, -1.0, 1.0))
    return Yardstick(unrelated, direction, -float(direction @ (on + off) / 2))
