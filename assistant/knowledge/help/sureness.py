"""Judges whether the chosen passage answers the question, or only shares its theme.

The weights are those of a logistic regression on model-labelled questions: see "Help search" in
`docs/contributors/measurements.md`.
"""

import re
from collections.abc import Sequence

from assistant.knowledge import embedders
from assistant.knowledge.help import names
from assistant.knowledge.help.coverage import Coverage
from assistant.knowledge.help.questions import Question
from assistant.knowledge.help.ranking import MOST_ARTICLES, WIDEST_GAP, Candidate
from assistant.language.embedding import Vectors
from assistant.models import Passage

WEIGHTS = {
    "base": 0.2,
    "tokens": 2.0,
    "unanswered": -4.5,
    "all_verbatim": 0.7,
    "ignores_a_topic": -1.1,
    "offers_otherwise": -1.8,
    "headed_by_the_policy": 0.8,
    "headings_unasked": -1.35,
    "lead": 0.21,
    "order": 1.05,
}
WEIGHTS_WITHOUT_TOKENS = {
    "base": 1.6,
    "worst_missing": -0.6,
    "share_missing": -1.8,
    "all_verbatim": 0.7,
    "ignores_a_topic": -0.85,
    "offers_otherwise": -1.9,
    "headings_unasked": -1.6,
    "lead": 0.27,
    "order": 0.9,
}
SURE = 1.1  # In log-odds.
WIDEST_LEAD = 6
MOST_EMBEDDED_WORDS = 8
# To "do you have X?", a page on something like X is no answer.
_ASKS_WHAT_IS_OFFERED = re.compile(
    r"\b(?:do you (?:\w+ )?(?:sell|have|do|make|offer|stock|carry)|(?:is|are) there"
    r"|vous (?:avez|vendez|faites|proposez)|(?:avez|vendez|faites|proposez).vous|y a|existe)\b"
)


def is_sure(
    best: Candidate,
    coverage: Coverage,
    ranked: Sequence[Candidate],
    question: Question,
    meaning: Vectors | None,
) -> bool:
    if _is_one_product_of_several(best, ranked, question):
        return False
    others = (
        each.score
        for each in ranked
        if each.passage.article_id != best.passage.article_id
        and each.signals["language"] == best.signals["language"]  # Its own translation is no rival.
    )
    signs = {
        "base": 1,
        "all_verbatim": coverage.is_verbatim,
        "worst_missing": max(coverage.missing.values(), default=0),
        "share_missing": coverage.share_missing,
        "ignores_a_topic": coverage.ignores_a_topic,
        "offers_otherwise": not coverage.is_verbatim and bool(_ASKS_WHAT_IS_OFFERED.search(question.text)),
        "headed_by_the_policy": coverage.is_headed_by_the_policy,
        "headings_unasked": coverage.headings_unasked,
        "lead": min(best.score - max(others, default=0), WIDEST_LEAD),
        # Having bought the vase does not make its page say how tall it is.
        "order": 0 if coverage.missing else best.tie_to_the_order,
    }
    weights = WEIGHTS_WITHOUT_TOKENS
    if best.tokens and meaning is not None:
        signs |= {"tokens": best.signals["tokens"], "unanswered": _unanswered(best, coverage, meaning)}
        weights = WEIGHTS
    return sum(weight * signs[name] for name, weight in weights.items()) >= SURE


def _unanswered(best: Candidate, coverage: Coverage, meaning: Vectors) -> float:
    """How much closer a missing word is to the question than to anything in the passage, at the worst.

    Filler is far from the question's meaning, and a synonym is near one of the passage's tokens. "Marble",
    asked of a page on cleaning wood, is neither.
    """
    missing = sorted(coverage.missing, key=lambda word: -coverage.missing[word])[:MOST_EMBEDDED_WORDS]
    if not missing or not (embedder := embedders.configured()):
        return 0
    gaps = (
        coverage.missing[word] * (float(vector @ meaning) - max(each.nearest(vector) for each in best.tokens))
        for word, vector in zip(missing, embedder.embed(missing), strict=True)
    )
    return max(0, *gaps)


def _is_one_product_of_several(best: Candidate, ranked: Sequence[Candidate], question: Question) -> bool:
    """Whether several products' pages fit ("how do I clean it?"), and nothing tells which is meant."""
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
