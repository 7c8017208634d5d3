"""Turns what people type into plain words: no case, accents, SMS spelling or common typos."""

import re
import unicodedata
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from assistant.guided.resources import load

ACCENTS = re.compile("[\u0300-\u036f]")
TOKEN = re.compile(r"\d+(?:[.,/:]\d+)+|[a-z0-9]+|[.,;:!?\n€$£&]")
STRETCHED = re.compile(r"([a-z])\1{2,}")
SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?!\d)|\n+")


def fold(text: str) -> str:
    text = ACCENTS.sub("", unicodedata.normalize("NFKD", text.lower()))
    return text.replace("’", "'").replace("œ", "oe")


def tokens(text: str) -> list[str]:
    """Words and punctuation, spelled as they were typed."""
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


def is_typo_of(typed: str, word: str) -> bool:
    shortest = min(len(typed), len(word))
    if shortest < 4 or typed[0] != word[0]:
        return False
    return OSA.distance(typed, word) <= (2 if shortest >= 8 else 1)


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _respell(token: str) -> str:
    token = STRETCHED.sub(r"\1", token)
    if token in _spellings():
        return _spellings()[token]
    if len(token) >= 5:
        found = process.extractOne(token, _keywords(), scorer=OSA.distance, score_cutoff=2)
        if found and is_typo_of(token, found[0]) and not token.startswith(found[0]):
            return found[0]
    return token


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
