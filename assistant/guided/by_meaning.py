"""A classifier over sentence vectors: kernel ridge regression, which trains in one solve."""

from collections.abc import Sequence

import numpy as np

from assistant.embedding import Vectors

# Both were chosen by cross-validation on the examples.
LOCALITY = 2.0
RIDGE = 0.2


class MeaningClassifier:
    def __init__(self, vectors: Vectors, labels: Sequence[str]) -> None:
        self._examples = vectors
        kernel = self._kernel(vectors)
        kernel[np.diag_indices_from(kernel)] += RIDGE
        targets = np.array(labels)[:, None] == np.array(sorted(set(labels)))
        self._weights = np.linalg.solve(kernel, targets.astype(np.float32))

    def margins(self, vectors: Vectors) -> Vectors:
        """On the scale of the spelling classifier's, and with its columns: the labels, sorted."""
        return np.asarray(2 * self._kernel(vectors) @ self._weights - 1, dtype=np.float32)

    def _kernel(self, vectors: Vectors) -> Vectors:
        return np.asarray(np.exp(LOCALITY * (vectors @ self._examples.T - 1)), dtype=np.float32)
