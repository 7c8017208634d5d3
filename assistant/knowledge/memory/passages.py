"""Finds passages in a list of past messages: by their words, or else the latest conversation."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from assistant.language import words
from orders.languages import LANGUAGES

MOST_MATCHES = 4
MOST_READ = 60
MOST_TERMS = 12
RECAP_MESSAGES = 6
PASSAGE_CHARACTERS = 400
_ABOUT_THE_PAST = """
    last time previous previously earlier before ago past recent recently latest yesterday week month day
    talk talked talking discuss discussed discussion discussions say said tell told spoke speak ask asked
    mention mentioned chat chats chatted conversation conversations history summary recap topic topics remind
    remember recall customer when where again most other
    dernier derniere derniers dernieres fois precedent precedente precedents precedentes avant hier semaine
    mois jour autre passe passee parle parler parlions parlait discute discuter dit dire demande echange
    echanges historique resume sujet sujets propos rappelez rappeler rappelle souvenez souviens client
    recente recemment quand avions aviez
"""
_IGNORED = frozenset(_ABOUT_THE_PAST.split()).union(*words.STOP_WORDS.values())


@dataclass(frozen=True)
class Passage:
    conversation: str
    at: datetime
    role: str
    text: str
    entry_id: int = 0


class _Term:
    def __init__(self, word: str) -> None:
        self._stems = {language: words.stem(word, language) for language in LANGUAGES}
        # Only the few words that begin alike are ever stemmed.
        self._start = word[:4]
        while not all(stem.startswith(self._start) for stem in self._stems.values()):
            self._start = self._start[:-1]
        self._candidates = re.compile(rf"\b{re.escape(self._start)}[^\W_]{{0,30}}")

    def place_in(self, folded: str) -> int | None:
        for found in self._candidates.finditer(folded) if self._start in folded else ():
            if any(words.stem(found[0], language) == stem for language, stem in self._stems.items()):
                return found.start()
        return None


def find(
    query: str, messages: Sequence[Passage], recall: Callable[[Passage], str] = lambda message: message.text
) -> list[Passage]:
    """`messages` begins with the latest. The best match comes first, followed by its reply.

    `recall` gives what may be shown of a message. What it leaves out is never a match.
    """
    terms = _terms(query)
    if not terms:
        return _recap(messages, recall)
    found: dict[int, Passage] = {}
    matches = 0
    for index, ranked_terms in _best(terms, [message.text for message in messages])[:MOST_READ]:
        text = recall(messages[index])
        places = [place for term in ranked_terms if (place := term.place_in(words.fold(text))) is not None]
        if not places:
            continue
        found[index] = _excerpt(messages[index], text, places[0])
        if (reply := _reply_to(index, messages)) is not None and (answer := recall(messages[reply])):
            found.setdefault(reply, _excerpt(messages[reply], answer))
        if (matches := matches + 1) == MOST_MATCHES:
            break
    return list(found.values())


def matching(query: str, texts: Sequence[str]) -> list[int]:
    return [index for index, _terms_found in _best(_terms(query), texts)[:MOST_MATCHES]]


def _terms(query: str) -> list[_Term]:
    # "the" is ignored in English, but "thé" (tea) folds to the same letters.
    wanted = [
        word
        for typed in query.split()
        for word in words.words(typed)
        if word not in _IGNORED or "thé" in typed.lower()
    ]
    return list(map(_Term, list(dict.fromkeys(wanted))[:MOST_TERMS]))


def _best(terms: list[_Term], texts: Sequence[str]) -> list[tuple[int, list[_Term]]]:
    """The indexes of the texts that match, each with its terms. In both, the rarest terms come first."""
    hits: dict[int, list[_Term]] = {}
    for index, folded in enumerate(map(words.fold, texts)):
        if found := [term for term in terms if term.place_in(folded) is not None]:
            hits[index] = found
    counts = Counter(term for found in hits.values() for term in found)
    weights = {term: math.log(1 + len(texts) / count) for term, count in counts.items()}
    ranked = sorted(hits, key=lambda index: -sum(weights[term] for term in hits[index]))
    return [(index, sorted(hits[index], key=counts.__getitem__)) for index in ranked]


def _reply_to(index: int, messages: Sequence[Passage]) -> int | None:
    asked = messages[index]
    if asked.role != "customer" or not index:
        return None
    after = messages[index - 1]
    return index - 1 if after.conversation == asked.conversation and after.role != "customer" else None


def _recap(messages: Sequence[Passage], recall: Callable[[Passage], str]) -> list[Passage]:
    """How the latest conversation began, which says why they came, and how it ended."""
    latest = [each for each in reversed(messages) if each.conversation == messages[0].conversation]
    if len(latest) > RECAP_MESSAGES:
        latest = latest[: RECAP_MESSAGES // 2] + latest[-RECAP_MESSAGES // 2 :]
    return [_excerpt(each, text) for each in latest if (text := recall(each))]


def _excerpt(message: Passage, text: str, place: int = 0) -> Passage:
    start = max(min(place - PASSAGE_CHARACTERS // 3, len(text) - PASSAGE_CHARACTERS), 0)
    end = start + PASSAGE_CHARACTERS
    return replace(message, text="…" * (start > 0) + text[start:end] + "…" * (end < len(text)))
