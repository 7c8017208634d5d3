"""Reads which of an order's goods a message claims, how many and why, or gives up.

A reading stands only if it accounts for the whole message. Nothing here tries to follow an exception, a
contrast or a comparison: a word that may turn the meaning is enough to have the customer tick the items.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from assistant.guided import lexicon
from assistant.guided.clauses import CHAINS, CONTRASTS, Clause, Stance
from assistant.guided.lexicon import cue, has
from assistant.guided.quantities import ALL, count_alone, count_before, counts_in, counts_pieces, is_pack
from assistant.guided.remedies import wished_remedy
from assistant.guided.titles import Titles
from assistant.guided.utterance import Utterance
from assistant.llm.types import Json

# Words that are not known may describe a fault. Beside any other reason, they may be what it is about:
# "the lamp is missing a screw", "I don't like how the lamp was delivered".
DESCRIBED_FREELY = ("damaged", "defective")
TURNS = ("caveat", "vague_count", "supposition")
TAKING_BACK = ("excluded", "solved", "gives_up", "no_return", "one_more", "the_rest", "about_goods_sent_back")
FEW_WORDS = 4


class Unclear(Exception):
    """Something in the message is left over."""


@dataclass
class Mention:
    lines: tuple[int, ...]  # Several if the words fit them equally, none for "it".
    quantity: int | None = None
    reason: str | None = None


@dataclass
class Reading:
    wanted: list[Mention] = field(default_factory=list)
    spared: set[int] = field(default_factory=set)  # "Not the lamp", "the lamp is fine".
    count: int | None = None  # Of goods that the message does not name.
    is_everything: bool = False
    is_a_wish: bool = False  # To send goods back.
    has_loose_words: bool = False  # They turn no meaning, but may tell of a fault or name other goods.
    in_other_orders: set[str] = field(default_factory=set)


@dataclass
class _Part:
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
        return all(map(_is_plain, self.rest))

    @property
    def is_a_name(self) -> bool:
        """It says nothing of its goods: "and two of the glasses too"."""
        words = _without(("it_is",), self.rest)
        return self.is_bare and lexicon.word_set("telling").isdisjoint(words)


class Goods:
    """The lines of one order, and the titles of the customer's other orders."""

    def __init__(self, lines: Mapping[int, Json], elsewhere: Sequence[str] = ()) -> None:
        self.lines = lines
        own = {number: line["title"] for number, line in lines.items()}
        self.titles = Titles(own)
        self._others = {-key: title for key, title in enumerate(elsewhere, 1)}
        self._every_title = Titles(own | self._others)

    def named_in(self, said: Utterance) -> set[int]:
        matches = (match for clause in said.clauses for match in self.titles.find(clause.text.split()))
        return {line for match in matches for line in match.lines}

    def read(self, said: Utterance, subject: Collection[int] = ()) -> Reading:
        """`subject` holds the lines that were being talked of. Raises `Unclear`."""
        if exact := self.titles.named_exactly(said.words):
            line = max(exact, key=lambda number: self.lines[number]["returnable_quantity"] > 0)
            return Reading([Mention((line,))])
        if said.has("all_but") or "+" in said.text:
            raise Unclear
        if any(clause.is_shortfall for clause in said.clauses):
            return self._shortfall(said, self.named_in(said) or set(subject))
        reading, parts, asides = Reading(), list[_Part](), list[Clause]()
        for clause in said.clauses:
            if (spared := self._spared(clause)) is not None:
                reading.spared |= spared
            elif titles := self._in_other_orders(clause, said):
                reading.in_other_orders |= titles
            elif part := self._part(clause, said, may_correct=not any(p.lines or p.count for p in parts)):
                parts.append(part)
            else:
                asides.append(clause)
        for clause in asides:
            picks_a_remedy = has("remedy", clause.text) and wished_remedy(said)
            if not picks_a_remedy or counts_in(clause.text.split()):
                self._check_aside(clause, parts, reading)
        names = [part for part in parts if part.lines and not part.claims]
        if names and any(has("spares", clause.text) for clause in said.clauses):
            _check_swap(said, names, parts)
        _link(parts, reading, self.lines)
        return reading

    def _shortfall(self, said: Utterance, lines: set[int]) -> Reading:
        """Who paid for six and got five claims one, provided that the order agrees on the six."""
        if len(lines) != 1 or any(each.reason and not each.is_shortfall for each in said.clauses):
            raise Unclear
        (line,) = lines
        words = [word for word in self.titles.join_sizes(said.normalized.split()) if word.isalnum()]
        ordered: int = self.lines[line]["quantity"]
        came = [count for each in said.clauses for count in counts_in(each.text.split()) if count != ordered]
        is_a_set = counts_pieces(words, self.lines[line]["title"])
        if len(came) != 1 or came[0] > ordered or is_a_set or has("vague_count", said.normalized):
            raise Unclear
        rest = self._without_title(_without(("shortfall", "instead_of", "second_thought"), words), (line,))
        if has("caveat", " ".join(rest)) or not all(map(_is_plain, _without_order(rest, said))):
            raise Unclear
        return Reading([Mention((line,), ordered - came[0], "missing")])

    def _spared(self, clause: Clause) -> set[int] | None:
        """The lines of a clause that says no more than "not the lamp" or "I'm keeping the lamp"."""
        if not has("spares", clause.text) or clause.reason:
            return None
        words = clause.text.split()
        matches = self.titles.find(words)
        known = self._every_title.find(words)
        if len(matches) > 1 or not (known or any(map(lexicon.is_good, words))) or counts_in(words):
            return None
        lines = matches[0].lines if matches else ()
        rest = _without(("spares", "second_thought"), words)
        rest = [word for word in rest if not self._every_title.lines_of(word) and not lexicon.is_good(word)]
        if len(lines) > 1 or has("caveat", " ".join(rest)) or not all(map(_is_plain, rest)):
            raise Unclear
        return set(lines)

    def _in_other_orders(self, clause: Clause, said: Utterance) -> set[str]:
        """The titles that a clause fits better than any of this order."""
        found = {line for match in self._every_title.find(clause.text.split()) for line in match.lines}
        if not found or not found <= self._others.keys():
            return set()
        if not clause.reason or clause.reason == "wrong_item" or len(said.clauses) < 2:
            raise Unclear
        return {self._others[line] for line in found}

    def _part(self, clause: Clause, said: Utterance, *, may_correct: bool) -> _Part | None:
        """None for a clause that names no goods, count, reason or wish."""
        words = self.titles.join_sizes(clause.text.split())
        matches = self.titles.find(words)
        lines = matches[0].lines if matches else ()
        rest = _without_order(self._without_title(words, lines), said)
        rest = _without(("wholly",), rest) if lines else rest
        count = (count_before(words, matches[0].position) if matches else None) or count_alone(rest)
        is_claimed = clause.stance is Stance.CLAIMED
        if not (lines or count or is_claimed or clause.reason or has("everything", clause.text)):
            return None
        if len(matches) > 1 or (clause.reason and not (is_claimed and has(clause.reason, " ".join(rest)))):
            raise Unclear  # Two goods, or a fault that is denied, supposed, or a word of the title.
        accounted = [clause.reason, "emphasis", "from_the_parcel", "second_thought" if may_correct else None]
        rest = _without(list(filter(None, accounted)), rest)
        turns = [*TURNS, "second_thought", "excluded"]
        turns += ["wrapping", "missing", "wrong_item"] if lines else []
        if any(has(name, " ".join(rest)) for name in turns) or any(map(self._names_other_goods, rest)):
            raise Unclear
        self._check_numbers(rest, lines, count)
        if lines and count and counts_pieces(words, self.lines[lines[0]]["title"], count):
            count = None
        return _Part(clause, lines, count, _without(("give_back", "remedy", "everything"), rest))

    def _check_numbers(self, words: list[str], lines: tuple[int, ...], count: int | None) -> None:
        """Beside its count, a clause may only give the number that was ordered: "two of the four"."""
        text, strays = " ".join(words), counts_in(words)
        ordered = sum(self.lines[line]["quantity"] for line in lines)
        if count in strays:
            strays.remove(count)
        if len(strays) == 1 and (strays[0] == ordered or not lines) and has("out_of", text):
            strays = []
        says_all = not lexicon.word_set("all").isdisjoint(words) and count not in (ALL, ordered)
        if strays or has("a_day", text) or (lines and (says_all or (count or 0) > ordered)):
            raise Unclear

    def _without_title(self, words: list[str], lines: tuple[int, ...]) -> list[str]:
        """A title may hold any word, as "Sans gluten" does. A plain noun takes its place."""
        kept: list[str] = []
        for word in words:
            is_a_count = lexicon.cardinal(word) is not None or _is_plain(word)
            is_in_title = any(self.titles.has_word(line, word) for line in lines) and not is_a_count
            names_it = not self.titles.lines_of(word).isdisjoint(lines)
            kept.append("article" if is_in_title or names_it else word)
        return kept

    def _names_other_goods(self, word: str) -> bool:
        is_a_part = word in lexicon.word_set("parts") or _is_plain(word)
        is_a_quality = lexicon.is_quality(word) and not lexicon.is_good(word)
        names_a_line = bool(self.titles.lines_of(word)) and not is_a_quality and not _is_plain(word)
        return names_a_line or (lexicon.is_good(word) and not is_a_part)

    def _check_aside(self, clause: Clause, parts: list[_Part], reading: Reading) -> None:
        """Anger and small talk may say anything, but not take the claim back or add to it."""
        text, words = clause.text, clause.text.split()
        if lexicon.is_only("second_thought", text):
            if any(part.clause.start < clause.start and (part.lines or part.count) for part in parts):
                raise Unclear
            return
        is_beside = any(part.clause.sentence == clause.sentence for part in parts)
        is_after = any(part.clause.start < clause.start for part in parts)
        is_a_preamble = bool(parts) and not is_beside and not is_after
        if counts_in(words) or any(has(name, text) for name in TAKING_BACK if not is_a_preamble):
            raise Unclear
        if has("grievance", text) or has("disagreement", text):
            return
        is_about_it = is_after and (len(words) <= FEW_WORDS or has("of_the_goods", text))
        if is_beside or is_about_it or not parts:
            text = " ".join(_without(("emphasis",), words))
            if any(has(name, text) for name in (*TURNS, "likewise")):
                raise Unclear
        if is_after and (clause.joint in CONTRASTS or has("second_thought", text)):
            raise Unclear
        if not all(map(_is_plain, words)):
            reading.has_loose_words = True
            names_a_thing = words[0] in lexicon.word_set("determiners") and not has("packaging", text)
            if is_beside and names_a_thing and len(self.lines) > 1:
                raise Unclear  # It may be another line, under a name that we do not know.


