"""Writes the model's sentences in one language, and recognises them in earlier replies."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache

from babel.dates import format_date
from babel.lists import format_list
from babel.numbers import format_currency

from assistant.language.guided.resources import LANGUAGES, load

LOCALES = {"fr": "fr_FR", "en": "en_GB"}
QUOTATION_BREAK = "\n\n"
NO_BREAK = "\N{NO-BREAK SPACE}"


@dataclass(frozen=True)
class Wording:
    language: str

    def __call__(self, key: str, **values: object) -> str:
        return phrases(self.language)[key].format(**values)

    def knows(self, key: str) -> bool:
        return key in phrases(self.language)

    def wordings(self, key: str) -> list[str]:
        return _wordings(key, self.language)

    @property
    def rewordable(self) -> Iterable[str]:
        return rewordings(self.language).keys()

    def reword(self, text: str, keys: Collection[str], index: int) -> str:
        """The text with these phrases in another of their wordings, where they have that many."""
        for key, others in rewordings(self.language).items():
            found = (each.search(text) for each in _patterns(key, self.language))
            if key in keys and index < len(others) and (phrase := next(filter(None, found), None)):
                text = text.replace(phrase[0], others[index].format(**phrase.groupdict()))
        return text

    def from_phrase(self, key: str, text: str) -> str:
        """The end of a text, from that phrase on."""
        found = (each.search(text) for each in _patterns(key, self.language))
        return text[min((each.start() for each in found if each), default=0) :]

    def date(self, iso: str) -> str:
        written = format_date(date.fromisoformat(iso[:10]), "long", locale=LOCALES[self.language])
        return re.sub(r"^1 ", "1er ", written) if self.language == "fr" else written

    def day(self, iso: str) -> str:
        """With its weekday, for a date that the customer plans around."""
        weekday = format_date(date.fromisoformat(iso[:10]), "EEEE", locale=LOCALES[self.language])
        return f"{weekday} {self.date(iso)}"

    def amount(self, amount: str, currency: str) -> str:
        return format_currency(Decimal(amount), currency, locale=LOCALES[self.language])

    def listing(self, items: list[str]) -> str:
        return format_list(items, locale=LOCALES[self.language])


@cache
def phrases(language: str) -> dict[str, str]:
    """In English for a language that it lacks, since a language model's replies get its buttons too."""
    listed = load(f"wording.{language if language in LANGUAGES else 'en'}")
    return {key: _typeset(text, language) for key, text in listed.items()}


@cache
def rewordings(language: str) -> dict[str, list[str]]:
    listed = load(f"rewordings.{language}")
    return {key: [_typeset(text, language) for text in texts] for key, texts in listed.items()}


def without(text: str, keys: Iterable[str]) -> str:
    """The text less these phrases, in any of their wordings."""
    for key in sorted(recognise(text).intersection(keys)):
        for language in LANGUAGES:
            for pattern in _patterns(key, language):
                text = pattern.sub("", text)
    return text


@lru_cache(maxsize=256)
def recognise(reply: str) -> frozenset[str]:
    """The keys of the phrases that a reply holds. This is how the model recalls what it asked."""
    return frozenset(key for key, signature in _signatures() if signature in reply)


def filled_in(key: str, reply: str) -> dict[str, str]:
    """What a phrase's blanks held in a reply. Empty if the reply lacks that phrase."""
    found = (each.search(reply) for language in LANGUAGES for each in _patterns(key, language))
    return next((each.groupdict() for each in found if each), {})


def language_of_reply(reply: str) -> str | None:
    """The language of a reply's longest phrase, whatever the titles and notes that it names."""
    found = [
        (len(signature), language)
        for key in recognise(reply)
        for language in LANGUAGES
        for text in _wordings(key, language)
        if (signature := _signature(text)) in reply
    ]
    return max(found)[1] if found else None


def is_a_button(text: str) -> bool:
    """Whether a message is the label of one of the model's own buttons."""
    return button_pressed(text) is not None


def button_pressed(text: str) -> str | None:
    found = _buttons().fullmatch(text.replace("'", "’"))
    return found.lastgroup.rpartition("_")[0] if found and found.lastgroup else None


def without_quotation(reply: str) -> str:
    """The model's own words. What it quotes is outside text, which may imitate them.

    A quotation runs from its lead to the reply's last blank line, since the model writes none of its own.
    """
    leads = (reply.find(signature) for key, signature in _signatures() if key.startswith("quote_"))
    start = min((position for position in leads if position >= 0), default=None)
    if start is None or QUOTATION_BREAK not in reply[start:]:
        return reply
    return reply[:start] + reply.rpartition(QUOTATION_BREAK)[2]


@cache
def _buttons() -> re.Pattern[str]:
    groups = (
        f"(?P<{key}_{language}>{re.escape(label)})"
        for language in LANGUAGES
        for key, label in phrases(language).items()
        if key.startswith("button_")
    )
    return re.compile("|".join(groups).replace(r"\{number\}", r"\S*\d\S*"))


@cache
def _signatures() -> list[tuple[str, str]]:
    return [
        (key, _signature(text))
        for language in LANGUAGES
        for key in phrases(language)
        for text in _wordings(key, language)
    ]


def _wordings(key: str, language: str) -> list[str]:
    return [phrases(language)[key], *rewordings(language).get(key, [])]


@cache
def _patterns(key: str, language: str) -> list[re.Pattern[str]]:
    """Each wording of a phrase, with a group for each of its blanks."""
    escaped = map(re.escape, _wordings(key, language))
    return [re.compile(re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.{1,400}?)", each)) for each in escaped]


def _signature(phrase: str) -> str:
    """Each phrase is known by its longest run of fixed text."""
    return max(re.split(r"\{\w+\}", phrase), key=len)


def _typeset(text: str, language: str) -> str:
    """The data files are typed with plain spaces and apostrophes."""
    text = text.replace("'", "’")
    return re.sub(r" (?=[?!:;»])|(?<=«) ", NO_BREAK, text) if language == "fr" else text
