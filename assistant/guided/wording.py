"""Writes the model's sentences in one language, and recognises them in earlier replies."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache

from babel.dates import format_date
from babel.lists import format_list
from babel.numbers import format_currency

from assistant.guided.resources import LANGUAGES, load

LOCALES = {"fr": "fr_FR", "en": "en_GB"}
NO_BREAK = "\N{NO-BREAK SPACE}"


@dataclass(frozen=True)
class Wording:
    language: str

    def __call__(self, key: str, **values: object) -> str:
        return phrases(self.language)[key].format(**values)

    def knows(self, key: str) -> bool:
        return key in phrases(self.language)

    def date(self, iso: str) -> str:
        written = format_date(date.fromisoformat(iso[:10]), "long", locale=LOCALES[self.language])
        return re.sub(r"^1 ", "1er ", written) if self.language == "fr" else written

    def amount(self, amount: str, currency: str) -> str:
        return format_currency(Decimal(amount), currency, locale=LOCALES[self.language])

    def listing(self, items: list[str]) -> str:
        return format_list(items, locale=LOCALES[self.language])


@cache
def phrases(language: str) -> dict[str, str]:
    return {key: _typeset(text, language) for key, text in load(f"wording.{language}").items()}


def recognise(reply: str) -> frozenset[str]:
    """The keys of the phrases that a reply holds. This is how the model recalls what it asked."""
    return frozenset(key for key, signature in _signatures() if signature in reply)


@cache
def _signatures() -> list[tuple[str, str]]:
    """Each phrase is known by its longest run of fixed text."""
    return [
        (key, max(re.split(r"\{\w+\}", text), key=len))
        for language in LANGUAGES
        for key, text in phrases(language).items()
    ]


def _typeset(text: str, language: str) -> str:
    """The data files are typed with plain spaces and apostrophes."""
    text = text.replace("'", "’")
    return re.sub(r" (?=[?!:;»])|(?<=«) ", NO_BREAK, text) if language == "fr" else text
