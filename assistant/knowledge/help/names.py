"""Finds the topics and carriers that a text names, whichever of their words it uses."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from assistant.language import words

DATA = Path(__file__).with_name("data")
LONGEST_PHRASE = 4
Phrases = dict[tuple[str, ...], set[str]]


def topics_in(text: str, language: str) -> Counter[str]:
    return _count(_stems(text, language), _topic_phrases(language))


def topics_by_word(text: str, language: str) -> dict[str, set[str]]:
    """Each word, with the topics that it names there, alone or in a phrase."""
    written, stems, phrases = _words(text), _stems(text, language), _topic_phrases(language)
    found: dict[str, set[str]] = {word: set() for word in written}
    for start in range(len(stems)):
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(stems)) + 1):
            for word in written[start:end]:
                found[word].update(phrases.get(stems[start:end], ()))
    return found


def in_full(text: str, language: str) -> str:
    """With "you" for "u", but not in "u-lock" or "u.k."."""
    shorthand = load("shorthand").get(language, {})
    return re.sub(r"\w+(?:[.'’-]\w+)*", lambda word: shorthand.get(word[0], word[0]), text)


def carriers_in(text: str) -> Counter[str]:
    return _count(tuple(words.words(text)), _carrier_phrases())


def carrier_of(tracking_number: str) -> str:
    """Orders name no carrier, so this is a guess. Blank if the number does not tell."""
    number = tracking_number.upper().replace(" ", "")
    forms = ((name, each.get("tracking", "(?!)")) for name, each in load("carriers").items())
    return next((name for name, form in forms if re.fullmatch(form, number)), "")


@cache
def topics_of_products() -> set[str]:
    return {name for name, each in load("topics").items() if each.get("of_products")}


def topic_label(topic: str, language: str) -> str:
    """The first word that is listed for the topic."""
    return str(load("topics").get(topic, {}).get(language, topic)).partition(",")[0]


def topic_words(language: str) -> str:
    return ", ".join(each.get(language, "") for each in load("topics").values())


@cache
def topic_terms(language: str) -> set[str]:
    """The search terms of one-word topics. A longer phrase may well hold a product's name."""
    phrases = (phrase.strip() for phrase in topic_words(language).split(","))
    return {term for phrase in phrases if " " not in phrase for term in words.terms(phrase, language)}


def _count(found: tuple[str, ...], phrases: Phrases) -> Counter[str]:
    counts = Counter[str]()
    for start in range(len(found)):
        ends = range(start + 1, min(start + LONGEST_PHRASE, len(found)) + 1)
        counts.update({name for end in ends for name in phrases.get(found[start:end], ())})
    return counts


def _stems(text: str, language: str) -> tuple[str, ...]:
    lookalikes = _lookalikes(language)
    return tuple(
        f"={plain}"
        if (plain := word.removesuffix("s")) in lookalikes
        else words.stem(words.fold(word), language)
        for word in _words(text)
    )


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]{1,40}", unicodedata.normalize("NFC", text.lower()))


@cache
def _lookalikes(language: str) -> set[str]:
    return {word.removesuffix("s") for word in load("lookalikes").get(language, "").split()}


@cache
def _topic_phrases(language: str) -> Phrases:
    phrases: Phrases = defaultdict(set)
    for topic, each in load("topics").items():
        for phrase in each.get(language, "").split(","):
            phrases[_stems(phrase, language)].add(topic)
    return phrases


@cache
def _carrier_phrases() -> Phrases:
    carriers = load("carriers").items()
    return {tuple(words.words(name)): {carrier} for carrier, each in carriers for name in each["names"]}


@cache
def load(name: str) -> dict[str, Any]:
    return dict(yaml.safe_load((DATA / f"{name}.yaml").read_text(encoding="utf-8")))
