"""Splits a message into clauses, and reads what each says about the goods that it names."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise

from assistant.language.guided.lexicon import cue, has, is_good, meanings
from assistant.language.guided.plain_words import stem
from assistant.language.guided.quantities import counts_in

# In order of precedence within a clause.
REASONS = ("damaged", "wrong_item", "missing", "defective", "changed_mind")
CHAINS = (",", ":", "&", "et", "and", "ainsi que", "as well as", "dont", "of which")
CONTRASTS = ("mais", "but", "par contre", "however", "alors que", "whereas")
BOUNDARY = re.compile(
    rf"[.;!?\n]|(?<!\w)(?:{'|'.join((*CHAINS, *CONTRASTS))}|parce que|because"
    r"|car(?= (?:je?|ils?|elles?|on|c|ca|ce|l|le|la|les|mon|ma|mes|une?|trop|pas) ))(?!\w)"
    r"|(?<= )(?=(?:sauf|except|a part|apart from|c est l[ea]s?|it s the|seule?s? l[ea]s?|only the) )"
)
BEFORE_A_CORRECTION = re.compile(r"(\w+) (?=(?:pas|not) (?:le|la|les|l|the|my) )")


class Stance(Enum):
    NEUTRAL = auto()  # "le miroir"
    CLAIMED = auto()  # "le miroir est cassé"
    EXCLUDED = auto()  # "le vase est intact", "pas le vase"
    SUPPOSED = auto()  # "et si le vase arrive cassé"
    BACKGROUND = auto()  # "j'ai commandé un vase"


@dataclass(frozen=True)
class Clause:
    text: str
    stance: Stance
    reason: str | None = None
    is_shortfall: bool = False  # Its count is of the units that came: "I only got five".
    is_mismatch: bool = False  # It tells what came in place of the goods: "and got a red one".
    joint: str = "."  # The word or the mark that comes before it.
    sentence: int = 0
    start: int = 0


def read_clauses(normalized: str) -> list[Clause]:
    # "C'est le verre pas le vase"
    normalized = BEFORE_A_CORRECTION.sub(lambda found: found[0] + ", " * is_good(found[1]), normalized)
    clauses = []
    start, sentence, joint, goes_on_supposing = 0, 0, ".", False
    for boundary in BOUNDARY.finditer(normalized + " ."):
        if text := normalized[start : boundary.start()].strip():
            clause = _read(text)
            stance = Stance.SUPPOSED if goes_on_supposing and clause.reason else clause.stance
            clauses.append(replace(clause, stance=stance, joint=joint, sentence=sentence, start=start))
            joint = boundary[0]
            # "If I order a vase and it arrives broken"
            goes_on_supposing = joint in ("et", "and") and (goes_on_supposing or has("supposition", text))
        elif boundary[0] in CONTRASTS:
            joint = boundary[0]
        sentence += boundary[0] in (".", "!", "?", "\n")
        start = boundary.end()
    return _compare_colours(_compare_counts(clauses))


def main_reason(clauses: list[Clause]) -> str | None:
    """The first fault claimed. "It is broken, I no longer want it" is not a change of mind."""
    reasons = [clause.reason for clause in clauses if clause.reason and clause.stance is Stance.CLAIMED]
    return min(reasons, key=lambda reason: reason == "changed_mind", default=None)


@lru_cache(maxsize=1024)  # The sentences of a long message are also read one by one.
def _read(text: str) -> Clause:
    if has("money_short", text):
        return Clause(text, Stance.NEUTRAL)
    stance, reason = _judge(text)
    is_open = reason is None and stance is not Stance.EXCLUDED
    if (is_open and _tells_what_came(text)) or (reason in (None, "wrong_item") and _got_fewer(text)):
        stance = Stance.SUPPOSED if has("supposition", text) else Stance.CLAIMED
        return Clause(text, stance, "missing", is_shortfall=True)
    return Clause(text, stance, reason)


def _tells_what_came(text: str) -> bool:
    """Not "I only got it yesterday", nor "only two days"."""
    if not has("shortfall", text) or any(
        has(cue, text) for cue in ("service", "about_money", "asks_to_know")
    ):
        return False
    words = text.split()
    return bool(counts_in(words)) or (any(map(is_good, words)) and not has("a_moment", text))


def _got_fewer(text: str) -> bool:
    """As in "I got five instead of six", or "five of the six came"."""
    if len(counts := counts_in(text.split())) != 2 or counts[0] >= counts[1]:
        return False
    if not (has("instead_of", text) or has("out_of", text)) or not has("got", text):
        return False
    return not (has("never_came", text) or has("a_size", text) or has("excluded", text))


def _compare_counts(clauses: list[Clause]) -> list[Clause]:
    """In "I ordered six and got five", neither clause is a complaint without the other."""
    if not any(has("expected", clause.text) for clause in clauses):
        return clauses
    plain = (Stance.NEUTRAL, Stance.BACKGROUND)
    counts = [counts_in(each.text.split()) if not has("a_size", each.text) else [] for each in clauses]
    expected = [
        max(found)
        for each, found in zip(clauses, counts, strict=True)
        if found and has("expected", each.text)
    ]
    if not expected or any(clause.reason in ("wrong_item", "changed_mind") for clause in clauses):
        return clauses
    for index, (clause, found) in enumerate(zip(clauses, counts, strict=True)):
        if clause.stance in plain and found and min(found) < max(expected) and has("got", clause.text):
            clauses[index] = replace(clause, stance=Stance.CLAIMED, reason="missing", is_shortfall=True)
    return clauses


def _compare_colours(clauses: list[Clause]) -> list[Clause]:
    """The same goes for "I ordered a green one and got a red one"."""
    for index, (ordered, came) in enumerate(pairwise(clauses), 1):
        if (
            ordered.reason
            or came.reason
            or not (has("expected", ordered.text) and has("was_sent", came.text))
        ):
            continue
        wanted, got = ({stem(word) for word in cue("colour").findall(each.text)} for each in (ordered, came))
        is_doubtful = any(has(name, f"{ordered.text} {came.text}") for name in ("supposition", "negation"))
        is_another = wanted and got and wanted.isdisjoint(got) and not _are_alike(wanted, got)
        if is_another and not is_doubtful and not has("packaging", came.text):
            clauses[index] = replace(came, stance=Stance.CLAIMED, reason="wrong_item", is_mismatch=True)
    return clauses


def _are_alike(some: set[str], others: set[str]) -> bool:
    return any(meanings(one) & meanings(other) for one in some for other in others)


def _judge(text: str) -> tuple[Stance, str | None]:
    if has("none_works", text) and not _is_about_the_service("defective", text):
        return Stance.CLAIMED, "defective"
    is_denied = False
    for reason in REASONS:
        if (found := cue(reason).search(text)) is None or _is_about_the_service(reason, text):
            continue
        before = text[: found.start()]
        if has("supposition", before):
            return Stance.SUPPOSED, reason
        if has("not_that_one", before) and reason != "wrong_item":
            return Stance.EXCLUDED, reason  # The fault is real, and the next clause says whose.
        if not has("denial", before):
            return Stance.CLAIMED, reason
        is_denied = True
    if is_denied or has("excluded", text):
        return Stance.EXCLUDED, None
    if has("no_return", text):
        return Stance.BACKGROUND, None
    if has("give_back", text) or has("never_came", text):
        return Stance.CLAIMED, None
    return Stance.BACKGROUND if has("purchase", text) else Stance.NEUTRAL, None


def _is_about_the_service(reason: str, text: str) -> bool:
    """A tracking link that does not work is not a faulty item, nor a missing parcel a missing one."""
    return reason != "changed_mind" and (has("service", text) or has("lost_parcel", text))
