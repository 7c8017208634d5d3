"""Fuses what is known of each candidate into one score, and judges whether the best one answers.

Scores are added, not ranks: the first rank says nothing of whether a passage is any good. The weights and
thresholds were fitted to invented help centres, which `docs/help-search.md` describes.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from assistant.knowledge import names
from assistant.knowledge.coverage import Coverage
from assistant.knowledge.questions import Question
from assistant.knowledge.vocabulary import Vocabulary
from assistant.models import Passage

# What says that a passage answers, and what only chooses between passages that do.
EVIDENCE = {"words": 0.15, "coverage": 3.5, "code": 4, "topic": 0.55, "text": 10.5, "heading": 3}
EVIDENCE_WITHOUT_VECTORS = {"words": 0.35, "coverage": 2, "code": 4, "topic": 0.7}
# Tokens put passages in a better order than the text's one vector does, but tell less of whether any answers.
ORDER_BY_TOKENS = EVIDENCE | {"words": 0.1, "coverage": 2.5, "text": 1.5, "tokens": 19}
PREFERENCES = {"language": 2, "product": 2.5, "it": 3.5, "carrier": 2}
# What says that the chosen passage answers, by a logistic regression, and how much it must add up to.
SURENESS = {
    "verbatim": 1.0,
    "all_verbatim": 0.8,
    "missing": -1.1,
    "ignores_a_topic": -1.1,
    "heading_asked": 1.3,
    "heading_unasked": -1.6,
    "lead": 0.4,
    "text": 4.1,
    "order": 2.5,
}
SURENESS_WITHOUT_VECTORS = SURENESS | {
    "verbatim": 1.8,
    "heading_asked": 1.6,
    "heading_unasked": -1.1,
    "lead": 0.5,
}
SURE = 3.1
SPECIFIC_WORD = 0.85  # No score makes up for one such word of the question that the passage lacks.
MOST_ARTICLES = 3
MOST_COMPARED = 8
WIDEST_LEAD = 3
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


def judge(ranked: Sequence[Candidate], question: Question) -> tuple[Match, list[Passage]]:
    """The passages to show, first the one that covers most of the question, and whether that one answers."""
    shown = _quotable(ranked)
    articles = {passage.article_id for passage in shown}
    if ranked[0].signals.get("it"):  # The order has told which product is meant, as no word could.
        articles = {ranked[0].passage.article_id}
    rivals = [each for each in ranked if each.passage.article_id in articles][:MOST_COMPARED]
    covered = [(each, Coverage.of(question, each.passage)) for each in rivals]
    best, coverage = max(covered, key=lambda pair: _fit(*pair))
    signals = _signs_of_an_answer(best, coverage, ranked)
    weights = SURENESS if best.has_vectors else SURENESS_WITHOUT_VECTORS
    is_sure = (
        coverage.worst_missing < SPECIFIC_WORD
        and sum(weight * signals[name] for name, weight in weights.items()) >= SURE
        and not _is_one_product_of_several(best, ranked, question)
    )
    return Match.GOOD if is_sure else Match.WEAK, list(dict.fromkeys([best.passage, *shown]))


def _fit(candidate: Candidate, coverage: Coverage) -> float:
    """The sections of an article share its title's words, so their own headings must part them."""
    return candidate.score - 6 * coverage.share_missing + 1.5 * coverage.heading_asked


def _signs_of_an_answer(best: Candidate, coverage: Coverage, ranked: Sequence[Candidate]) -> dict[str, float]:
    others = (
        each.score
        for each in ranked
        if each.passage.article_id != best.passage.article_id
        and each.signals["language"] == best.signals["language"]  # Its own translation is no rival.
    )
    return {
        "verbatim": math.log1p(coverage.verbatim),
        "all_verbatim": not coverage.missing and math.isclose(coverage.verbatim, coverage.held),
        "missing": coverage.worst_missing,
        "ignores_a_topic": coverage.ignores_a_topic,
        "heading_asked": coverage.heading_asked,
        "heading_unasked": coverage.heading_unasked,
        "lead": min(best.score - max(others, default=0), WIDEST_LEAD),
        "text": best.signals.get("text", 0),
        "order": best.tie_to_the_order,
    }


def _is_one_product_of_several(best: Candidate, ranked: Sequence[Candidate], question: Question) -> bool:
    """As when several pages say how to clean something, and nothing tells which thing is meant."""
    if (
        best.tie_to_the_order
        or best.signals["code"]
        or question.topics.isdisjoint(names.topics_of_products())
    ):
        return False
    language = best.passage.article.language
    is_named = question.terms[language].intersection(best.passage.terms.split()) - names.topic_terms(language)
    near = (each.passage for each in ranked[:10] if each.score > best.score - WIDEST_GAP)
    rivals = {
        each.article_id for each in near if _headed_by(each) & question.topics & names.topics_of_products()
    }
    return not is_named and len(rivals) >= MOST_ARTICLES


def _headed_by(passage: Passage) -> set[str]:
    return set(names.topics_in(str(passage), passage.article.language))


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
