"""A linear classifier over character n-grams, words and cues. Slow to import, because of scikit-learn."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import FeatureUnion
from sklearn.svm import LinearSVC

from assistant.embedding import Vectors
from assistant.guided import lexicon
from assistant.guided.clauses import read_clauses
from assistant.guided.resources import load
from assistant.guided.text import normalize

GREETING_WORDS = 5  # A longer message is more than a greeting.


class SpellingClassifier:
    def __init__(self, examples: Sequence[tuple[str, str]]) -> None:
        texts, labels = zip(*examples, strict=True)
        self._features = FeatureUnion(
            [
                ("characters", TfidfVectorizer(analyzer=_character_ngrams, sublinear_tf=True)),
                ("words", TfidfVectorizer(analyzer=_word_ngrams, sublinear_tf=True)),
                ("cues", TfidfVectorizer(analyzer=_cues, binary=True, use_idf=False, norm=None)),
            ],
            transformer_weights={"characters": 1.0, "words": 0.6, "cues": 0.4},
        )
        vectors = self._features.fit_transform([normalize(text) for text in texts])
        machine = LinearSVC(random_state=0).fit(vectors, labels)
        self.labels = [str(label) for label in machine.classes_]
        self._weights = np.ascontiguousarray(machine.coef_.T)
        self._biases = machine.intercept_

    def margins(self, texts: Sequence[str]) -> Vectors:
        """A row for each text and a column for each label: about 1 where it fits, and -1 where not."""
        vectors = self._features.transform([normalize(text) for text in texts])
        return np.asarray(vectors @ self._weights + self._biases, dtype=np.float32)


def _words(normalized: str) -> list[str]:
    """Which number or which article it is says nothing about the intent, nor does a polite opening."""
    words = re.findall(r"\w+|\?", normalized)
    if len(words) > GREETING_WORDS:
        words = re.findall(r"\w+|\?", lexicon.cue("greeting").sub("", normalized))
    return ["0" if re.search(r"\d", word) else "_" if lexicon.is_good(word) else word for word in words]


def _character_ngrams(normalized: str) -> list[str]:
    padded = [f" {word} " for word in _words(normalized)]
    return [word[i : i + size] for word in padded for size in (3, 4, 5) for i in range(len(word) - size + 1)]


def _word_ngrams(normalized: str) -> list[str]:
    words = _words(normalized)
    return words + [" ".join(pair) for pair in pairwise(["^", *words])]


def _cues(normalized: str) -> list[str]:
    """Cues carry what the examples teach over to synonyms that they do not use."""
    cues = [name for name in load("cues") if name.startswith("about_") and lexicon.has(name, normalized)]
    for clause in read_clauses(normalized):
        if clause.reason:
            cues += [clause.stance.name, clause.reason]
    return cues
