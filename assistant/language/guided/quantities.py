"""Reads how many units a clause is about."""

from functools import cache

from assistant.language.guided import lexicon
from assistant.language.guided.plain_words import bare, stem

ALL = -1
MOST_UNITS = 99


def count_before(words: list[str], position: int) -> int | None:
    """The count that leads up to a noun: 2 in "deux des quatre verres", none in "sur les quatre verres"."""
    count = None
    for index in reversed(range(max(0, position - 6), position)):
        word = words[index]
        if (value := _value(words, index)) is not None:
            count = count if value == ALL and count else value  # "all four glasses"
        elif word in ("sur", "of", "parmi"):
            count = None  # What followed was the total.
        elif _is_an_article(words, index):
            return count or 1
        elif not _leads_to_a_noun(word, is_next_to_it=index == position - 1):
            break
    return count


def count_alone(words: list[str]) -> int | None:
    """A count that stands without its noun: "deux sont cassés", "just one", "x2"."""
    for index in range(len(words)):
        following = words[index + 1 : index + 2]
        is_total = not {"sur", "of", "parmi"}.isdisjoint(words[max(0, index - 2) : index])
        is_pronoun = (
            words[index] in ("one", "un") and index > 0 and not _may_precede_a_count(words[index - 1])
        )
        stands_alone = not following or following[0] in lexicon.word_set("after_count")
        if stands_alone and not is_total and not is_pronoun and (value := _value(words, index)) is not None:
            return value
    return None


def counts_in(words: list[str]) -> list[int]:
    """Every number that may count units: no price, date, duration or order number."""
    return [
        value
        for index in range(len(words))
        if (value := _value(words, index)) and 0 < value <= MOST_UNITS and not _is_no_count(words, index)
    ]


def counts_pieces(words: list[str], title: str, count: int = 2) -> bool:
    """Two cups of a "Set of 4 cups" may be in one set or two, and "a set" may be four single cups."""
    if lexicon.has("set_of_several", bare(title)):
        return count > 1 and not any(map(is_pack, words))
    return lexicon.has("a_group", " ".join(words)) and not lexicon.has("a_group", bare(title))


def _is_no_count(words: list[str], index: int) -> bool:
    word, before, after = words[index], words[index - 1] if index else "", " ".join(words[index + 1 :][:1])
    if word in ("seul", "seule", "single"):
        return before in ("un", "une") or after in ("le", "la", "l") or bool(lexicon.cardinal(after))
    if word in ("un", "une", "one") and after and after not in lexicon.word_set("after_count"):
        is_counting = (
            before in ("qu", "only", "just", "seulement") or lexicon.is_good(after) or is_pack(after)
        )
        if not is_counting and after not in ("instead", "au", "came", "short"):
            return True
    is_pronoun = word in ("one", "un") and not _may_precede_a_count(before)
    return is_pronoun or before in ("€", "$", "£") or lexicon.has("no_unit", after)


def _leads_to_a_noun(word: str, *, is_next_to_it: bool) -> bool:
    if is_next_to_it and any(lexicon.has(fault, word) for fault in ("damaged", "defective", "missing")):
        return True  # "two broken plates"
    if is_next_to_it and (lexicon.is_good(word) or not lexicon.is_everyday(word)):
        return True  # "two dinner plates"
    return word in lexicon.word_set("before_noun") or lexicon.is_quality(word) or is_pack(word)


def is_pack(word: str) -> bool:
    return stem(word) in _packs()


@cache
def _packs() -> frozenset[str]:
    return frozenset(map(stem, lexicon.word_set("packs")))


def _is_an_article(words: list[str], index: int) -> bool:
    """The "a" of "a mug", but not of "a lot of mugs" or "tasse à café"."""
    follows_a_noun = index > 0 and lexicon.is_good(words[index - 1])
    return words[index] in ("a", "an") and words[index + 1] != "lot" and not follows_a_noun


def _may_precede_a_count(word: str) -> bool:
    """In "the blue one" and "the wrong one", "one" counts nothing."""
    return not lexicon.is_quality(word) and word not in lexicon.word_set("before_pronoun")


def _value(words: list[str], index: int) -> int | None:
    before, word = words[max(0, index - 2) : index], words[index]
    if word in lexicon.word_set("all"):
        return None if before[-1:] in (["du"], ["at"], ["pas"], ["not"]) else ALL
    if not (count := lexicon.cardinal(word)):
        return None
    is_pack_size = len(before) == 2 and is_pack(before[0]) and before[1] in ("de", "of")
    is_order_number = before[-1:] in (["commande"], ["order"], ["n"], ["numero"])
    is_order_number = is_order_number and before[0] not in ("ai", "avais", "avons")  # "j'ai commandé 6"
    return None if is_pack_size or is_order_number or _is_a_size(before, word) else count


def _is_a_size(before: list[str], word: str) -> bool:
    """A figure that has an article of its own, as in "swap for a 10", but not in "il y en a 2"."""
    return word.isdigit() and lexicon.has("before_a_size", " ".join(before))
