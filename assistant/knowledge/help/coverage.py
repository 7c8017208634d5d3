"""Whether what a question is about is in a passage, word by word.

A score says which passage is the closest, and one shared word can earn it: "store" in "a physical store" and
in "store credit". What tells an answer from a neighbour is the word that is left over.
"""

import re
from dataclasses import dataclass
from functools import cache

from assistant.knowledge.help import names
from assistant.knowledge.help.questions import Question
from assistant.knowledge.help.vocabulary import specificity
from assistant.language import words
from assistant.models import Passage

SHORTEST_ROOT = 5
# "£3.50" answers "how much?", and "four weeks" answers "how long?", with none of their words.
_FIGURES = {
    "price": re.compile(
        r"[€£$]\s?\d|\d\s?(?:€|eur|dollar|pound)|\bexpense|\ba (?:[nv]otre|[nv]os) (?:charge|frais)"
    ),
    "duration": re.compile(
        r"\b(?:jour|semaine|moi|an|heure|minute|day|week|month|year|hour)s\b"
        r"|\b(?:une?|one|a|1) (?:jour|semaine|an|heure|day|week|month|year|hour)\b|\d\s?h\b"
    ),
    "discount": re.compile(r"\d\s?% (?:off|de (?:reduc|remise))|(?:save|economis\w+) \d|-\d+\s?%"),
}


@dataclass(frozen=True)
class Coverage:
    """Words weigh from 0.25, for an everyday one, to 1. A word is held as itself, or by its topic."""

    held: float  # The weight of the question's words that the passage or its headings hold.
    missing: dict[str, float]  # Each word that is not held, with its weight.
    is_verbatim: bool  # Every word is held as itself.
    ignores_a_topic: bool
    heading_asked: float  # The share of the passage's own heading that the question names.
    headings_unasked: float  # The share of all its headings, with the title, that the question does not name.
    is_headed_by_the_policy: bool  # A topic asked about that holds for any product, as returns do.

    @classmethod
    def of(cls, question: Question, passage: Passage) -> "Coverage":
        language, terms = passage.article.language, set(passage.terms.split())
        headed = set(names.topics_in(str(passage), language))
        topics = headed.union(names.topics_in(passage.text, language), _figures_in(passage.text))
        asked = _subject(question.text, question.language)
        # However a code is spaced or joined, the passage holds all of it or none.
        verbatim = {word for word in asked for code in question.codes & terms if words.fold(word) in code}
        verbatim |= {word for word in asked if _has_a_form_of(_stem(word, language), terms)}
        missing = [word for word in asked if word not in verbatim and asked[word].isdisjoint(topics)]
        heading = passage.heading.rpartition(" › ")[2] or passage.article.title
        return cls(
            held=sum(specificity(word, question.language) for word in asked if word not in missing),
            missing={word: specificity(word, question.language) for word in missing},
            is_verbatim=len(verbatim) == len(asked),
            ignores_a_topic=any(asked[word] for word in missing),
            heading_asked=_share_asked(heading, language, question),
            headings_unasked=1 - _share_asked(str(passage), language, question),
            is_headed_by_the_policy=bool((headed & question.topics) - names.topics_of_products()),
        )

    @property
    def share_missing(self) -> float:
        missing = sum(self.missing.values())
        return missing / (self.held + missing or 1)


def _share_asked(heading: str, language: str, question: Question) -> float:
    subject = _subject(heading, language)
    named = sum(
        _stem(word, language) in question.terms[language] or not topics.isdisjoint(question.topics)
        for word, topics in subject.items()
    )
    return named / max(len(subject), 1)


def _subject(text: str, language: str) -> dict[str, set[str]]:
    """The words that say what a text is about, each with the topics that it names there."""
    return {
        word: topics
        for word, topics in names.topics_by_word(text, language).items()
        if words.fold(word) not in words.STOP_WORDS[language]
        and (topics or not (word.isdigit() or _stem(word, language) in _framing(language)))
    }


def _has_a_form_of(stem: str, terms: set[str]) -> bool:
    """The stemmers leave some endings on: "acceptons" beside "acceptez", "arrosage" beside "arroser"."""
    pairs = (sorted((stem, term), key=len) for term in terms if term[:SHORTEST_ROOT] == stem[:SHORTEST_ROOT])
    return any(
        short == long or (short.isalpha() and long.startswith(short) and len(long) - len(short) <= 3)
        for short, long in pairs
    )


def _figures_in(text: str) -> set[str]:
    return {topic for topic, figure in _FIGURES.items() if figure.search(words.fold(text))}


def _stem(word: str, language: str) -> str:
    return words.stem(words.fold(word), language)


@cache
def _framing(language: str) -> set[str]:
    return set(words.terms(names.load("framing").get(language, ""), language))
