"""Matches words in any case and with any accents. No index holds text: erasure would have to reach it."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from orders.characters import without_accents

MOST_WORDS = 12
_LATIN_LETTERS = [chr(code) for code in (*range(0xC0, 0x250), *range(0x1E00, 0x1F00))]
_BETWEEN_NAMES = "[ '’.,-]"


def folded(text: str) -> str:
    return without_accents(text).casefold().replace("’", "'").replace("œ", "oe").replace("æ", "ae")


def words_in(sought: str) -> list[str]:
    return folded(sought).replace('"', " ").split()


def mentions(words: list[str], payload: str, *labels: str) -> bool:
    """Whether each word is in a label or in one of the payload's values. Its keys do not count."""
    beside = folded(" ".join(labels))
    left = [word for word in words if word not in beside]
    written = folded(payload)
    if not all(word in written or "\\" in word for word in left):  # Most stop here, unparsed.
        return False
    try:
        said = folded("\n".join(_values(json.loads(payload or "{}"))))
    except ValueError:  # Edited in the database.
        said = written
    return all(word in said for word in left)


def name_patterns(typed: str) -> list[str]:
    """For each word, a regular expression for both databases, in which "zoe" is the whole word "Zoé".

    Only Latin letters get their accents back, so the word is also sought as it was typed.
    """
    words = (word for word in typed.replace('"', " ").split() if folded(word))
    return [
        f"(^|{_BETWEEN_NAMES})({_spellings(folded(word))}|{_spellings(word.lower())})($|{_BETWEEN_NAMES})"
        for word in words
    ]


def _spellings(word: str) -> str:
    return "".join(map(_any_accent, re.findall("ss|oe|ae|.", word)))


@lru_cache(maxsize=256)
def _any_accent(letters: str) -> str:
    """One letter, or two that may be written as one."""
    if letters == "'":
        return "['’]"
    if not letters.isalnum():
        return re.escape(letters)
    accented = "".join(each for each in _LATIN_LETTERS if folded(each) == letters)
    if len(letters) > 1:
        return f"({''.join(map(_any_accent, letters))}|[{accented}])"
    return f"[{letters}{letters.upper()}{accented}]"


def _values(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _values(each)
    elif value is not None:
        yield str(value)
