"""Cuts a message into whole sentences. In doubt it does not cut: half a sentence can say the opposite."""

import re
from collections.abc import Iterator
from itertools import pairwise

from assistant.language.words import STOP_WORDS, fold

# A single line break ends nothing: mail programs put them in the middle of sentences.
_END = re.compile(r"[.!?]\s+(?![\s\d»])|[.!?]\s?[\"”»)]\s+(?=[A-ZÀ-Ý])|\n\s*\n")
_GOES_ON = re.compile(
    r"(?:\.\.|\b(?:mrs?|ms|dr|mme|mlle|st|ste|av|bd|apt|bat|tel|ex|cf|vs|approx|[a-z]\.[a-z]))\.$",
    re.IGNORECASE,
)
_INITIAL = re.compile(r"\b[A-Z]\.$")
_QUOTED = re.compile(r'"[^"]{1,300}"|“[^”]{1,300}”|«[^»]{1,300}»')
_SMALL_WORDS = frozenset().union(*STOP_WORDS.values())


def whole_sentences(text: str) -> list[str]:
    """Each as it was typed, with single spaces."""
    cuts = [0, *_ends(text), len(text)]
    parts = (" ".join(text[start:end].split()) for start, end in pairwise(cuts))
    return [part for part in parts if part]


def _ends(text: str) -> Iterator[int]:
    quotations = [found.span() for found in _QUOTED.finditer(text)]
    for end in _END.finditer(text):
        before = text[max(end.start() - 8, 0) : end.start() + 1]
        next_word = re.split(r"\W", text[end.end() : end.end() + 20])[0]
        # "Ask for M. Dupont" is one sentence, and "My size is M. I like blue" is two.
        is_a_name = _INITIAL.search(before) and fold(next_word) not in _SMALL_WORDS
        is_quoted = any(start < end.end() < stop for start, stop in quotations)
        introduces = text[: end.start()].rstrip().endswith(":")
        if not (is_a_name or is_quoted or introduces or _GOES_ON.search(before)):
            yield end.end()
