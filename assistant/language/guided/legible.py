"""Rewrites a message for the sentence model, which misreads capitals, SMS spelling and missing accents."""

import re
from collections import Counter, defaultdict
from functools import cache, lru_cache

from assistant.language.guided.plain_words import fold, normalize
from assistant.language.guided.resources import all_examples

WORD = re.compile(r"[^\W_]+(?:'(?:ve|t)\b)?")
ELISION = re.compile(r"(?<=\b[cdjn]) |(?<=quelqu) | (?=(?:s|m|ve)$)")
PLAIN_SHARE = 0.3  # A word that the examples write this often without accents may need none: "commande".


def legible(text: str) -> str:
    words = WORD.sub(lambda found: _usual(found[0]), text.lower().replace("’", "'"))
    return " ".join(words.split())


@lru_cache(maxsize=4096)
def _usual(word: str) -> str:
    if not word.isascii() or "'" in word or word == "dont":  # The last is French too.
        return word
    respelled = normalize(word)
    if word.startswith(respelled) and len(word) <= len(respelled) + 2:
        respelled = word  # Its ending tells a request from a fact: "rembourser", "remboursée".
    return ELISION.sub("'", " ".join(_accented().get(part, part) for part in respelled.split()))


@cache
def _accented() -> dict[str, str]:
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for text, _ in all_examples():
        for word in WORD.findall(text.lower()):
            forms[fold(word)][word] += 1
    return {
        plain: uses.most_common(1)[0][0]
        for plain, uses in forms.items()
        if uses[plain] < PLAIN_SHARE * uses.total()
    }
