"""Finds which product titles a clause names, in either language and despite typos."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise

from assistant.language.guided import lexicon
from assistant.language.guided.plain_words import bare, intended, stem

NOUN, DETAIL = 3, 1
MODEL_CODE = re.compile(r"[a-z]{2}\d|[a-z]\d{3}")  # "X200", but not "500ml" or "x2"
UNITS = frozenset({"m", "cm", "mm", "l", "cl", "ml", "g", "kg", "w", "v", "go", "gb", "ans"})
SIZE_WORDS = ("taille", "size", "pointure")
LETTER_SIZES = ("s", "m", "l")  # Also what is left of "it's", "m'a" and "l'article".
Fit = dict[int, int]  # How strongly a word points to each line.


@dataclass(frozen=True)
class Match:
    lines: tuple[int, ...]  # More than one if the words fit several titles equally.
    position: int
    score: int


class Titles:
    def __init__(self, titles: Mapping[int, str]) -> None:
        self._titles = {line: bare(title) for line, title in titles.items()}
        self._stems: dict[str, Fit] = defaultdict(dict)
        self._meanings: dict[str, Fit] = defaultdict(dict)
        self._spellings: dict[str, str] = {}  # The stem of each form that a typo may be of.
        self._sizes = {line: _sizes_of(title.split()) for line, title in self._titles.items()}
        self._all_sizes = {size for sizes in self._sizes.values() for size in sizes}
        for line, title in self._titles.items():
            self._stems[_alias(line)][line] = 2 * NOUN
            for size in self._sizes[line]:
                self._stems[stem(size)][line] = DETAIL
            for pair in pairwise(filter(_is_significant, title.split())):  # "powerbank"
                self._stems[stem("".join(pair))][line] = NOUN
            for word, weight in _weigh(title.split()).items():
                self._stems[stem(word)][line] = weight + (weight == NOUN)  # The very word beats a synonym.
                self._spellings |= {word: stem(word), stem(word): stem(word)}
                for meaning in lexicon.meanings(word):
                    self._meanings[meaning][line] = max(weight, self._meanings[meaning].get(line, 0))

    def named_exactly(self, words: list[str]) -> list[int]:
        return [line for line, title in self._titles.items() if title.split() == words]

    def with_aliases(self, normalized: str) -> str:
        """Make one word of a title typed in full, whose own "and", commas and numbers then mean nothing."""
        for line, title in sorted(self._titles.items(), key=lambda each: -len(each[1])):
            is_distinct = " " in title and list(self._titles.values()).count(title) == 1
            if is_distinct and title.split()[-1] not in LETTER_SIZES:
                pattern = r"\W+".join(map(re.escape, title.split()))
                normalized = re.sub(rf"\b{pattern}\b", _alias(line), normalized)
        return normalized

    def has_word(self, line: int, word: str) -> bool:
        return word in self._titles[line].split() or word in self._sizes[line]

    def lines_of(self, word: str) -> set[int]:
        """The lines that one word points to, however weakly."""
        return set(self._fit(word))

    def join_sizes(self, words: list[str]) -> list[str]:
        """Make one word of a title's "3 m" or "size L", which then tells lines apart and counts nothing."""
        joined: list[str] = []
        for position, word in enumerate(words):
            before = joined[-1] if joined else ""
            if word in UNITS and before + word in self._all_sizes:
                joined[-1] += word
            elif f"size{word}" not in self._all_sizes:
                joined.append(word)
            elif before in SIZE_WORDS:
                joined[-1] = f"size{word}"
            else:
                joined.append(f"size{word}" if _is_a_letter_size(words, position) else word)
        return joined

    def hinted(self, words: list[str], among: Collection[int]) -> list[int]:
        """Those of some lines that the words fit best, if only by a detail: "celle en fonte"."""
        fits = [self._fit(word) for word in self.join_sizes(words)]
        scores = {line: sum(fit.get(line, 0) for fit in fits) for line in among}
        best = max([DETAIL, *scores.values()])
        return [line for line, score in scores.items() if score == best]

    def find(self, words: list[str]) -> list[Match]:
        """Take the best title, set its words aside, and go on while a noun is left."""
        words = self.join_sizes(words)
        fits = {position: fit for position, word in enumerate(words) if (fit := self._fit(word))}
        matches: list[Match] = []
        while fits:
            match = _best_match(fits, words)
            if match.score < NOUN and (matches or not _stands_for_a_noun(words, match.position)):
                break
            matches.append(match)
            fits = {position: fit for position, fit in fits.items() if fit.keys().isdisjoint(match.lines)}
        return matches

    def _fit(self, word: str) -> Fit:
        if not _is_significant(word):
            return {}
        meanings = lexicon.meanings(word)
        fits = [self._stems.get(stem(word), {}), *(self._meanings.get(meaning, {}) for meaning in meanings)]
        # A word that means something else is no typo: "casse" is not a "casque".
        if not fits[0] and not meanings and not lexicon.is_everyday(word):
            spellings = self._spellings.keys()
            if meant := intended(stem(word), spellings) or intended(word, spellings):
                fits = [self._stems[self._spellings[meant]]]
        return {line: max(fit.get(line, 0) for fit in fits) for fit in fits for line in fit}


