"""What words mean: cues for phrases, numbers, and the names of goods in both languages."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from assistant.language.guided.plain_words import normalize, stem
from assistant.language.guided.resources import LANGUAGES, load, service_examples


@cache
def cue(name: str) -> re.Pattern[str]:
    """A pattern of `cues.yaml`, to match against normalized text."""
    return re.compile(r"(?<!\w)(?:{})(?!\w)".format("|".join(load("cues")[name])))


def compile_cues() -> None:
    for name in load("cues"):
        cue(name)


def has(name: str, normalized: str) -> bool:
    return cue(name).search(normalized) is not None


def is_only(name: str, normalized: str) -> bool:
    """Whether the text says this and, courtesies aside, nothing else."""
    rest, found = cue(name).subn("", normalized)
    return found > 0 and all(word in word_set("courtesies") for word in re.findall(r"\w+", rest))


@cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(load("words")[name].split())


@lru_cache(maxsize=4096)
def cardinal(word: str) -> int | None:
    if re.fullmatch(r"x?\d{1,3}x?", word):
        return int(word.strip("x"))
    return _numbers("cardinals").get(word)


def ordinal(word: str) -> int | None:
    return _numbers("ordinals").get(word)


def meanings(word: str) -> frozenset[str]:
    """The goods or qualities that a word can name. Two words that share one translate each other."""
    return _meanings("goods").get(stem(word), frozenset()) | _meanings("qualities").get(
        stem(word), frozenset()
    )


def is_good(word: str) -> bool:
    return stem(word) in _meanings("goods")


def is_quality(word: str) -> bool:
    return stem(word) in _meanings("qualities")


def is_everyday(word: str) -> bool:
    """Whether this is a word that customers use to talk to a shop, rather than a product's name."""
    return word in _example_words()


@cache
def _example_words() -> frozenset[str]:
    texts = (text for language in LANGUAGES for text in service_examples(language))
    return frozenset(word for text in texts for word in normalize(text).split())


@cache
def _numbers(kind: str) -> dict[str, int]:
    return {word: int(value) for value, words in load("words")[kind].items() for word in words.split()}


@cache
def _meanings(kind: str) -> dict[str, frozenset[str]]:
    groups: dict[str, set[str]] = defaultdict(set)
    for group in load("goods")[kind]:
        for word in group.split():
            groups[stem(word)].add(group)
    return {word: frozenset(names) for word, names in groups.items()}
