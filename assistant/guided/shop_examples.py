"""Finds the shop's own example that a message repeats.

They are compared with the message rather than trained on: one example then outweighs thousands of ours,
and counts from the next message.
"""

from collections.abc import Mapping
from functools import lru_cache

from rapidfuzz import fuzz, process

from assistant.embedding import Vectors
from assistant.guided import lexicon
from assistant.guided.text import bare, intended, stem

Examples = Mapping[str, str]  # The intent of each text.

SHORTLIST = 5
MAX_CHARACTERS = 600
SHARED_WORDS = 0.8
SAME_MEANING = 0.85
NEGATIONS = frozenset({"pas", "not", "jamais", "never"})


def by_words(text: str, examples: Examples) -> str | None:
    """The intent of an example with nearly the same words, whatever their order, typos and courtesies."""
    if not examples or len(text) > MAX_CHARACTERS:
        return None
    shortlist = process.extract(
        text, list(examples), scorer=fuzz.token_sort_ratio, processor=str.lower, limit=SHORTLIST
    )
    share, example = max(
        ((_shared(_keywords(text), _keywords(each)), each) for each, *_ in shortlist),
        key=lambda pair: pair[0],
    )
    return examples[example] if share >= SHARED_WORDS else None


def by_meaning(text: str, vector: Vectors, examples: Examples, vectors: Mapping[str, Vectors]) -> str | None:
    likeness = {each: float(vectors[each] @ vector) for each in examples if each in vectors}
    example = max(likeness, key=likeness.__getitem__, default=None)
    if example is None or likeness[example] < SAME_MEANING:
        return None
    return None if _differ_by_a_negation(_keywords(text), _keywords(example)) else examples[example]


def _shared(one: frozenset[str], other: frozenset[str]) -> float:
    if not one or not other or _differ_by_a_negation(one, other):
        return 0
    return 2 * sum(word in other or bool(intended(word, other)) for word in one) / (len(one) + len(other))


def _differ_by_a_negation(one: frozenset[str], other: frozenset[str]) -> bool:
    return NEGATIONS.isdisjoint(one) != NEGATIONS.isdisjoint(other)


@lru_cache(maxsize=1024)
def _keywords(text: str) -> frozenset[str]:
    words = ["0" if word.isdigit() else word for word in bare(text).split()]
    idle = (lexicon.word_set("fillers") | lexicon.word_set("courtesies")) - NEGATIONS
    return frozenset(map(stem, [word for word in words if word not in idle] or words))
