"""Turns a text into meanings, so that two ways to say a thing, in either language, compare equal."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml
from rapidfuzz.fuzz import ratio

from assistant.language import words
from assistant.language.guided.language import detect

# Each kind of choice, with the topic that goes without saying: a pick-up point is about delivery.
CHOICES = {
    **dict.fromkeys(("place", "keeper", "carrier", "speed"), "delivery"),
    **dict.fromkeys(("channel", "tongue", "manner"), "contact"),
    **dict.fromkeys(("time", "day"), "hour"),
    "remedy": "returns",
    "means": "payment",
    "hue": "colour",
    "fabric": "fabric",
    "drink": "drink",
}
GRAMMAR = {"filler", "cue", "change", "also", "stance", "negation", "joint", "condition", "punctuation"}
LEAST_LIKENESS = 80
LONGEST_PHRASE = 4
LONGEST_BEGINNING = 16
# A word that only the other language lists is still understood, unless it is as short as "son" or "chat".
SHORTEST_BORROWED = 5
_SPELLED_OUT = [
    (re.compile(pattern, re.IGNORECASE), full)
    for pattern, full in [
        (r"\b(?:can't|won't)", "do not"),
        (r"n't\b", " not"),
        (r"\b(?:no\.|n°) ?(?=\d)", ""),
        (r"\bqu'", "que "),
        (r"\b([cdjlmnst])'(?=[^\W\d])", r"\1e "),
        (r"'(?:m|re)\b", " am"),
        (r"'ve\b", " have"),
        (r"'(?:d|ll)\b", " would"),
        (r"'s\b", ""),
        (r"(?<=\d)(?:st|nd|rd|th|e|er|[eè]me|h)\b", ""),
    ]
]
_PIECE = re.compile(r"[\w.+-]{1,64}@[\w.-]*\w|\d+(?:[.,]\d+)?(?![^\W_])|[^\W_]+|[^\s'\"«»“”_/-]")
_PLURAL = re.compile(r"(?<=\w{3})[sx]\b")
_PUNCTUATION = {**dict.fromkeys(".!;…", "stop"), **dict.fromkeys(",:()–—", "comma"), "?": "question"}


class Token(NamedTuple):
    kind: str  # A section of the vocabulary, or "word", "name", "literal" or "punctuation".
    meaning: str
    word: str


@dataclass
class _Phrases:
    whole: dict[str, tuple[str, str]] = field(default_factory=dict)
    beginnings: dict[str, tuple[str, str]] = field(default_factory=dict)
    starts: set[tuple[str, int]] = field(default_factory=set)

    def find(self, phrase: str) -> tuple[str, str] | None:
        if _start_of(phrase) not in self.starts:  # A quick way out: every save reads every note.
            return None
        if found := self.whole.get(phrase) or self.whole.get(_PLURAL.sub("", phrase)):
            return found
        longest = min(len(phrase), LONGEST_BEGINNING)
        for end in range(longest, max(phrase.rfind(" ") + 1, 3), -1):
            if found := self.beginnings.get(phrase[:end]):
                return found
        return None


def _start_of(phrase: str) -> tuple[str, int]:
    return phrase[:3], phrase.count(" ")


def tokens(text: str) -> list[Token]:
    text = unicodedata.normalize("NFC", text).replace("’", "'")
    for pattern, full in _SPELLED_OUT:
        text = pattern.sub(full, text)
    pieces = _PIECE.findall(text)
    folded = [piece.lower() if piece.isascii() else words.fold(piece) for piece in pieces]
    language = "fr" if detect(text) == "fr" else "en"  # The vocabulary has no other.
    return list(_with_french_negation(_read(pieces, folded, language, text.isupper())))


def clauses(found: list[Token]) -> list[tuple[str, list[Token]]]:
    """The clauses, each with the conjunction or the punctuation before it."""
    parts: list[tuple[str, list[Token]]] = [("", [])]
    for token in found:
        if token.kind in ("joint", "punctuation"):
            parts.append((token.meaning, []))
        elif token.kind == "negation" and token.meaning == "not" and _has_chosen(parts[-1][1]):
            parts.append(("than", [token]))  # "E-mail not phone"
        else:
            parts[-1][1].append(token)
    return parts


def _has_chosen(clause: list[Token]) -> bool:
    return any(token.kind in CHOICES for token in clause) and "prefer" in meanings(clause, "stance")


def content(found: list[Token]) -> list[Token]:
    return [token for token in found if token.kind not in GRAMMAR]


def shared(wanted: list[Token], heard: list[Token]) -> list[Token]:
    """The `wanted` tokens that `heard` has too: as such, in translation or mistyped."""
    known, spellings = {token.meaning for token in heard}, {token.word for token in heard}
    return [
        token
        for token in wanted
        if token.meaning in known or any(_is_like(token.word, word) for word in spellings)
    ]


def _is_like(one: str, other: str) -> bool:
    is_long = one.isalpha() and min(len(one), len(other)) >= 5
    return one == other or (is_long and one[0] == other[0] and ratio(one, other) >= LEAST_LIKENESS)


def meanings(found: list[Token], kind: str) -> frozenset[str]:
    return frozenset(token.meaning for token in found if token.kind == kind)


def _read(pieces: list[str], folded: list[str], language: str, is_shouted: bool) -> Iterator[Token]:
    own, other = _phrases()[language], _phrases()["en" if language == "fr" else "fr"]
    start = 0
    while start < len(pieces):
        for end in range(min(start + LONGEST_PHRASE, len(pieces)), start, -1):
            phrase = " ".join(folded[start:end])
            if found := own.find(phrase) or (len(phrase) >= SHORTEST_BORROWED and other.find(phrase)):
                break
        is_last = end == len(pieces) or pieces[end] in _PUNCTUATION
        if phrase in ("s", "m", "l") and (is_last or pieces[start].isupper()):
            yield Token("fit", phrase, phrase)
        elif found:
            yield Token(*found, phrase)
        elif phrase in _PUNCTUATION:
            yield Token("punctuation", _PUNCTUATION[phrase], phrase)
        elif not phrase.isalpha():
            yield Token("literal", phrase, phrase)
        else:
            is_name = start and pieces[start][0].isupper() and pieces[start - 1] != "." and not is_shouted
            yield Token("name" if is_name else "word", words.stem(phrase, language), phrase)
        start = end


def _with_french_negation(found: Iterator[Token]) -> Iterator[Token]:
    """French "plus" means "no longer" after a "ne", and "more" elsewhere."""
    before: list[Token] = []
    for token in found:
        if token.word in ("plus", "plus de") and before:
            follows_ne = any(each.word in ("ne", "n") for each in before[-5:])
            is_negation = follows_ne or before[-1].kind in ("stance", "punctuation")
            token = Token(*(("negation", "no_longer") if is_negation else ("filler", "filler")), token.word)
        before.append(token)
        yield token


@cache
def _phrases() -> dict[str, _Phrases]:
    source = (Path(__file__).parent / "data" / "vocabulary.yaml").read_text(encoding="utf-8")
    phrases = {"en": _Phrases(), "fr": _Phrases()}
    for kind, meanings in yaml.load(source, getattr(yaml, "CBaseLoader", yaml.BaseLoader)).items():
        for meaning, line in meanings.items():
            for known, listed in zip(phrases.values(), line.split("/"), strict=True):
                for phrase in map(str.strip, listed.split(",")):
                    table = known.beginnings if phrase.endswith("*") else known.whole
                    table[phrase.removesuffix("*")] = (kind, meaning)
                    known.starts.add(_start_of(phrase.removesuffix("*")))
    return phrases