def _alias(line: int) -> str:
    return f"title{line}" if line >= 0 else f"other{-line}"


def _sizes_of(title: list[str]) -> set[str]:
    sizes = {word for word in title if word[0].isdigit() and word.lstrip("0123456789") in UNITS}
    for position, (before, word) in enumerate(pairwise(title), 2):
        is_placed = position == len(title) or before in SIZE_WORDS
        if before.isdigit() and word in UNITS:
            sizes.add(before + word)
        elif is_placed and (word in LETTER_SIZES or (word.isdigit() and not _is_significant(word))):
            sizes.add(f"size{word}")
    return sizes


def _is_a_letter_size(words: list[str], position: int) -> bool:
    before, after = " ".join(words[:position][-1:]), " ".join(words[position + 1 :][:1])
    if words[position] not in LETTER_SIZES:
        return False
    return before in ("en", "in", "du", "le", "la", "the") or after in ("", "is", "was", "has", "ne", "n")


def _weigh(words: list[str]) -> dict[str, int]:
    """What the thing is outweighs what it is like: a "Vase en verre" is first of all a vase."""
    head: list[str] = []
    for word in words:
        # A "Pot de miel" is honey as much as it is a jar.
        if word in lexicon.word_set("prepositions") and not set(head) <= lexicon.word_set("packs"):
            break
        if _is_significant(word) and word.isalpha() and len(word) > 2:
            head.append(word)
    nouns = [
        word
        for position, word in enumerate(head)
        if (not lexicon.is_quality(word) or (word == head[-1] and lexicon.is_good(word)))
        and not _describes_another(head, position)
    ]
    names = (nouns or head) + [word for word in words if MODEL_CODE.search(word)]
    return {word: NOUN if word in names else DETAIL for word in words if _is_significant(word)}


def _describes_another(words: list[str], position: int) -> bool:
    """A "coffee cup" or a "tasse à café" is no coffee, though a "tablet screen" is part of a tablet."""
    word, before, after = words[position], words[max(0, position - 2) : position], words[position + 1 :][:1]
    if before[-1:] == ["en"] or (before[-1:] == ["a"] and lexicon.is_good(before[0])):
        return True
    return lexicon.is_good(word) and any(
        lexicon.is_good(head)
        and (word in lexicon.word_set("drinks") or not lexicon.is_quality(head))
        and head not in lexicon.word_set("parts")
        and head != "short"  # "Two glasses short" names no shorts.
        and lexicon.meanings(head).isdisjoint(lexicon.meanings(word))
        for head in after
    )


def _is_significant(word: str) -> bool:
    is_idle = word in lexicon.word_set("fillers") or word in LETTER_SIZES
    return not is_idle and (lexicon.cardinal(word) or 99) > 12


def _best_match(fits: dict[int, Fit], words: list[str]) -> Match:
    by_line: dict[int, dict[str, int]] = {}
    for position, fit in fits.items():
        is_detail = _describes_another(words, position)
        for line, score in fit.items():
            by_line.setdefault(line, {})[words[position]] = DETAIL if is_detail else score
    totals = {line: sum(scores.values()) for line, scores in by_line.items()}
    best = max(totals, key=totals.__getitem__)
    tied = tuple(line for line in by_line if by_line[line] == by_line[best])
    return Match(tied, min(position for position, fit in fits.items() if best in fit), totals[best])


def _stands_for_a_noun(words: list[str], position: int) -> bool:
    """A detail can name an item, as in "the blue one", unless it describes another: "a blue scarf"."""
    others = words[:position] + words[position + 1 :]
    if any(lexicon.is_good(word) for word in others):
        return False
    return len(words) <= 2 or (position > 0 and words[position - 1] in lexicon.word_set("determiners"))
