"""Turns what people type into plain words: no case, accents, SMS spelling or common typos."""

import re
from collections.abc import Collection
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from assistant.language.guided.resources import load
from orders.characters import without_accents

TOKEN = re.compile(r"\d+(?:[.,/:]\d+)+|[a-z0-9]+|[.,;:!?\n€$£&]")
WORD = re.compile(r"\w+")
STRETCHED = re.compile(r"([a-z])\1{2,}")
SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?!\d)|\n+")


def fold(text: str) -> str:
    return without_accents(text.lower()).replace("’", "'").replace("œ", "oe")


def tokens(text: str) -> list[str]:
    """Words and punctuation, spelled as they were typed."""
    accented = load("words")["accented"]
    text = WORD.sub(lambda found: accented.get(found[0], found[0]), text.lower())
    folded = fold(text).replace("n't", "nt")
    return TOKEN.findall(_compounds().sub(lambda found: re.sub(r"\W", "", found[0]), folded))


def normalize(text: str) -> str:
    """Words in their usual spelling, and punctuation, with single spaces between them."""
    return " ".join(_respell(token) for token in tokens(text))


def bare(text: str) -> str:
    """The normalized words alone, to compare a message with a label or a title."""
    return " ".join(word for word in normalize(text).split() if word.isalnum())


def sentences(text: str) -> list[str]:
    return [part.strip() for part in SENTENCE_END.split(text) if part.strip()]


def stem(word: str) -> str:
    """Drop plural and feminine endings. Crude, but the same for messages and titles."""
    if len(word) > 3 and word[-1] in "sx" and not word.endswith("ss"):
        word = word[:-1]
    return word[:-1] if len(word) > 4 and word.endswith("e") else word


def intended(typed: str, vocabulary: Collection[str]) -> str | None:
    """The word that this is a typo of. Long words may be two letters off, but none in its first."""
    found = process.extractOne(typed, vocabulary, scorer=OSA.distance, score_cutoff=2)
    if found is None:
        return None
    word, distance = found[:2]
    shortest = min(len(typed), len(word))
    return word if shortest >= 4 and typed[0] == word[0] and (distance < 2 or shortest >= 8) else None


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


@lru_cache(maxsize=4096)
def _respell(token: str) -> str:
    token = STRETCHED.sub(r"\1", token)
    if token in _spellings():
        return _spellings()[token]
    keyword = intended(token, _keywords()) if len(token) >= 5 else None
    return keyword if keyword and not token.startswith(keyword) else token


@cache
def _compounds() -> re.Pattern[str]:
    return re.compile(r"\b(?:{})".format("|".join(load("words")["compounds"])))


@cache
def _spellings() -> dict[str, str]:
    words = load("words")
    spellings = {typed: usual for usual, variants in words["spellings"].items() for typed in variants.split()}
    return spellings | {word: word for word in words["not_typos"].split()}


@cache
def _keywords() -> list[str]:
    return str(load("words")["keywords"]).split()
