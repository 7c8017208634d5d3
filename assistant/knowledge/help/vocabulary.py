"""The words that the shop's help uses, and how rare each is. Each process keeps it until the help changes."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import cache, lru_cache
from threading import Lock

from django.db.models import Count
from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker, WordFrequency

from assistant.knowledge.help import names
from assistant.language import words
from assistant.models import Link, Passage
from orders.languages import LANGUAGES

LETTERS = re.compile(r"(?<![\w-])[^\W\d_]{3,40}(?!\w|-\d)")
SHORTEST_TYPO = 4
SHORTEST_DOUBLE_TYPO = 9
_reading = Lock()


class Vocabulary:
    """The help's words in one language, so that rarity does not depend on how much is translated."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._passages_with = Counter[str]()
        spellings = set(LETTERS.findall(names.topic_words(language)))
        lengths = []
        passages = Passage.objects.filter(article__language=language)
        for terms, *texts in passages.values_list("terms", "article__title", "heading", "text").iterator():
            lengths.append(terms.count(" ") + 1)
            self._passages_with.update(set(terms.split()))
            spellings.update(LETTERS.findall(" ".join(texts).lower()))
        self.size = len(lengths)
        self.mean_length = sum(lengths) / max(self.size, 1)
        links = Link.objects.filter(kind=Link.Kind.TOPIC, passage__article__language=language)
        self._passages_on = dict(links.values_list("name").annotate(Count("pk")))
        # By first letter, then without accents.
        self._spellings: dict[str, dict[str, str]] = defaultdict(dict)
        for word in sorted(spellings):
            folded = words.fold(word)
            self._spellings[folded[:1]][folded] = word

    def has(self, term: str) -> bool:
        return term in self._passages_with

    def rarity(self, term: str) -> float:
        return self._rarity(self._passages_with[term])

    def topic_rarity(self, topic: str) -> float:
        return self._rarity(self._passages_on.get(topic, 0))

    def respell(self, text: str) -> str:
        return LETTERS.sub(lambda word: self._respelled(word[0]), text)

    def _respelled(self, word: str) -> str:
        """As the help writes it, if the word only lacks its accents or is a slip of the finger away."""
        folded = words.fold(word)
        known = self._spellings.get(folded[:1], {})
        if folded in words.STOP_WORDS[self.language] or word in _dictionary(self.language):
            return word  # "joues" is no slip for "jours", nor "livre" for "livré".
        if folded in known or self.has(words.stem(folded, self.language)):
            return known.get(folded, word) if word == folded else word
        slips = (len(folded) >= SHORTEST_TYPO) + (len(folded) >= SHORTEST_DOUBLE_TYPO)
        closest = process.extractOne(folded, list(known), scorer=OSA.distance, score_cutoff=slips)
        return known[closest[0]] if closest else word

    def _rarity(self, passages: int) -> float:
        """BM25's, as if there were a few more passages: in a help of two, every word would seem common."""
        return math.log(1 + (max(self.size, 20) - passages + 0.5) / (passages + 0.5))


def specificity(word: str, language: str) -> float:
    """How rare a word is in the language: 0.25 for one word in 1,000, up to 1 for three in 100,000."""
    frequencies = _dictionary(language)
    per_billion = (frequencies[word] + 1) / frequencies.total_words * 1e9
    return min(max((6.5 - math.log10(per_billion)) / 2, 0.25), 1)


@cache
def _dictionary(language: str) -> WordFrequency:
    return SpellChecker(language=language).word_frequency


def vocabularies(stamp: Hashable) -> dict[str, Vocabulary]:
    """The vocabulary of each language that has a passage."""
    with _reading:  # Or every waiting turn would read the whole help for itself.
        return _read(stamp)


@lru_cache(maxsize=1)
def _read(stamp: Hashable) -> dict[str, Vocabulary]:
    return {language: each for language in LANGUAGES if (each := Vocabulary(language)).size}
