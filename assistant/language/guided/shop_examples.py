"""Finds the shop's own example that a message repeats.

They are compared with the message rather than trained on: one example then outweighs thousands of ours,
and counts from the next message.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from rapidfuzz import fuzz, process

from assistant.language.embedding import Vectors
from assistant.language.guided import lexicon
from assistant.language.guided.plain_words import bare, intended, stem
from assistant.language.guided.utterance import heard

Examples = Mapping[str, str]  # The intent of each text.

SHORTLIST = 5
MAX_CHARACTERS = 600
SHARED_WORDS = 0.8
SAME_MEANING = 0.85
SIMILAR_LENGTH = 0.7
DECISIVE_CUES = ("about_cancelling", "about_returning", "about_money", "about_person")
NEGATIONS = frozenset({"pas", "not", "jamais", "never"})


@dataclass(frozen=True)
class Embedded:
    texts: Sequence[str]
    vectors: Vectors


@lru_cache(maxsize=256)
def by_words(text: str, examples: tuple[str, ...]) -> str | None:
    """The example with nearly the same words, whatever their order, typos and courtesies."""
    if not examples or len(text) > MAX_CHARACTERS:
        return None
    shortlist = process.extract(
        text, examples, scorer=fuzz.token_sort_ratio, processor=str.lower, limit=SHORTLIST
    )
    shares = {example: _shared(text, example) for example, *_ in shortlist}
    example = max(shares, key=shares.__getitem__)
    return example if shares[example] >= SHARED_WORDS else None


def by_meaning(text: str, vector: Vectors, embedded: Embedded) -> list[str]:
    """The examples that say the same in other words, the closest first."""
    if not embedded.texts:
        return []
    likeness = embedded.vectors @ vector
    closest = (index for index in np.argsort(-likeness)[:SHORTLIST] if likeness[index] >= SAME_MEANING)
    return [embedded.texts[index] for index in closest if _may_agree(text, embedded.texts[index])]


def _shared(text: str, example: str) -> float:
    if not _may_agree(text, example):
        return 0
    one, other = _keywords(text), _keywords(example)
    return 2 * sum(word in other or bool(intended(word, other)) for word in one) / (len(one) + len(other))


def _may_agree(one: str, other: str) -> bool:
    """Vectors and word counts both overlook a "not", a "cancel", or a request that only one text makes."""
    fewer, more = sorted((_keywords(one), _keywords(other)), key=len)
    if not fewer or len(fewer) < SIMILAR_LENGTH * len(more):
        return False
    is_same_way_round = NEGATIONS.isdisjoint(fewer) == NEGATIONS.isdisjoint(more)
    return is_same_way_round and all(heard(one).has(cue) == heard(other).has(cue) for cue in DECISIVE_CUES)


@lru_cache(maxsize=1024)
def _keywords(text: str) -> frozenset[str]:
    words = ["0" if word.isdigit() else word for word in bare(text).split()]
    idle = (
        lexicon.word_set("fillers") | lexicon.word_set("courtesies") | lexicon.word_set("auxiliaries")
    ) - NEGATIONS
    return frozenset(map(stem, [word for word in words if word not in idle] or words))
