"""Loads the data files: examples, vocabulary and wording."""

from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from orders import languages

_DATA = files("assistant.language.guided") / "data"
# Those that the guided model has examples in.
LANGUAGES = tuple(each for each in languages.LANGUAGES if (_DATA / f"examples.{each}.yaml").is_file())
OPEN_ENDED = ("question.shop", "product", "other")  # Their examples name all kinds of things.


@cache
def load(name: str) -> dict[str, Any]:
    text = (_DATA / f"{name}.yaml").read_text(encoding="utf-8")
    # The base loader keeps every scalar a string: to the others, the word "no" is false.
    data: dict[str, Any] = yaml.load(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    return data


def examples(language: str) -> list[tuple[str, str]]:
    """Each example message with its label."""
    return [(text, label) for label, texts in load(f"examples.{language}").items() for text in texts]


def all_examples() -> list[tuple[str, str]]:
    return [example for language in LANGUAGES for example in examples(language)]


def service_examples(language: str) -> list[str]:
    """The messages whose words are those of any customer, whatever the shop sells."""
    return [text for text, label in examples(language) if label not in OPEN_ENDED]
