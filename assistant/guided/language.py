"""Tells French from English, by the words that only one language's examples use."""

from functools import cache

from assistant.guided import lexicon
from assistant.guided.resources import LANGUAGES, examples
from assistant.guided.text import normalize, tokens

SAMPLE_CHARACTERS = 600


def detect(text: str) -> str | None:
    """The language of a text, or None if it shows none, like "1042" or "ok"."""
    sample = text[:SAMPLE_CHARACTERS]
    return _likeliest(tokens(sample)) or _likeliest(normalize(sample).split())


def _likeliest(words: list[str]) -> str | None:
    scores = {language: sum(word in _markers()[language] for word in words) for language in LANGUAGES}
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    return best if scores[best] > scores[second] else None


@cache
def _markers() -> dict[str, set[str]]:
    used = {
        language: {word for text, _ in examples(language) for word in tokens(text) if _is_telling(word)}
        for language in LANGUAGES
    }
    shared = set.intersection(*used.values()) | lexicon.word_set("international")
    return {language: words - shared | lexicon.word_set(language) for language, words in used.items()}


def _is_telling(word: str) -> bool:
    # People quote product titles as the shop wrote them, whatever their own language.
    return word.isalpha() and len(word) > 1 and not lexicon.meanings(word)
