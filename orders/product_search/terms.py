"""Turns a question's words into those of the catalogue: less its padding, and with typing mistakes mended."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_lowercase

from orders import sql
from orders.product_search.wording import wording
from orders.rules.keywords import ANYWHERE, IN_TITLE, SPELLING, stem, words

MOST_TERMS = 12
_MOST_MENDED, _LONGEST_MENDED = 5, 20
_HIGHEST_COUNT = 12
_MOST_READ = 80
# Without its accent, each is padding.
_ACCENTED_GOODS = re.compile(r"\b(thé|maïs|dé)s?\b")


@dataclass(frozen=True)
class Term:
    word: str  # As it was asked.
    stems: frozenset[str]  # Any of which will do. Empty if no product has it.
    is_quality: bool  # A size, a colour or a material.
    is_in_titles: bool
    is_guessed: bool = False  # Taken for a typing mistake.
    is_optional: bool = False  # The 2 of "2 lamps" may be how many are wanted.

    def tokens(self, place: str = ANYWHERE) -> list[str]:
        return [place + each for each in sorted(self.stems)]


def terms_of(text: str, *, as_typed: str) -> list[Term]:
    lists, said = wording(), words(text)
    padding = lists.padding - set(words(" ".join(_ACCENTED_GOODS.findall(as_typed.lower()))))
    sizes = {word for before, word in pairwise(said) if before in lists.before_a_size}
    telling = [word for word in said if word not in padding and word != "t"]
    telling = _most_telling(list({stem(word): word for word in telling}.values()))
    wanted = {each for word in telling for each in (*_senses(word), *lists.goods.get(stem(word), ()))}
    known = _known(place + each for each in wanted for place in (ANYWHERE, IN_TITLE))
    terms, mended = [], 0
    for word in telling:
        is_quality = stem(word) in lists.qualities or not word.isalpha()
        stems = {each for each in _senses(word) if ANYWHERE + each in known}
        if not stems or stems == {"shirt"}:  # A French catalogue has that one too, in "T-shirt".
            stems |= {each for each in lists.goods.get(stem(word), ()) if ANYWHERE + each in known}
        # "Chair" is a word, and no mistake for "chain".
        is_guessed = not (stems or is_quality or stem(word) in lists.goods) and mended < _MOST_MENDED
        if is_guessed:
            stems, mended = _near(word), mended + 1
            is_quality = bool(stems) and stems <= lists.qualities.keys()
            known |= _known(IN_TITLE + each for each in stems)
        is_in_titles = any(IN_TITLE + each in known for each in stems)
        is_count = word.isdecimal() and int(word) <= _HIGHEST_COUNT and word not in sizes
        terms.append(Term(word, frozenset(stems), is_quality, is_in_titles, is_guessed, is_count))
    return terms


def _most_telling(said: list[str]) -> list[str]:
    """Of a story, only the words that the catalogue has: the product may be named at its very end."""
    if len(said) <= MOST_TERMS:
        return said
    senses = {word: _senses(word).union(wording().goods.get(stem(word), ())) for word in said[:_MOST_READ]}
    known = _known(ANYWHERE + each for stems in senses.values() for each in stems)
    held = [word for word, stems in senses.items() if any(ANYWHERE + each in known for each in stems)]
    qualities = [word for word in senses if stem(word) in wording().qualities]
    return ([word for word in senses if word in held or word in qualities] if held else said)[:MOST_TERMS]


def _senses(word: str) -> frozenset[str]:
    return wording().qualities.get(stem(word), frozenset([stem(word)]))


def _near(word: str) -> set[str]:
    """The stems of the catalogue's words that are one slip away. It costs the same at any size."""
    if not 4 <= len(word) <= _LONGEST_MENDED:
        return set()
    singular = word.removesuffix("s")
    slips = _slips(word) | (_slips(singular) if len(singular) > 3 else set())
    slips |= {f"{each}s" for each in slips} if singular == word else set()
    return {stem(token[1:]) for token in _known(SPELLING + each for each in slips)}


def _slips(word: str) -> set[str]:
    """A wrong first letter, or any in a short word, more often makes another word: "boat", "coat", "boot"."""
    cuts = [(word[:place], word[place:]) for place in range(len(word) + 1)]
    slips = {head + tail[1] + tail[0] + tail[2:] for head, tail in cuts if len(tail) > 1}
    slips |= {head + letter + tail for head, tail in cuts[1:] for letter in ascii_lowercase}
    slips |= {head + tail[1:] for head, tail in cuts[1:]}
    if len(word) > 4:
        slips |= {head + letter + tail[1:] for head, tail in cuts[1:-1] for letter in ascii_lowercase}
    return slips


def _known(tokens: Iterable[str]) -> set[str]:
    if not (listed := list(tokens)):
        return set()
    # By hand, since a queryset takes longer to prepare a thousand values than the database to find them.
    # A subquery for each, since for a long IN PostgreSQL reads the whole vocabulary.
    asked = ", ".join(["(%s)"] * len(listed))
    found = "SELECT token FROM orders_keyword WHERE token = asked.column1"
    rows = sql.rows(f"SELECT ({found}) FROM (VALUES {asked}) AS asked", *listed)
    return {token for (token,) in rows if token}
