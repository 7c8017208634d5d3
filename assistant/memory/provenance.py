"""Whether a note says what the customer said, and nothing that only a tool or an article did."""

import re
from collections.abc import Sequence
from itertools import groupby

from rapidfuzz.fuzz import ratio

from assistant.memory.claims import Claim, claims_in
from assistant.memory.subjects import SOMEONE, Statement, statements_in
from assistant.memory.vocabulary import CHOICES, GRAMMAR, Token, meanings, tokens
from assistant.words import fold

LEAST_LIKENESS = 80
MOST_ADDED_WORDS = 3
# Words that a paraphrase may add, since the customer's own go without saying them.
_IMPLIED = {
    **{kind: {topic, "sending"} for kind, topic in CHOICES.items()},
    "tongue": {"contact", "language", "speak"},
    "fit": {"size", "clothes"},
    "size": {"clothes"},
    "shoe_size": {"size", "shoe"},
    "shoe": {"shoe_size"},
    "pickup": {"collect"},
    "locker": {"collect"},
    "move": {"residence"},
    "delivery": {"sending"},
    "contact": {"sending"},
    "sending": {"delivery", "contact"},
    "phone": {"name"},  # "Call me Alex."
}
_STOP = Token("punctuation", "stop", ".")
_NEGATION_AT_THE_END = re.compile(r"(?<!oubliez )(?<!oublie )\b(?:not|t|no|never|longer|pas|plus|jamais) $")


def source_of(note: str, said: Sequence[str], outside: Sequence[str], known: str = "") -> int | None:
    """The index of the customer's message that the note comes from, if there is one.

    `outside` is whatever else the model has read. Once there is any, the note may add no word of its own,
    since that word could be an instruction's, reworded. `known` may be repeated: a name, an earlier note.
    """
    latest_first, written = range(len(said) - 1, -1, -1), tokens(note)
    is_copied = any(_quotes(text, note) for text in outside)
    for index in latest_first:
        if (
            _quotes(said[index], note)
            and (not is_copied or _is_stated(written, tokens(said[index]), True))
            and not _is_misattributed(note, said[index])
        ):
            return index
    if is_copied:
        return None
    heard, familiar, is_strict = list(map(tokens, said)), tokens(known), bool(outside)
    for length in (1, 2):  # A short answer may need the message before it.
        for index in latest_first:
            span = slice(max(index + 1 - length, 0), index + 1)
            found = [token for message in heard[span] for token in (*message, _STOP)]
            if (
                _has_the_words(written, found, familiar, is_strict)
                and _is_stated(written, found, is_strict)
                and not _is_reversed(note, ". ".join(said[span]))
                and not _is_misattributed(note, ". ".join(said[span]))
            ):
                return index
    return None


def shares_a_fact(note: str, other: str) -> bool:
    """Loosely, so that rewording does not hide it. But two allergies are two facts."""
    written, earlier = _content(tokens(note)), _content(tokens(other))
    general = ("topic", "attribute", "ailment", "person")
    particular = [token for token in written if token.kind not in general] or written
    return _missing(particular, earlier) != particular


def _quotes(text: str, note: str) -> bool:
    plain, quote = _plain(text), _plain(note)
    if note.endswith("…"):  # Cut, perhaps inside a word.
        quote = quote.rstrip()
    start = plain.find(quote) if quote.strip() else -1
    return start >= 0 and not _NEGATION_AT_THE_END.search(plain[: start + 1])


def _plain(text: str) -> str:
    """Only common punctuation goes: a note must not smuggle in invisible characters."""
    return " " + re.sub(r"[\s.,;:!?'’\"«»“”()-]+", " ", fold(text)).strip() + " "


def _has_the_words(note: list[Token], heard: list[Token], known: list[Token], is_strict: bool) -> bool:
    unheard = _missing(_content(note), heard)
    found, added = [token for token in _content(note) if token not in unheard], _missing(unheard, known)
    if not found or not added:
        return bool(found)
    if is_strict or len(added) > min(len(found), MOST_ADDED_WORDS):
        return False
    # A number, a name, another choice than the customer's, or a whole clause, is never a turn of phrase.
    clauses = (
        _content(list(clause)) for _, clause in groupby(note, lambda token: token.kind == "punctuation")
    )
    return (
        all(token.kind in ("word", "thing", "topic", "quality", "near") for token in added)
        and any(token.kind != "topic" for token in found)
        and not any(clause and set(clause) <= set(added) for clause in clauses)
    )


