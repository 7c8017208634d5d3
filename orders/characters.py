"""Cleans outside text so that it can be stored, and takes the accents off text so that it can be compared.

Stored digests and the help's index were made with these, so what they return must not change.
"""

import re
import unicodedata

# Control characters other than tab and newline, and halves of surrogate pairs: PostgreSQL rejects some.
_UNSTORABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_LEFT_BY_ENCODINGS = re.compile("[\x80-\x9f\ufeff]")


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)


def storable_document(text: str) -> str:
    """A file's lines may end in any way, and it may hold byte order marks or misread bytes."""
    return storable(_LEFT_BY_ENCODINGS.sub("", re.sub(r"\r\n?", "\n", text)))


def encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which UTF-8 cannot. It becomes "?"."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def without_accents(text: str) -> str:
    """It also spells out "ﬁ", "²" and wide letters. The case is kept."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text)
    for mark in filter(unicodedata.combining, set(letters)):  # Far quicker than a letter at a time.
        letters = letters.replace(mark, "")
    return letters


def letters_and_digits(text: str) -> str:
    """Without case or accents, so that "E-mail :" is "email"."""
    # Twice, since "№" only has a case once it is spelt out.
    return "".join(filter(str.isalnum, without_accents(text.casefold()).casefold()))
