"""Puts the clauses of a message together: which count and which reason belong to which goods."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from assistant import Json
from assistant.language.guided import lexicon
from assistant.language.guided.clauses import CHAINS, CONTRASTS, Clause, Stance
from assistant.language.guided.lexicon import cue, has
from assistant.language.guided.quantities import ALL, is_pack
from assistant.language.guided.utterance import Utterance

# Words that are not known may describe a fault. Beside any other reason, they may be what it is about:
# "the lamp is missing a screw", "I don't like how the lamp was delivered".
DESCRIBED_FREELY = ("damaged", "defective")
FITS = ("too_small", "too_big")


class Unclear(Exception):
    """Something in the message is left over."""


@dataclass
class Mention:
    lines: tuple[int, ...]  # Several if the words fit them equally, none for "it".
    quantity: int | None = None
    reason: str | None = None
    fit: str | None = None


@dataclass
class Reading:
    wanted: list[Mention] = field(default_factory=list)
    spared: set[int] = field(default_factory=set)  # "Not the lamp", "the lamp is fine".
    count: int | None = None  # Of goods that the message does not name.
    is_everything: bool = False
    is_a_wish: bool = False  # To send goods back.
    has_loose_words: bool = False  # Unknown words, which may tell of a fault or name other goods.
    in_other_orders: set[str] = field(default_factory=set)


@dataclass
class Statement:
    """A clause, less the words that are accounted for."""

    clause: Clause
    lines: tuple[int, ...]
    count: int | None
    rest: list[str]

    @property
    def is_a_wish(self) -> bool:
        return has("give_back", self.clause.text)

    @property
    def claims(self) -> bool:
        return self.clause.stance is Stance.CLAIMED

    @property
    def is_bare(self) -> bool:
        return all(map(is_plain, self.rest))

    @property
    def is_a_name(self) -> bool:
        """It says nothing of its goods: "and two of the glasses too"."""
        words = without(("it_is",), self.rest)
        return self.is_bare and lexicon.word_set("telling").isdisjoint(words)


def check_swap(said: Utterance, names: list[Statement], parts: list[Statement]) -> None:
    """Goods that are merely named beside spared ones may be spared too, except in "the rug, not the lamp"."""
    is_listed = any(clause.joint in ("et", "and") for clause in said.clauses) or said.has("likewise")
    is_alone = sum(bool(part.lines) for part in parts) == 1 and names[0].is_a_name
    if is_listed or not is_alone or not (said.has("strikes_out") or said.has("second_thought")):
        raise Unclear


def link(parts: list[Statement], reading: Reading, lines: Mapping[int, Json]) -> None:
    """Give each of the goods named its count and its reason, which may be in a clause of their own."""
    named = [part for part in parts if part.lines]
    unnamed = [part for part in parts if not part.lines]
    reading.is_a_wish = any(part.is_a_wish for part in parts)
    reading.is_everything = any(has("everything", part.clause.text) for part in unnamed)
    for part in parts:
        if not part.is_bare:
            reading.has_loose_words = True
            if part.clause.reason and part.clause.reason not in DESCRIBED_FREELY:
                raise Unclear
    if len(counts := [part.count for part in unnamed if part.count]) > 1:
        raise Unclear
    reading.count = counts[0] if counts else None
    if len({part.clause.reason for part in unnamed} - {None, "changed_mind"}) > 1:
        raise Unclear
    if not named:
        claims_all = any(part.claims and has("everything", part.clause.text) for part in unnamed)
        if claims_all and reading.spared and reading.count in (None, ALL):
            return  # "Everything except the bottle."
        takes_goods = reading.count or reading.is_everything or any(part.claims for part in unnamed)
        if (reading.spared and takes_goods) or any(has("wrapping", " ".join(p.rest)) for p in unnamed):
            raise Unclear
        return
    if not reading.spared and any(part.clause.joint in CONTRASTS and not part.claims for part in named):
        raise Unclear
    if reading.spared & {line for part in named for line in part.lines}:
        raise Unclear
    if len({part.lines for part in named}) == 1:
        reading.wanted = [_about_one(named, unnamed, lines[named[0].lines[0]]["quantity"])]
    elif reading.is_everything or reading.count not in (None, _both(named, unnamed)):
        raise Unclear
    else:
        reading.wanted = _about_several(named, unnamed)
    reading.count, reading.is_everything = None, False


def _both(named: list[Statement], unnamed: list[Statement]) -> int | None:
    """After two goods, "returning both" counts the goods and not their units."""
    is_said = any(part.count and part.is_a_wish and has("both", part.clause.text) for part in unnamed)
    return 2 if is_said and len({part.lines for part in named}) == 2 else None


def _about_one(named: list[Statement], unnamed: list[Statement], ordered: int) -> Mention:
    """In "I bought four glasses, two are broken", every clause is about the glasses."""
    is_explained = any(part.clause.reason for part in named)
    telling = [part for part in unnamed if not (is_explained and has("packaging", part.clause.text))]
    reasons = {part.clause.reason for part in named + telling if part.clause.reason}
    faults = reasons - {"changed_mind"}
    if len(faults) > 1 and not faults <= {"damaged", "defective"}:
        raise Unclear
    for part in telling:
        is_about_a_thing = (
            part.clause.reason and not part.is_bare and not has("of_the_goods", part.clause.text)
        )
        if is_about_a_thing or (part.clause.reason and has("wrapping", " ".join(part.rest))):
            raise Unclear
        if has("everything", part.clause.text) and not has("of_the_goods", part.clause.text):
            raise Unclear
    later = [part.count for part in telling if part.count]
    counts = []
    for part in named:
        is_the_total = part.clause.stance is Stance.BACKGROUND or (not part.claims and (later or named[1:]))
        if part.count and not is_the_total:
            counts.append(part.count)
        elif part.count not in (None, ordered):
            raise Unclear
    if len(counts + later) > 1:
        raise Unclear  # They may or may not add up.
    if (
        later
        and any(part.is_a_wish for part in named)
        and any(part.claims and part.count for part in telling)
    ):
        raise Unclear  # "I want to return the glasses, one is broken."
    fit = fit_in(" , ".join(part.clause.text for part in named + telling))
    return Mention(
        named[0].lines, next(iter(counts + later), None), min(faults or reasons, default=None), fit
    )


def _about_several(named: list[Statement], unnamed: list[Statement]) -> list[Mention]:
    """The mentions of several goods. Each has a reason of its own, or is in a list that shares one."""
    told = {part.lines for part in named if part.count or part.claims}
    # "The vase and the glasses: one vase, two glasses."
    named = [
        part for part in named if part.count or part.claims or not (part.is_a_name and part.lines in told)
    ]
    if len({part.lines for part in named}) < len(named):
        raise Unclear
    lists: list[list[Statement]] = []
    for part in named:
        before = lists[-1][-1] if lists else None
        is_listed = before and part.clause.joint in CHAINS and before.clause.sentence == part.clause.sentence
        if before and is_listed and not (part.claims and any(each.claims for each in lists[-1])):
            lists[-1].append(part)
        else:
            lists.append([part])
    mentions = []
    for listed in lists:
        reason = next((part.clause.reason for part in listed if part.claims), None)
        if not reason and len(lists) > 1 and not any(part.is_a_wish for part in listed):
            raise Unclear
        if not all(part.claims or part.is_a_name for part in listed):
            raise Unclear
        last = listed[-1].clause
        if last.reason and listed[1:] and not has("plural", last.text):
            raise Unclear  # "The vase and the mirror is broken" may have lost its start.
        fit = fit_in(" , ".join(part.clause.text for part in listed))
        mentions += [Mention(part.lines, part.count, reason, fit) for part in listed]
    for part in unnamed:
        is_shared = part.clause.reason in (None, "changed_mind") or has("plural", part.clause.text)
        is_needless = all(each.reason for each in mentions) and has("packaging", part.clause.text)
        if not is_needless and not (is_shared and (part.is_bare or not part.clause.reason)):
            raise Unclear
    return mentions


def fit_in(text: str) -> str | None:
    fits = [fit for fit in FITS if has(fit, text)]
    return fits[0] if len(fits) == 1 else None


def without(cues: Sequence[str], words: list[str]) -> list[str]:
    text = " ".join(words)
    for name in cues:
        text = cue(name).sub(" _ ", text)
    return text.split()


def is_plain(word: str) -> bool:
    lists = ("plain", "fillers", "courtesies", "determiners", "before_noun", "all")
    is_a_number = lexicon.cardinal(word) is not None or any(map(str.isdigit, word))
    is_listed = any(word in lexicon.word_set(name) for name in lists)
    return is_a_number or is_listed or is_pack(word) or lexicon.is_quality(word) or not word.isalpha()
