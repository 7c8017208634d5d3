"""Reads which size, colour or other option a message asks for, and finds it among a product's variants."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from assistant import Json
from assistant.language.guided import lexicon
from assistant.language.guided.plain_words import fold, stem

LETTERS = ("xxs", "xs", "s", "m", "l", "xl", "xxl", "3xl", "4xl")
SPELT_SIZES = {"small": "s", "medium": "m", "large": "l", "2xl": "xxl", "xxxl": "3xl"}
# Apostrophes stay, so that the "s" of "it's" and the "l" of "l'autre" are no sizes.
_TOKEN = re.compile(r"\d+(?:[.,]\d+)?(?:x\d+)?(?![a-z\d])|(?:[a-z]+')+[a-z]*|[a-z\d]+|[€$£%.,;!?]")
_NAMES_A_SIZE = ("taille", "size", "pointure", "uk", "eu")


@dataclass(frozen=True)
class Wish:
    words: frozenset[str]  # All that may name an option, less what is turned down.
    sizes: tuple[str, ...]
    colours: tuple[str, ...]
    step: int  # Sizes up, or down if negative.
    turns_one_down: bool = False  # As "the blue, not the green" does.

    @property
    def values(self) -> frozenset[str]:
        """The words that are sizes or colours in any shop."""
        return frozenset([*self.sizes, *map(_key, self.colours)])

    def __bool__(self) -> bool:
        return bool(self.values or self.step)


@lru_cache(maxsize=256)
def wish_in(text: str) -> Wish:
    tokens = _tokens(text)
    words, sizes, colours, turns_one_down = set(), [], [], False
    for index, token in enumerate(tokens):
        is_a_shade = index > 0 and lexicon.has(
            "colour", tokens[index - 1]
        )  # The "nuit" of "pas le bleu nuit".
        before = tokens[max(0, index - 6) : index - is_a_shade]
        if lexicon.has("before_unwanted", " ".join(before).replace("'", " ")):
            turns_one_down |= token in LETTERS or token[0].isdigit() or lexicon.has("colour", token)
            continue
        if token in LETTERS or token in SPELT_SIZES or token[0].isdigit():
            if _is_a_size(tokens, index):
                sizes.append(SPELT_SIZES.get(token, token))
        else:
            words.add(_key(token))
            colours += [token] * lexicon.has("colour", token)
    plain = " ".join(tokens).replace("'", " ")
    step = lexicon.has("size_up", plain) - lexicon.has("size_down", plain)
    step *= 1 + lexicon.has("two_sizes", plain)
    return Wish(frozenset(words.union(sizes)), tuple(sizes), tuple(colours), step, turns_one_down)


def values_in(title: str) -> frozenset[str]:
    """The sizes and colours that a product's title holds."""
    keys, colours = _keys(title), wish_in(title).values
    return colours | {key for key in keys if key in LETTERS or key[0].isdigit()}


def options_of(variant: Json) -> dict[str, str]:
    """From "Size: M; Colour: Blue". A value with no name is known by its place."""
    pairs = (each.rpartition(":") for each in str(variant.get("options") or "").split(";") if each.strip())
    return {name.strip() or str(place): value.strip() for place, (name, _, value) in enumerate(pairs)}


def label_of(variant: Json) -> str:
    return " / ".join(options_of(variant).values()) or str(variant.get("sku", ""))


def asked_options(wish: Wish, variants: Sequence[Json], current: Json | None = None) -> dict[str, set[str]]:
    """For each option that the wish speaks of, the values that fit it best. What they have is never one."""
    own, asked = options_of(current or {}), {}
    for name in dict.fromkeys(name for variant in variants for name in options_of(variant)):
        values = list(dict.fromkeys(filter(None, (options_of(each).get(name) for each in variants))))
        scores = {value: len((_keys(value) - _keys(own.get(name, ""))) & wish.words) for value in values}
        if best := max(scores.values(), default=0):
            tied = {value for value in values if scores[value] == best}
            asked[name] = {value for value in tied if _keys(value) <= wish.words} or tied
        elif wish.step and name in own and all(_rank(value) is not None for value in values):
            values.sort(key=lambda value: _rank(value) or 0)
            place = values.index(own[name]) + wish.step if own[name] in values else -1
            asked[name] = {values[place]} if 0 <= place < len(values) else set()
    return asked


def is_unheard_of(wish: Wish, variants: Sequence[Json], title: str) -> bool:
    """Whether it names a size or a colour that the product does not come in."""
    return not wish.values <= _keys(" ".join([title, *map(label_of, variants)]))


def having(variants: Sequence[Json], asked: dict[str, set[str]]) -> list[Json]:
    return [
        each
        for each in variants
        if all(options_of(each).get(name) in values for name, values in asked.items())
    ]


def _tokens(text: str) -> list[str]:
    if not text.isupper():  # A capital on its own is a size, unless it is "M. Roux" or "L article".
        text = re.sub(r"(?<=[a-zé,] )([SML])(?![\w'’]|\. [A-Z][a-z])", r"taille \1", text)
    text = re.sub(r"(?<=\d) ?[x×*] ?(?=\d)", "x", fold(text))
    text = re.sub(r"\b(?:extra|x)[- ](small|large)\b", lambda found: f"x{found[1][0]}", text)
    return [
        token.replace(",", ".") if token[0].isdigit() else token
        for token in _TOKEN.findall(re.sub(r"\bt(?=\d\d\b)", "taille ", text))
    ]


def _is_a_size(tokens: list[str], index: int) -> bool:
    token, before = tokens[index], " ".join(tokens[:index][-1:])
    after = " ".join(tokens[index + 1 : index + 2])
    if token[0].isalpha() and len(token) > 1:
        return token not in SPELT_SIZES or before not in (
            "too",
            "trop",
            "plus",
            "bit",
            "peu",
            "is",
            "very",
            "so",
        )
    if re.fullmatch(r"\d+x\d+|\dxl", token) or before in _NAMES_A_SIZE or after in ("cm", "ans", "ml", "cl"):
        return True
    is_placed = before in lexicon.word_set("before_size") or len(tokens) <= 3 or lexicon.has("colour", before)
    if token.isalpha():  # Typed with no apostrophe, "pour l envoi" is no size either.
        return is_placed and (
            after in ("", "instead", "en", "a", "au", "in", "et", "ou", "or") or after[0] not in "aeiouhy"
        )
    if (
        not re.fullmatch(r"\d{1,3}(?:\.5)?" if before in ("du", "en") else r"\d\d?(?:\.5)?", token)
        or lexicon.has("no_unit", after)
        or (lexicon.is_good(after) and before != "the")
    ):
        return False
    return float(token) >= 32 or (is_placed and float(token) >= 4 and before not in ("le", "the", "du", "au"))


def _key(word: str) -> str:
    """The same for "bleue" and "blue"."""
    word = word.rpartition("'")[2] if not word.endswith(("'s", "'m", "'")) else word
    return min(lexicon.meanings(word), default=stem(word))


@lru_cache(maxsize=1024)
def _keys(value: str) -> frozenset[str]:
    idle = lexicon.word_set("fillers") - set(LETTERS)
    words = (word for word in _tokens(value) if word[0].isalnum() and word not in idle)
    return frozenset(SPELT_SIZES.get(word) or (word if word[0].isdigit() else _key(word)) for word in words)


def _rank(value: str) -> float | None:
    for token in _tokens(value):
        if (token := SPELT_SIZES.get(token, token)) in LETTERS:
            return LETTERS.index(token)
        if number := re.match(r"\d+(?:\.\d+)?", token):
            return float(number[0])
    return None
