"""Times and JSON, as the trace writes them."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.template.defaultfilters import floatformat

from assistant.language.llm.unicode import well_formed

EXCERPT_CHARACTERS = 4000


@dataclass(frozen=True)
class Excerpt:
    text: str
    is_cut: bool

    @classmethod
    def of(cls, value: Any) -> "Excerpt | None":
        text = readable(value) if value else ""
        return cls(text[:EXCERPT_CHARACTERS], len(text) > EXCERPT_CHARACTERS) if text else None


def readable(value: Any, indent: int | None = 2) -> str:
    text = value if isinstance(value, str) else json.dumps(value, indent=indent, ensure_ascii=False)
    return well_formed(text)


def readable_arguments(written: str) -> str:
    """A model may have written anything."""
    with suppress(ValueError, RecursionError):
        arguments = json.loads(written)
        return readable(arguments, indent=None) if isinstance(arguments, dict) else written
    return written


def duration(milliseconds: float) -> str:
    if milliseconds < 1000:
        return f"{milliseconds:.0f}\u00a0ms"
    return f"{floatformat(milliseconds / 1000, '1g')}\u00a0s"
