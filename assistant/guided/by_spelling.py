"""A linear classifier over character n-grams, words and cues. Slow to import, because of scikit-learn."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import FeatureUnion
from sklearn.svm import LinearSVC

from assistant.embedding import Vectors
from assistant.guided import lexicon
from assistant.guided.clauses import read_clauses
from assistant.guided.resources import load
from assistant.guided.text import intended, normalize

GREETING_WORDS = 5  # A longer message is more than a greeting.
COMMON_WORD_USES = 8


class SpellingClassifier:
    def __init__(self, examples: Sequence[tuple[str, str]]) -> None:
        texts, labels = zip(*examples, strict=True)
        normalized = [normalize(text) for text in texts]
        uses = Counter(word for text in normalized for word in set(_words(text)))
        self._known = dict.fromkeys(uses).keys()
        self._common = {word for word, count in uses.items() if count >= COMMON_WORD_USES}
        self._features = FeatureUnion(
            [
                ("characters", TfidfVectorizer(analyzer=_character_ngrams, sublinear_tf=True)),
                ("words", TfidfVectorizer(analyzer=_word_ngrams, sublinear_tf=True)),
                ("outline", TfidfVectorizer(analyzer=self._outline, sublinear_tf=True)),
                ("cues", TfidfVectorizer(analyzer=_cues, binary=True, use_idf=False, norm=None)),
            ],
            transformer_weights={"characters": 1.0, "words": 0.6, "outline": 0.6, "cues": 0.4},
        )
        vectors = self._features.fit_transform(normalized)
        machine = LinearSVC(C=0.5, random_state=0).fit(vectors, labels)
        self._weights = np.ascontiguousarray(machine.coef_.T)
        self._biases = machine.intercept_

    def margins(self, texts: Sequence[str]) -> Vectors:
        """A row a text and a column a label, sorted: about 1 where it fits, and -1 where not."""
        vectors = self._features.transform([normalize(text) for text in texts])
        return np.asarray(vectors @ self._weights + self._biases, dtype=np.float32)

    def knows_any(self, words: Sequence[str]) -> bool:
        return any(
            word in self._known or lexicon.is_good(word) or intended(word, self._known) for word in words[:10]
        )

    def _outline(self, normalized: str) -> list[str]:
        """The turn of phrase without its subject, "where is my _", which holds for any shop's goods."""
        words = ["^", *(word if word in self._common else "_" for word in _words(normalized))]
        runs = (words[start : start + size] for size in (2, 3) for start in range(len(words) - size + 1))
        return words[1:] + [" ".join(run) for run in runs]


@lru_cache(maxsize=8192)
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
