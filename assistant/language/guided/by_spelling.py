"""A linear classifier over character n-grams, words and cues."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from assistant.language.embedding import Vectors
from assistant.language.guided import lexicon
from assistant.language.guided.clauses import read_clauses
from assistant.language.guided.plain_words import intended, normalize
from assistant.language.guided.resources import load

GREETING_WORDS = 5  # A longer message is more than a greeting.
COMMON_WORD_USES = 8
# Each kind of term has a TF-IDF vector of its own, of this length. A cue is only there or not.
LENGTHS = {"characters": 1.0, "words": 0.6, "outline": 0.6}
CUE_VALUE = 0.4


class SpellingClassifier:
    """Once trained it is plain data, which a process can use without importing scikit-learn."""

    def __init__(self, examples: Sequence[tuple[str, str]]) -> None:
        # Every command imports this package, and scikit-learn takes a second to import.
        from sklearn.feature_extraction.text import TfidfVectorizer  # noqa: PLC0415
        from sklearn.pipeline import FeatureUnion  # noqa: PLC0415
        from sklearn.svm import LinearSVC  # noqa: PLC0415

        texts, labels = zip(*examples, strict=True)
        normalized = [normalize(text) for text in texts]
        uses = Counter(word for text in normalized for word in set(_words(text)))
        self._known = dict.fromkeys(uses)
        self._common = {word for word, count in uses.items() if count >= COMMON_WORD_USES}
        self._analyzers = {"characters": _character_ngrams, "words": _word_ngrams, "outline": self._outline}
        kinds = {kind: TfidfVectorizer(analyzer=self._analyzers[kind], sublinear_tf=True) for kind in LENGTHS}
        kinds["cues"] = TfidfVectorizer(analyzer=_cues, binary=True, use_idf=False, norm=None)
        features = FeatureUnion(list(kinds.items()), transformer_weights=LENGTHS | {"cues": CUE_VALUE})
        machine = LinearSVC(C=0.5, random_state=0).fit(features.fit_transform(normalized), labels)
        self._weights = np.ascontiguousarray(machine.coef_.T)
        self._biases = machine.intercept_

        self._rows: dict[str, dict[str, int]] = {}  # Of the weights, by kind and term.
        for kind, vectorizer in features.transformer_list:
            start = sum(map(len, self._rows.values()))
            self._rows[kind] = {term: start + int(row) for term, row in vectorizer.vocabulary_.items()}
        self._rarities = np.concatenate([features.named_transformers[kind].idf_ for kind in LENGTHS])

    def margins(self, texts: Sequence[str]) -> Vectors:
        """A row a text and a column a label, sorted: about 1 where it fits, and -1 where not."""
        return np.array([self._margins(normalize(text)) for text in texts], dtype=np.float32)

    def knows_any(self, words: Sequence[str]) -> bool:
        known = self._known.keys()
        return any(word in known or lexicon.is_good(word) or intended(word, known) for word in words[:10])

    def _margins(self, normalized: str) -> Vectors:
        cues = self._counts("cues", _cues(normalized))
        margins: Vectors = self._biases + CUE_VALUE * self._weights[list(cues)].sum(axis=0)
        for kind, length in LENGTHS.items():
            if counts := self._counts(kind, self._analyzers[kind](normalized)):
                values = (1 + np.log(list(counts.values()))) * self._rarities[list(counts)]
                margins += length * values / np.linalg.norm(values) @ self._weights[list(counts)]
        return margins

    def _counts(self, kind: str, terms: Sequence[str]) -> Counter[int]:
        rows = self._rows[kind]
        return Counter(rows[term] for term in terms if term in rows)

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
