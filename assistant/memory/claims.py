"""Reads what a note asserts: about whom, for or against, and which choice of which kind."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from assistant.memory.attributes import Slots, split_attribute
from assistant.memory.vocabulary import CHOICES, GRAMMAR, Token, meanings, tokens

SERVICES = {"delivery", "contact", "payment", "returns"}
_UNSAID = {"hour", "colour", "language", "sending", "name"}
_WHICH = ("at", "on", "in", "of", "de", "du", "a", "au")  # "The locker at the station"
_STANCES = {"prefer": "prefer", "favourite": "prefer", "like": "like", "dislike": "like", "state": "state"}
_SELF = ("i", "je", "j")
_OWN = ("me", "moi", "my", "mine", "mon", "ma", "mes")
_NOTHING = Token("", "", "")
_OPENS_A_CLAIM = {"stance", "topic", "ailment", "attribute"}


@dataclass(frozen=True)
class Claim:
    people: frozenset[str] = frozenset()  # Empty for the customer.
    stance: str = ""  # like, prefer, state, or none as in an order
    is_negative: bool = False
    ailments: frozenset[str] = frozenset()
    slots: Slots = field(default_factory=dict)
    rest: frozenset[str] = frozenset()
    details: frozenset[str] = frozenset()  # Names and whereabouts, which say which one is meant.
    qualities: frozenset[str] = frozenset()
    conditions: frozenset[str] = frozenset()
    is_addition: bool = False
    is_taste: bool = False  # "I love Italian" is no request to be answered in it.
    is_change: bool = False
    is_aside: bool = False  # A reason, or the option that was turned down.

    @property
    def is_about_service(self) -> bool:
        return bool(self.rest & SERVICES)


def claims_in(text: str) -> list[Claim]:
    return [claim for claim, _ in clauses_in(text)]


def clauses_in(text: str) -> list[tuple[Claim, list[Token]]]:
    """Each claim, with the words that it was read from."""
    claims: list[Claim] = []
    clauses: list[list[Token]] = []
    lead: list[Token] = []  # What the next clause leaves unsaid: "allergic to nuts, and [allergic to] eggs".
    found = tokens(text)
    is_change = any(token.kind == "change" or token.meaning == "move" for token in found)
    for joint, clause in _clauses(found):
        if not any(token.kind not in GRAMMAR for token in clause):
            continue
        is_fragment = bool(claims) and not any(token.kind in _OPENS_A_CLAIM for token in clause)
        is_turned_down = joint == "than" or (is_fragment and clause[0].kind == "negation")
        if is_fragment and joint in ("and", "or", "comma", "than", "but"):
            inherited = [each for each in lead if each.kind != "negation" or joint in ("and", "or")]
            clause = inherited + clause
        lead = [each for each in clause if each.kind in _OPENS_A_CLAIM or each.kind == "negation"]
        claim = _claim(clause)
        speaks_of_self = any(token.word in _SELF + _OWN for token in clause)
        if claims and claim.people <= {"someone"} and not speaks_of_self:
            claim = replace(claim, people=claims[-1].people)
        claims.append(
            replace(
                claim,
                is_negative=claim.is_negative or is_turned_down,
                is_aside=bool(claims) and (is_turned_down or joint == "because"),
                is_change=is_change,
            )
        )
        clauses.append(clause)
    return list(zip(claims, clauses, strict=True))


def _clauses(found: list[Token]) -> list[tuple[str, list[Token]]]:
    """Each with the joint before it. A condition stays with what it limits: "at the office, if I am out"."""
    clauses: list[tuple[str, list[Token]]] = []
    for joint, clause in _split(found):
        said = [token for token in clause if token.kind not in ("filler", "cue", "change")]
        is_a_limit = bool(said) and (said[0].meaning == "if" or all(map(_is_a_date, said)))
        if clauses and is_a_limit and joint in ("comma", "but"):
            clauses[-1][1].extend(clause)
        elif said:
            clauses.append((joint, clause))
    return clauses


def _split(found: list[Token]) -> Iterator[tuple[str, list[Token]]]:
    joint = ""
    clause: list[Token] = []
    for token in found:
        if token.meaning == "comma" and _is_only_a_lead_in(clause, opens=joint in ("", "stop")):
            clause = [each for each in clause if each.kind != "negation"]  # "No, call me."
        elif token.word == "over" and not clause:  # "Over Christmas" turns nothing down.
            clause.append(token._replace(kind="condition", meaning="for"))
        elif token.kind in ("joint", "punctuation"):
            yield joint, clause
            joint, clause = token.meaning, []
        elif _turns_down(token, clause):
            yield joint, clause
            joint, clause = "than", [token]
        else:
            clause.append(token)
    yield joint, clause


def _is_only_a_lead_in(clause: list[Token], *, opens: bool) -> bool:
    """There is only one claim in "for shoes, size 42", in "size: M", and in "in August, use the locker"."""
    said = [token for token in clause if token.kind not in ("filler", "cue", "change")]
    if said and said[0].kind == "condition":
        return opens and not meanings(said, "stance") & {"like", "prefer"}
    if meanings(said, "negation"):
        return len(clause) <= 2 and len(said) == 1
    is_a_heading = all(token.kind in ("word", "name", "thing", "person", "day") for token in said)
    if opens and is_a_heading and not any(token.word in _SELF for token in clause):
        return True
    return all(token.kind in GRAMMAR | {"attribute", "topic", "ailment"} for token in said)


def _is_a_date(token: Token) -> bool:
    return token.kind in ("day", "condition") or token.meaning == "for_a_while"


def _turns_down(token: Token, clause: list[Token]) -> bool:
    """The second in "I prefer e-mail to the phone"."""
    return (
        token.kind in CHOICES
        and any(each.kind == token.kind and each.meaning != token.meaning for each in clause)
        and any(each.meaning == "prefer" for each in clause)
        and any(each.word in ("to", "a", "au", "aux") for each in clause[-2:])
        and not any(each.kind == "near" for each in clause)
    )


def _claim(clause: list[Token]) -> Claim:
    slots, clause = split_attribute(_in_context(clause))
    rest, details, conditions, mode = set[str](), set[str](), set[str](), ""
    for before, token in pairwise([_NOTHING, *clause]):
        if token.kind in ("near", "condition"):
            mode = token.kind
        elif token.kind in GRAMMAR | {"person", "ailment"} or token.meaning in _UNSAID:
            if (before.kind == "keeper" or before.meaning in ("pickup", "locker")) and token.word in _WHICH:
                mode = mode or "which"
        elif _is_a_detail(token, mode, slots):
            details.add(token.meaning)
        elif token.kind in CHOICES:
            slots[token.kind] = slots.get(token.kind, frozenset()) | {token.meaning}
        else:
            rest.add(token.meaning)
        if mode == "condition" and token.kind not in GRAMMAR:
            conditions.add(token.meaning)
    if not slots and not rest:  # In "I like Nike", the name is the whole point.
        rest, details = details, set()
    stance = _stance(clause)
    return Claim(
        people=meanings(clause, "person"),
        stance="" if stance == "state" and rest & SERVICES else stance,
        is_negative=bool(meanings(clause, "negation")),
        ailments=meanings(clause, "ailment"),
        slots=slots,
        rest=frozenset(rest | ({CHOICES.get(kind, "") for kind in slots} & SERVICES)),
        details=frozenset(details),
        qualities=meanings(clause, "quality") | meanings(clause, "hue") | _adjectives(clause, stance),
        conditions=frozenset(conditions),
        is_addition=bool(meanings(clause, "also")),
        is_taste=stance == "like" and not rest & SERVICES,
    )


def _in_context(clause: list[Token]) -> list[Token]:
    """Rereads the words whose neighbours change their meaning."""
    read = []
    for before, token, after in zip([_NOTHING, *clause], clause, [*clause[1:], _NOTHING], strict=False):
        if before.word in ("un", "une") or (before.word == "a" and not token.is_french):
            if token.word in ("bureau", "maison", "house", "phone", "telephone", "card", "carte"):
                token = token._replace(kind="thing", meaning=f"a {token.meaning}")
        elif token.word in ("called", "appele", "appelee") and after.kind == "name":
            token = token._replace(kind="attribute", meaning="name")
        elif token.meaning in ("after", "before") and (time := _time_of_day(token.meaning, after.word)):
            token = token._replace(kind="time", meaning=time)
        elif token.meaning == "collect" and meanings(clause, "place"):
            token = token._replace(kind="topic", meaning="delivery")
        read.append(token)
    return read


def _time_of_day(side: str, hour: str) -> str:
    if not (found := re.fullmatch(r"([0-9]{1,2})(?:h[0-9]{2})?(am|pm)?", hour)):
        return ""
    number = int(found[1]) + 12 * (found[2] == "pm")
    if side == "after":
        return "evening" if number >= 17 else ""
    return "morning" if number <= 12 else ""


def _is_a_detail(token: Token, mode: str, slots: Slots) -> bool:
    if token.kind in ("time", "day") or token.meaning == "for_a_while" or mode == "condition":
        return False
    if token.kind == "literal" and slots.keys() & {"time", "channel", "keeper"}:
        return True
    return mode == "near" or token.kind == "name" or (mode == "which" and token.kind in ("word", "literal"))


def _stance(clause: list[Token]) -> str:
    said = {_STANCES.get(token.meaning) for token in clause if token.kind in ("stance", "negation")}
    return next((stance for stance in ("prefer", "like", "state") if stance in said), "")


def _adjectives(clause: list[Token], stance: str) -> frozenset[str]:
    """The word before a noun in English, or after it in French. Without a stance, it may be the verb."""
    close = [token for token in clause if token.word != "en"]  # "Les plaids en mohair"
    pairs = (pair[::-1] if pair[0].is_french else pair for pair in pairwise(close) if stance)
    nouns = ("word", "thing", "drink", "fabric")
    return frozenset(word.meaning for word, noun in pairs if word.kind == "word" and noun.kind in nouns)
