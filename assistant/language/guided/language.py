"""The one language detector, for messages, notes and help: by the words that one language alone uses."""

import re
from collections import Counter
from functools import cache

from assistant.language.guided import lexicon
from assistant.language.guided.plain_words import fold, normalize, tokens
from assistant.language.guided.resources import LANGUAGES, examples
from assistant.language.words import STOP_WORDS

MESSAGE_CHARACTERS = 600
DOCUMENT_CHARACTERS = 2000
ACCENTED = re.compile(r"\b\w*[àâçéèêëîïôùû]\w*")
OWN_SHARE = 0.9  # Of the uses of a word.


def detect(text: str, characters_read: int = MESSAGE_CHARACTERS) -> str | None:
    """The language of a text, or None if it shows none, like "1042" or "ok"."""
    sample = text[:characters_read]
    # An accent is French, unless it is in the name of a product, which anyone may quote.
    accented = sum(not lexicon.meanings(fold(word)) for word in ACCENTED.findall(sample) if word.islower())
    return _likeliest(tokens(sample), accented) or _likeliest(normalize(sample).split(), accented)


def _likeliest(words: list[str], accented: int) -> str | None:
    scores = {language: sum(own.get(word, 0) for word in words) for language, own in _markers().items()}
    scores["fr"] += accented
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    return best if scores[best] - scores[second] >= 1 else None


@cache
def _markers() -> dict[str, dict[str, float]]:
    """A word that the examples use once may be a product's name, and is not enough alone."""
    used = {
        language: Counter(
            word for text, _ in examples(language) for word in tokens(text) if _is_telling(word)
        )
        for language in LANGUAGES
    }
    everywhere = sum(used.values(), Counter())
    # A language that has no examples is known by its small words.
    return {language: dict.fromkeys(small, 1.0) for language, small in STOP_WORDS.items()} | {
        language: {
            word: 1.0 if count > 1 else 0.5
            for word, count in counts.items()
            if count >= OWN_SHARE * everywhere[word] and word not in lexicon.word_set("international")
        }
        | dict.fromkeys(lexicon.word_set(language), 1.0)
        for language, counts in used.items()
    }


def _is_telling(word: str) -> bool:
    # People quote product titles as the shop wrote them, whatever their own language.
    return word.isalpha() and len(word) > 1 and not lexicon.meanings(word)
