"""Finds which product titles a clause names, in either language and despite typos."""

from collections.abc import Mapping
from dataclasses import dataclass

from assistant.guided import lexicon
from assistant.guided.text import bare, is_typo_of, stem

NOUN, DETAIL = 3, 1


@dataclass(frozen=True)
class Match:
    lines: tuple[int, ...]  # More than one if the words fit several titles equally.
    position: int
    score: int


class Titles:
    def __init__(self, titles: Mapping[int, str]) -> None:
        self._titles = {line: bare(title) for line, title in titles.items()}
        self._weights = {line: _weigh(title) for line, title in titles.items()}
        self._fits: dict[str, dict[int, int]] = {}

    def named_exactly(self, text: str) -> list[int]:
        label = bare(text)
        return [line for line, title in self._titles.items() if title == label]

    def has_word(self, line: int, word: str) -> bool:
        return word in self._titles[line].split()

    def find(self, words: list[str]) -> list[Match]:
        """Take the best title, set its words aside, and go on while a noun is left."""
        fits = {position: fit for position, word in enumerate(words) if (fit := self._fit(word))}
        matches: list[Match] = []
        while fits:
            match = _best_match(fits, words)
            if match.score < NOUN and (matches or not _stands_for_a_noun(words, match.position)):
                break
            matches.append(match)
            fits = {position: fit for position, fit in fits.items() if fit.keys().isdisjoint(match.lines)}
        return matches

    def _fit(self, word: str) -> dict[int, int]:
        """How much this word points to each line."""
        if word not in self._fits:
            scores = {line: _score(word, weights) for line, weights in self._weights.items()}
            self._fits[word] = {line: score for line, score in scores.items() if score}
        return self._fits[word]


def _weigh(title: str) -> dict[str, int]:
    """What the thing is outweighs what it is like: a "Vase en verre" is first of all a vase."""
    head: list[str] = []
    words = bare(title).split()
    for word in words:
        if head and word in lexicon.word_set("prepositions"):
            break
        if _is_significant(word) and word.isalpha() and len(word) > 2:
            head.append(word)
    nouns = [
        word for word in head if not lexicon.is_quality(word) or (word == head[-1] and lexicon.is_good(word))
    ]
    return {word: NOUN if word in (nouns or head) else DETAIL for word in words if _is_significant(word)}


def _is_significant(word: str) -> bool:
    return word not in lexicon.word_set("fillers") and (lexicon.cardinal(word) or 99) > 12


def _score(word: str, weights: dict[str, int]) -> int:
    if not _is_significant(word):
        return 0
    typed, meanings = stem(word), lexicon.meanings(word)
    # A word that means something else is no typo: "vase" is not "veste", nor "casse" a "casque".
    may_be_typo = not meanings and not lexicon.is_everyday(word)
    best = 0
    for title_word, weight in weights.items():
        if typed == stem(title_word):
            best = max(best, weight + (weight == NOUN))  # The very word beats a synonym.
        elif meanings & lexicon.meanings(title_word) or (may_be_typo and is_typo_of(typed, stem(title_word))):
            best = max(best, weight)
    return best


def _best_match(fits: dict[int, dict[int, int]], words: list[str]) -> Match:
    by_line: dict[int, dict[str, int]] = {}
    for position, fit in fits.items():
        is_material = words[position - 1 : position] == ["en"]
        for line, score in fit.items():
            by_line.setdefault(line, {})[words[position]] = DETAIL if is_material else score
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
