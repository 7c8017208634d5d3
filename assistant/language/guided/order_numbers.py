"""Finds the order number in a message, and leaves prices, quantities and dates alone."""

import re

from assistant.language.guided.lexicon import has, is_good
from assistant.language.guided.plain_words import fold

CANDIDATE = re.compile(r"(?<![\w@/-])(?<!\d[.,:])#?[A-Za-z0-9]+(?:[-_][A-Za-z0-9]+)*(?![\w@/-]|[.,:]\d)")
_NUMBER = r"#?(?<![\w-])(?:[A-Za-z]{1,4}-?)?\d{3,12}\b"
LIST = re.compile(
    rf"{_NUMBER}(?:, ?{_NUMBER})*,? (?:and|et|&) (?:la |ma |my )?(?:order |commande )?{_NUMBER}",
    re.IGNORECASE,
)
DIMENSIONS = re.compile(r"\d{2,3}x\d{2,3}[a-z]{0,2}")
CONTEXT_CHARACTERS = 40
MAX_LENGTH = 24
HOUSE_NUMBER_LENGTH = 3


def find_order_number(text: str) -> str | None:
    """The likeliest number, as it was typed. Of two that are as likely, the later corrects the earlier."""
    return next(iter(possible_order_numbers(text)), None)


def possible_order_numbers(text: str) -> dict[str, bool]:
    """From the likeliest, each with whether it is said to be an order's, rather than only looks like one."""
    ranked = []
    for found in CANDIDATE.finditer(text):
        if len(found[0]) <= MAX_LENGTH and re.search(r"\d", found[0]):
            before = fold(text[max(0, found.start() - CONTEXT_CHARACTERS) : found.start()])
            after = fold(text[found.end() : found.end() + CONTEXT_CHARACTERS])
            if rank := _rank(fold(found[0]), before, after):
                ranked.append((rank, found.start(), found[0]))
    named = {number for rank, _, number in ranked if rank > 1}
    return {number: number in named for _, _, number in sorted(ranked, reverse=True)}


def listed_order_numbers(text: str) -> list[str]:
    """Those of "1042, 1043 and 1051". A single number, or one that corrects another, makes no list."""
    listed = LIST.search(text)
    numbers = map(find_order_number, re.findall(_NUMBER, listed[0]) if listed else [])
    return list(dict.fromkeys(filter(None, numbers))) if find_order_number(text) else []


def same_number(one: str, other: str) -> bool:
    return one.lstrip("#").casefold() == other.lstrip("#").casefold()


def _rank(word: str, before: str, after: str) -> int:
    """0 for what is no order number, 1 for what looks like one, more for what is said to be one."""
    if has("before_other_number", before) or re.fullmatch(r"\d{4}-\d\d-\d\d|\d\d-\d\d-\d{2,4}", word):
        return 0
    if len(word) <= HOUSE_NUMBER_LENGTH and has("before_house_number", before):
        return 0
    is_measure = has("measure", word + after) or bool(DIMENSIONS.fullmatch(word))
    counts_goods = word.isdigit() and len(word) < 4 and any(is_good(w) for w in re.findall(r"^ (\w+)", after))
    if word.startswith(("#", "cmd")) or has("before_order_number", before):
        return 0 if (is_measure and len(word) < 4) or counts_goods else 2
    if is_measure or counts_goods or has("before_price_or_year", before):
        return 0
    digits = sum(character.isdigit() for character in word)
    is_alone = not (before + after).strip(" .!\n") and len(word) >= 3
    if (digits < 3 and not is_alone) or re.fullmatch(r"0\d{9}", word):
        return 0
    return 2 if has("before_corrected_number", before) else 1
