"""Numbers the options of a question, and understands a typed pick such as "2" or "the second one"."""

import re
from collections.abc import Sequence

from assistant.language.guided import lexicon
from assistant.language.guided.plain_words import normalize

DETAIL_SEPARATOR = " — "
MAX_PICK_CHARACTERS = 80


def numbered(options: Sequence[str]) -> str:
    return "".join(f"\n{number}. {' '.join(option.split())}" for number, option in enumerate(options, 1))


def listed_in(reply: str) -> list[str]:
    """The options of an earlier question. They are read from its text, as its buttons may not be kept."""
    return [line.partition(DETAIL_SEPARATOR)[0] for line in re.findall(r"^\d+\. (.+)$", reply, re.MULTILINE)]


def unlisted(reply: str) -> str:
    return re.sub(r"\n\d+\. .+", "", reply)


def spell_out(text: str, options: Sequence[str], *, newest_first: bool = False) -> str:
    """The message as if the options that it picks by position had been typed in full."""
    if not options or len(text) > MAX_PICK_CHARACTERS or text in options:
        return text
    normalized = normalize(text)
    if len(options) == 1 and lexicon.is_only("agreement", normalized):
        return options[0]
    words = normalized.split()
    by_number = all(word.isdigit() or word in lexicon.word_set("around_pick") for word in words)
    spelled, picks = [], []
    idle = lexicon.word_set("around_pick") | lexicon.word_set("courtesies")
    is_terse = all(_position(word, 1) or word in idle for word in words)
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        # Among other words it takes an article: "the grinder first" picks nothing.
        is_a_noun = before in lexicon.word_set("determiners") or after in ("one", "order", "commande")
        may_pick = by_number if word.isdigit() else is_terse or is_a_noun
        position = _position(word, 1 if newest_first else len(options)) if may_pick else None
        if position and position <= len(options):
            picks.append(word := options[position - 1])
        spelled.append(word)
    if not picks:
        return text
    says_more = any(word not in lexicon.word_set("around_pick") and word not in picks for word in spelled)
    return " ".join(spelled) if says_more else ", ".join(picks)


def _position(word: str, last: int) -> int | None:
    if word in lexicon.word_set("last"):
        return last
    return int(word) if word.isdigit() else lexicon.ordinal(word)