def _check_swap(said: Utterance, names: list[_Part], parts: list[_Part]) -> None:
    """Goods that are merely named beside spared ones may be spared too, except in "the rug, not the lamp"."""
    is_listed = any(clause.joint in ("et", "and") for clause in said.clauses) or said.has("likewise")
    is_alone = sum(bool(part.lines) for part in parts) == 1 and names[0].is_a_name
    if is_listed or not is_alone or not said.has("strikes_out"):
        raise Unclear


def _link(parts: list[_Part], reading: Reading, lines: Mapping[int, Json]) -> None:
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
    elif reading.count or reading.is_everything:
        raise Unclear
    else:
        reading.wanted = _about_several(named, unnamed)
    reading.count, reading.is_everything = None, False


def _about_one(named: list[_Part], unnamed: list[_Part], ordered: int) -> Mention:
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
    return Mention(named[0].lines, next(iter(counts + later), None), min(faults or reasons, default=None))


def _about_several(named: list[_Part], unnamed: list[_Part]) -> list[Mention]:
    """Each has a reason of its own, or is in a list that shares one."""
    if len({part.lines for part in named}) < len(named):
        raise Unclear
    lists: list[list[_Part]] = []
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
        if not reason and len(lists) > 1:
            raise Unclear
        if not all(part.claims or part.is_a_name for part in listed):
            raise Unclear
        last = listed[-1].clause
        if last.reason and listed[1:] and not has("plural", last.text):
            raise Unclear  # "The vase and the mirror is broken" may have lost its start.
        mentions += [Mention(part.lines, part.count, reason) for part in listed]
    for part in unnamed:
        is_shared = part.clause.reason in (None, "changed_mind") or has("plural", part.clause.text)
        is_needless = all(each.reason for each in mentions) and has("packaging", part.clause.text)
        if not is_needless and not (is_shared and (part.is_bare or not part.clause.reason)):
            raise Unclear
    return mentions


def _without(cues: Sequence[str], words: list[str]) -> list[str]:
    text = " ".join(words)
    for name in cues:
        text = cue(name).sub(" _ ", text)
    return text.split()


def _without_order(words: list[str], said: Utterance) -> list[str]:
    number = Utterance(said.order_number or "").words
    return [word for word in words if word not in number or word.isdigit()]


def _is_plain(word: str) -> bool:
    lists = ("plain", "fillers", "courtesies", "determiners", "before_noun", "all")
    is_a_number = lexicon.cardinal(word) is not None or any(map(str.isdigit, word))
    is_listed = any(word in lexicon.word_set(name) for name in lists)
    return is_a_number or is_listed or is_pack(word) or lexicon.is_quality(word) or not word.isalpha()
