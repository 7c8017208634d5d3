"""The words by which a product is found. Stored products were indexed with these: see `Product.keywords`.

A token is a word behind one letter, which says where the word stands.
"""

import hashlib
import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from orders.characters import letters_and_digits, without_accents

ANYWHERE, IN_TITLE, WHOLE_TITLE, SKU = "a", "t", "w", "k"
SPELLING = "s"  # A word as it is written, which only the vocabulary holds.
LONGEST_WORD = 40
_PRICE_STEPS = (2, 5, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500, 1000)

_WORD = re.compile(r"\dx+[sl]\b|\d+(?:[.,]\d+)?|[^\W\d_]+")
_ELISION = re.compile(r"\b(?:[cdjlmnst]|qu|jusqu)['’](?=[^\W\d_])|(?<=\w)['’](?:s|m|d|t|ll|re|ve)\b")
_T_SHIRT = re.compile(r"\bt(?:ee)?[- ]?shirt")
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae"})


def folded(text: str) -> str:
    return without_accents(text.casefold()).casefold().translate(_LIGATURES)


@lru_cache(maxsize=8192)
def words(text: str) -> tuple[str, ...]:
    """The "l" of "l'écharpe" and the "s" of "men's" go, or they would pass for sizes."""
    plain = _T_SHIRT.sub("tshirt", _ELISION.sub(" ", folded(text)))
    return tuple(word.replace(",", ".")[:LONGEST_WORD] for word in _WORD.findall(plain))


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """The same for a singular, its plural and most feminines. A catalogue may mix French and English."""
    if len(word) <= 3 or not word.isalpha():
        return word
    word = re.sub(r"(?<!e)aux$", "al", word)
    word = re.sub(r"(?<=u)x$", "", word)
    word = re.sub(r"(?<=[lr])ves$", "f", word)
    return word[:3] + re.sub(r"y$", "i", word[3:].rstrip("es"))


def stems(text: str) -> set[str]:
    found = set(map(stem, words(text)))
    return found | {"shirt"} if "tshirt" in found else found


def option_pairs(options: str) -> list[tuple[str, str]]:
    """Of "Size: M; Blue", [("Size", "M"), ("", "Blue")]."""
    parts = (part.partition(":") for part in options.split(";"))
    pairs = ((name, value) if colon else ("", name) for name, colon, value in parts)
    return [(name.strip(), value.strip()) for name, value in pairs if value.strip()]


@lru_cache(maxsize=8192)
def option_values(options: str) -> frozenset[str]:
    """Equal for two ways of writing one variant, such as "Size: M; Colour: Blue" and "blue / M"."""
    values = (part for _name, value in option_pairs(options) for part in value.split(" / "))
    return frozenset(" ".join(words(value)) or value for value in values)


def title_token(title_words: Iterable[str]) -> str:
    """Short words are left out, as "de" and "the" are from a question."""
    telling = sorted({stem(word) for word in title_words if len(word) > 3 or word.isdigit()})
    return WHOLE_TITLE + hashlib.sha256(" ".join(telling).encode()).hexdigest()[:12]


def price_tokens(price: Decimal) -> list[str]:
    """One for each round sum that the price is within, the lowest first."""
    return [f"p{step}" for step in _PRICE_STEPS if price <= step]


def sku_token(sku: str) -> str:
    return SKU + letters_and_digits(sku)


def sku_tokens(sku: str) -> set[str]:
    """With that of its family: "TS-01-M" is also found by "TS-01"."""
    cuts = [cut.start() for cut in re.finditer(r"[-_ ./]+", sku)]
    heads = [sku[:cut] for cut in cuts[1:3]] + [sku[:cut] for cut in cuts[:1] if not sku[:cut].isalpha()]
    return {sku_token(sku), *(sku_token(head) for head in heads if len(head) > 3)} - {SKU}


def tokens(title: str, tags: str, options: Iterable[str], skus: Iterable[str]) -> tuple[set[str], set[str]]:
    """Those that find a product, and those that it adds to the vocabulary."""
    texts = {title, tags, *(value for each in set(options) for _name, value in option_pairs(each))}
    by_word = {IN_TITLE + each for each in stems(title)}
    by_word |= {ANYWHERE + each for text in texts for each in stems(text)}
    spellings = {
        SPELLING + word for text in texts for word in words(text) if len(word) > 3 and word.isalpha()
    }
    by_code = {title_token(words(title))}.union(*map(sku_tokens, set(skus)))
    return by_word | by_code, by_word | spellings
