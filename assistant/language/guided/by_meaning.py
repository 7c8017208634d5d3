"""A classifier over sentence vectors: kernel ridge regression, which trains in one solve."""

from collections.abc import Sequence

import numpy as np

from assistant.language.embedding.types import Vectors, unit_rows

# All were chosen by cross-validation on the examples.
LOCALITY = 2.0
RIDGE = 0.2
GOODS_DIRECTIONS = 40
GOODS_DAMPING = 0.7


class MeaningClassifier:
    def __init__(self, vectors: Vectors, labels: Sequence[str], goods: Vectors) -> None:
        """The vectors of goods' names show which directions only say what a message is about."""
        self._goods = np.linalg.svd(goods - goods.mean(axis=0), full_matrices=False).Vh[:GOODS_DIRECTIONS]
        self._examples = self._whatever_the_goods(vectors)
        kernel = self._kernel(vectors)
        kernel[np.diag_indices_from(kernel)] += RIDGE
        targets = np.array(labels)[:, None] == np.array(sorted(set(labels)))
        self._weights = np.linalg.solve(kernel, targets.astype(np.float32))

    def margins(self, vectors: Vectors) -> Vectors:
        """On the scale of the spelling classifier's, and with its columns: the labels, sorted."""
        return np.asarray(2 * self._kernel(vectors) @ self._weights - 1, dtype=np.float32)

    def _kernel(self, vectors: Vectors) -> Vectors:
        cosines = self._whatever_the_goods(vectors) @ self._examples.T
        return np.asarray(np.exp(LOCALITY * (cosines - 1)), dtype=np.float32)

    def _whatever_the_goods(self, vectors: Vectors) -> Vectors:
        return unit_rows(vectors - GOODS_DAMPING * (vectors @ self._goods.T) @ self._goods)
