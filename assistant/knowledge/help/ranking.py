"""Fuses what is known of each candidate into one score, and chooses the passages to show.

Scores are added, not ranks: the first rank says nothing of whether a passage is any good. The weights and
thresholds were fitted to invented help centres: see `docs/contributors/measurements.md`.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from assistant.knowledge.help.coverage import Coverage
from assistant.knowledge.help.questions import Question
from assistant.knowledge.help.vocabulary import Vocabulary
from assistant.language.embedding import Tokens
from assistant.models import Passage

# What says that a passage answers, and what only chooses between passages that do.
EVIDENCE = {"words": 0.15, "coverage": 3.5, "code": 4, "topic": 0.55, "text": 10.5, "heading": 3}
EVIDENCE_WITHOUT_VECTORS = {"words": 0.35, "coverage": 2, "code": 4, "topic": 0.7}
# Tokens put passages in a better order than the text's one vector does, but tell less of whether any answers.
ORDER_BY_TOKENS = EVIDENCE | {"words": 0.1, "coverage": 2.5, "text": 1.5, "tokens": 19}
PREFERENCES = {"language": 2, "product": 2.5, "it": 3.5, "carrier": 2}
MOST_ARTICLES = 3
MOST_COMPARED = 8
WIDEST_GAP = 5
_K1, _B = 1.2, 0.75  # BM25's usual ones.


class Match(StrEnum):
    GOOD = "good"
    WEAK = "weak"  # The closest that there is. It may answer in other words, or not at all.
    NONE = "none"


@dataclass
class Candidate:
    passage: Passage
    signals: dict[str, float]
    tokens: list[Tokens] = field(default_factory=list)

    @classmethod
    def of(cls, passage: Passage, question: Question, vocabulary: Vocabulary) -> "Candidate":
        counts, asked = Counter(passage.terms.split()), question.terms[vocabulary.language]
        damping = _K1 * (1 - _B + _B * counts.total() / vocabulary.mean_length)
        found = {term: vocabulary.rarity(term) for term in asked if term in counts}
        bm25 = (
            rarity * counts[term] * (_K1 + 1) / (counts[term] + damping) for term, rarity in found.items()
        )
        signals = {
            "words": sum(bm25),
            "coverage": sum(found.values()) / (sum(map(vocabulary.rarity, asked)) or 1),
            "code": float(not question.codes.isdisjoint(found)),
            "language": float(vocabulary.language == question.language),
        }
        return cls(passage, signals)

    @property
    def has_vectors(self) -> bool:
        return "text" in self.signals

    @property
    def tie_to_the_order(self) -> float:
        return max(self.signals.get("product", 0), self.signals.get("carrier", 0))

    @property
    def evidence(self) -> float:
        return self._sum(EVIDENCE if self.has_vectors else EVIDENCE_WITHOUT_VECTORS)

    @property
    def score(self) -> float:
        fit = self._sum(ORDER_BY_TOKENS) if "tokens" in self.signals else self.evidence
        return fit + self._sum(PREFERENCES)

    def _sum(self, weights: Mapping[str, float]) -> float:
        return sum(weight * self.signals.get(name, 0) for name, weight in weights.items())


def is_near(ranked: Sequence[Candidate], question: Question, on_topic: float) -> bool:
    """Whether any is worth showing. `on_topic` runs from about -1, for the weather, to 1, for the shop."""
    if not (leaders := ranked[:MOST_ARTICLES]):
        return False
    best = {name: max(each.signals.get(name, 0) for each in leaders) for name in EVIDENCE}
    if leaders[0].has_vectors:
        floor = 3.5
        length = math.log(max(len(question.terms[question.language]), 1))  # A long one has words to spare.
        odds = 3.7 * on_topic + 4.9 * best["text"] + 3.5 * best["coverage"] + 0.14 * best["topic"]
        is_for_the_shop = odds + 0.8 * length > 2.6
    else:
        floor = 1.8
        is_for_the_shop = best["topic"] > 0 or best["coverage"] >= 0.3
    return bool(is_for_the_shop or best["code"]) and max(each.evidence for each in leaders) >= floor


def choose(ranked: Sequence[Candidate], question: Question) -> tuple[Candidate, Coverage, list[Passage]]:
    """The one that covers most of the question, and the passages to show, with its own first."""
    shown = _quotable(ranked)
    articles = {passage.article_id for passage in shown}
    if ranked[0].signals.get("it"):  # The order has told which product is meant, as no word could.
        articles = {ranked[0].passage.article_id}
    rivals = [each for each in ranked if each.passage.article_id in articles][:MOST_COMPARED]
    covered = [(each, Coverage.of(question, each.passage)) for each in rivals]
    best, coverage = max(covered, key=lambda pair: _fit(*pair))
    return best, coverage, list(dict.fromkeys([best.passage, *shown]))


def _fit(candidate: Candidate, coverage: Coverage) -> float:
    """The sections of an article share its title's words, so their own headings must part them."""
    return candidate.score - 6 * coverage.share_missing + 1.5 * coverage.heading_asked


def _quotable(ranked: Sequence[Candidate]) -> list[Passage]:
    """The best passage of each leading article, and any other that is among the leaders."""
    best = ranked[0]
    # Where the help is in both languages, the other one would only say the same again.
    rivals = [each for each in ranked if each.signals["language"] >= best.signals["language"]]
    chosen: list[Passage] = []
    for place, each in enumerate(rivals):
        articles = {passage.article_id for passage in chosen}
        is_another_article = each.passage.article_id not in articles and len(articles) < MOST_ARTICLES
        if (is_another_article or place < MOST_ARTICLES) and each.score >= best.score - WIDEST_GAP:
            chosen.append(each.passage)
    return chosen