def _content(found: list[Token]) -> list[Token]:
    return [token for token in found if token.kind not in GRAMMAR and token.meaning != SOMEONE]


def _missing(wanted: list[Token], heard: list[Token]) -> list[Token]:
    meanings = {token.meaning for token in heard}
    meanings.update(*(_IMPLIED.get(key, ()) for token in heard for key in (token.kind, token.meaning)))
    spellings = {token.word for token in heard}
    return [
        token
        for token in wanted
        if token.meaning not in meanings and not any(_is_like(token.word, word) for word in spellings)
    ]


def _is_like(one: str, other: str) -> bool:
    """The same word, but for a typing mistake or the other language's ending."""
    is_long = one.isalpha() and min(len(one), len(other)) >= 5
    return one == other or (is_long and one[0] == other[0] and ratio(one, other) >= LEAST_LIKENESS)


def _is_stated(note: list[Token], message: list[Token], is_strict: bool) -> bool:
    """A question about refunds is no wish for them, and "my blue vase is broken" is no taste for blue."""
    if meanings(message, "cue"):
        return True
    told: list[Token] = []
    sentence: list[Token] = []
    for token in [*message, _STOP]:
        sentence.append(token)
        if token.kind == "punctuation" and token.meaning != "comma":
            told += sentence if token.meaning == "stop" or _has_a_wish(sentence) else []
            sentence = []
    if _missing(_content(note), told) == _content(note):
        return False
    if is_strict and _says_always(note) and not _says_always(told) and not meanings(told, "change"):
        return False
    is_an_order = any(CHOICES.get(token.kind) in ("delivery", "contact", "hour") for token in told)
    return not is_strict or meanings(note, "stance") <= {"state"} or _has_a_wish(told) or is_an_order


def _has_a_wish(found: list[Token]) -> bool:
    wishes = ("like", "prefer", "favourite", "dislike", "change", "no_longer", "not")
    return _says_always(found) or any(token.meaning in wishes for token in found)


def _says_always(found: list[Token]) -> bool:
    return any(token.word in ("always", "toujours", "systematiquement") for token in found)


def _is_misattributed(note: str, message: str) -> bool:
    """Each clause of the note must be about the same people as a clause of the message that is closest."""
    heard = statements_in(message)
    for written in statements_in(note):
        wanted = [token for token in _content(written.words) if token.kind != "person"]
        closeness = [
            (len(wanted) - len(_missing(wanted, each.words)), each.is_negative == written.is_negative)
            for each in heard
        ]
        best = max(closeness, default=(0, False))
        closest = (each for each, score in zip(heard, closeness, strict=True) if score == best)
        if best[0] and not any(_is_about_the_same(written, each) for each in closest):
            return True
    return False


def _is_about_the_same(written: Statement, heard: Statement) -> bool:
    if _missing(heard.strangers, written.words + written.strangers):
        return False
    if heard.has_pronoun and written.has_pronoun and not written.subjects:
        return True
    if (heard.has_pronoun or heard.is_about_others) and not heard.subjects:
        return bool(written.subjects)  # Whoever it is, it is not the customer.
    kept = written.subjects if heard.is_personal else written.mentioned
    return heard.subjects <= kept and written.subjects <= heard.mentioned


def _is_reversed(note: str, message: str) -> bool:
    heard = claims_in(message)
    for claim in claims_in(note):
        about_it = [each for each in heard if _subjects(each) & _subjects(claim)]
        if (
            about_it
            and not claim.is_aside
            and all(each.is_negative != claim.is_negative for each in about_it)
        ):
            return True
    return False


def _subjects(claim: Claim) -> frozenset[str]:
    return frozenset().union(*claim.slots.values()) or claim.rest
