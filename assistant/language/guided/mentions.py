"""Reads which of an order's goods a message claims, how many and why, or gives up.

A reading stands only if it accounts for the whole message. Nothing here tries to follow a contrast or a
comparison: a word that may turn the meaning is enough to have the customer tick the items.
"""

import re
from collections.abc import Collection, Mapping, Sequence

from assistant import Json
from assistant.language.guided import lexicon
from assistant.language.guided.clauses import CONTRASTS, Clause, Stance
from assistant.language.guided.lexicon import has
from assistant.language.guided.named_goods import (
    DESCRIBED_FREELY,
    Mention,
    Reading,
    Statement,
    Unclear,
    check_swap,
    is_plain,
    link,
    without,
)
from assistant.language.guided.quantities import ALL, count_alone, count_before, counts_in, counts_pieces
from assistant.language.guided.remedies import wished_remedy
from assistant.language.guided.titles import Match, Titles
from assistant.language.guided.utterance import Utterance, heard

# Cues for the words that may turn a claim around, and for those that may take it back.
TURNS = ("caveat", "vague_count", "supposition")
TAKING_BACK = ("excluded", "solved", "gives_up", "no_return", "one_more", "the_rest", "about_goods_sent_back")
FEW_WORDS = 4


class Goods:
    """The lines of one order, and the titles of the customer's other orders."""

    def __init__(self, lines: Mapping[int, Json], elsewhere: Sequence[str] = ()) -> None:
        self.lines = lines
        own = {number: line["title"] for number, line in lines.items()}
        self.titles = Titles(own)
        self._others = {-key: title for key, title in enumerate(elsewhere, 1)}
        self._every_title = Titles(own | self._others)

    def with_aliases(self, said: Utterance) -> Utterance:
        text = self.titles.with_aliases(lexicon.cue("as_said").sub("", said.normalized).strip(" ,"))
        return said if text in ("", said.normalized) else heard(text)

    def without_descriptions(self, said: Utterance) -> Utterance:
        """Once asked which goods, "the jacket, zip broken" can only tell of the jacket's zip."""
        text = said.normalized
        for clause in reversed(said.clauses):
            if clause.reason not in DESCRIBED_FREELY or clause.stance is not Stance.CLAIMED:
                continue
            rest = without((clause.reason,), clause.text.split())
            turns = any(
                has(name, " ".join(rest)) for name in (*TURNS, *TAKING_BACK, "wrapping", "everything")
            )
            names = self._every_title.find(rest) or any(map(self._names_other_goods, rest))
            fault = lexicon.cue(clause.reason).search(clause.text)
            if fault and not (turns or names or counts_in(rest) or all(map(is_plain, rest))):
                text = text[: clause.start] + text[clause.start :].replace(clause.text, fault[0], 1)
        return said if text == said.normalized else heard(text)

    def named_in(self, said: Utterance) -> set[int]:
        matches = (match for clause in said.clauses for match in self.find(clause))
        return {line for match in matches for line in match.lines}

    def has_a_bare_count(self, said: Utterance) -> bool:
        return any(counts_in(clause.text.split()) and not self.find(clause) for clause in said.clauses)

    def find(self, clause: Clause) -> list[Match]:
        """A fault's own words name no goods: "it does not work" is no work glove."""
        matches = self.titles.find(clause.text.split())
        if not matches or not clause.reason:
            return matches
        text = lexicon.cue(clause.reason).sub(lambda found: re.sub(r"\w+", "_", found[0]), clause.text)
        # The words for a missing item may enclose its name: "no lamp in the box".
        return self.titles.find(text.split()) or ([] if clause.reason == "defective" else matches)

    def read(self, said: Utterance, subject: Collection[int] = ()) -> Reading:
        """`subject` holds the lines that were being talked of. Raises `Unclear`."""
        if exact := self.titles.named_exactly(said.words):
            line = max(exact, key=lambda number: self.lines[number]["returnable_quantity"] > 0)
            return Reading([Mention((line,))])
        text = re.sub(r"\b(everything(?: back)?) but (?=the |my )", r"\1 except ", said.normalized)
        said = said if text == said.normalized else heard(text)
        if any(clause.is_mismatch for clause in said.clauses):
            return self._mismatch(said, subject)
        if said.has("all_but") or "+" in said.text:
            raise Unclear
        if any(clause.is_shortfall for clause in said.clauses):
            return self._shortfall(said, self.named_in(said) or set(subject))
        reading, parts, asides = Reading(), list[Statement](), list[Clause]()
        for clause in said.clauses:
            if (spared := self._spared(clause, said)) is not None:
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
        if any(part.clause.reason and not part.lines for part in parts):  # "I got my glasses, two are broken"
            names = [part for part in names if part.clause.stance is not Stance.BACKGROUND]
        if names and any(has("spares", clause.text) for clause in said.clauses):
            check_swap(said, names, parts)
        link(parts, reading, self.lines)
        return reading

    def _mismatch(self, said: Utterance, subject: Collection[int]) -> Reading:
        """What was ordered names the line, and what came only says why."""
        came = next(clause for clause in said.clauses if clause.is_mismatch)
        rest = heard(" , ".join(clause.text for clause in said.clauses if clause is not came))
        lines = self.named_in(rest) or set(subject)
        is_counted = max(counts_in(said.words), default=1) > 1
        turns = rest.reason not in (None, "wrong_item") or any(map(said.has, TAKING_BACK))
        if len(lines) != 1 or is_counted or turns or not self.named_in(said) <= lines:
            raise Unclear
        return Reading([Mention(tuple(lines), reason="wrong_item")])

    def _shortfall(self, said: Utterance, lines: set[int]) -> Reading:
        """Who paid for six and got five claims one, provided that the order agrees on the six."""
        if len(lines) != 1 or any(each.reason and not each.is_shortfall for each in said.clauses):
            raise Unclear
        (line,) = lines
        remarks = [each for each in said.clauses if self._only_asks_or_grumbles(each)]
        told = [each for each in said.clauses if each not in remarks]
        text = " , ".join(each.text for each in told) if remarks else said.normalized
        words = [word for word in self.titles.join_sizes(text.split()) if word.isalnum()]
        ordered: int = self.lines[line]["quantity"]
        came = [count for each in told for count in counts_in(each.text.split()) if count != ordered]
        if any(
            count not in [ordered - each for each in came]
            for remark in remarks
            for count in counts_in(remark.text.split())
        ):
            raise Unclear  # It asks for more than is missing.
        is_a_set = counts_pieces(words, self.lines[line]["title"])
        if len(came) != 1 or came[0] > ordered or is_a_set or has("vague_count", said.normalized):
            raise Unclear
        rest = self._without_title(without(("shortfall", "instead_of", "second_thought"), words), (line,))
        if has("caveat", " ".join(rest)) or not all(map(is_plain, _without_order(rest, said))):
            raise Unclear
        return Reading([Mention((line,), ordered - came[0], "missing")])

    def _only_asks_or_grumbles(self, clause: Clause) -> bool:
        if clause.reason or self.find(clause) or any(map(lexicon.is_good, clause.text.split())):
            return False
        turns = any(has(name, clause.text) for name in (*TURNS, *TAKING_BACK, "everything", "give_back"))
        return lexicon.is_only("grievance", clause.text) or (has("remedy", clause.text) and not turns)

    def _spared(self, clause: Clause, said: Utterance) -> set[int] | None:
        """The lines of a clause that says no more than "not the lamp" or "I'm keeping the lamp"."""
        claims_all = any(
            each.stance is Stance.CLAIMED and has("everything", each.text) for each in said.clauses
        )
        claims_all = claims_all and said.reason != "missing" and not said.has("never_came")
        is_excepted = claims_all and lexicon.cue("exception").match(clause.text)
        if not (has("spares", clause.text) or is_excepted) or clause.reason:
            return None
        words = clause.text.split()
        matches = self.titles.find(words)
        known = self._every_title.find(words)
        if len(matches) > 1 or not (known or any(map(lexicon.is_good, words))) or counts_in(words):
            return None
        lines = matches[0].lines if matches else ()
        rest = without(("spares", "second_thought", *["exception"] * bool(is_excepted)), words)
        rest = [word for word in rest if not self._every_title.lines_of(word) and not lexicon.is_good(word)]
        loose = [word for word in rest if not is_plain(word)]  # "Thankfully" changes nothing.
        turns = any(has(name, " ".join(rest)) for name in (*TURNS, "wrapping", "give_back"))
        is_borne_out = any(  # By "just the jacket", whatever else is said of the shoes.
            has("only", each.text) and self.find(each) for each in said.clauses if each is not clause
        )
        is_wordy = loose[1:] and not (is_borne_out and has("keeps", clause.text))
        has_units = any(self.lines[line]["returnable_quantity"] > 1 for line in lines)
        is_in_part = has_units and count_before(words, matches[0].position) == 1  # "Je garde une taie."
        if len(lines) > 1 or turns or is_wordy or is_in_part or (is_excepted and (loose or not lines)):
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

    def _part(self, clause: Clause, said: Utterance, *, may_correct: bool) -> Statement | None:
        """None for a clause that names no goods, count, reason or wish."""
        words = self.titles.join_sizes(clause.text.split())
        matches = self.find(clause)
        lines = matches[0].lines if matches else ()
        rest = _without_order(self._without_title(words, lines), said)
        rest = without(("wholly",), rest) if lines else rest
        count = (count_before(words, matches[0].position) if matches else None) or count_alone(rest)
        is_claimed = clause.stance is Stance.CLAIMED
        if not (lines or count or is_claimed or clause.reason or has("everything", clause.text)):
            return None
        if len(matches) > 1 or (clause.reason and not (is_claimed and has(clause.reason, " ".join(rest)))):
            raise Unclear  # Two goods, or a fault that is denied, supposed, or a word of the title.
        accounted = [clause.reason, "emphasis", "from_the_parcel", "second_thought" if may_correct else None]
        rest = without(list(filter(None, accounted)), rest)
        turns = [*TURNS, "second_thought", "excluded", "one_more"]
        turns += ["wrapping", "missing", "wrong_item"] if lines else []
        if any(has(name, " ".join(rest)) for name in turns) or any(map(self._names_other_goods, rest)):
            raise Unclear
        self._check_numbers(rest, lines, count)
        if lines and count and counts_pieces(words, self.lines[lines[0]]["title"], count):
            count = None
        if has("too_small", clause.text) or has("too_big", clause.text):
            rest = without(("for_what",), rest)
        return Statement(clause, lines, count, without(("give_back", "remedy", "everything"), rest))

    def _check_numbers(self, words: list[str], lines: tuple[int, ...], count: int | None) -> None:
        """Beside its count, a clause may only give the number that was ordered: "two of the four"."""
        text, strays = " ".join(words), counts_in(words)
        ordered = sum(self.lines[line]["quantity"] for line in lines)
        if count in strays:
            strays.remove(count)
        if len(strays) == 1 and (strays[0] == ordered or not lines) and has("out_of", text):
            strays = []
        says_all = not lexicon.word_set("all").isdisjoint(words) and count not in (ALL, ordered)
        says_all = says_all and ordered > 1
        if strays or has("a_day", text) or (lines and (says_all or (count or 0) > ordered)):
            raise Unclear

    def _without_title(self, words: list[str], lines: tuple[int, ...]) -> list[str]:
        """A title may hold any word, as "Sans gluten" does. A plain noun takes its place."""
        kept: list[str] = []
        for word in words:
            is_a_count = lexicon.cardinal(word) is not None or is_plain(word)
            is_in_title = any(self.titles.has_word(line, word) for line in lines) and not is_a_count
            names_it = not self.titles.lines_of(word).isdisjoint(lines)
            kept.append("article" if is_in_title or names_it else word)
        return kept

    def _names_other_goods(self, word: str) -> bool:
        is_a_part = word in lexicon.word_set("parts") or is_plain(word)
        is_a_quality = lexicon.is_quality(word) and not lexicon.is_good(word)
        names_a_line = bool(self.titles.lines_of(word)) and not is_a_quality and not is_plain(word)
        return names_a_line or (lexicon.is_good(word) and not is_a_part)

    def _check_aside(self, clause: Clause, parts: list[Statement], reading: Reading) -> None:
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
            idle = ("emphasis", "negation") if _describes(clause, parts) else ("emphasis",)
            text = " ".join(without(idle, words))
            if any(has(name, text) for name in (*TURNS, "likewise")):
                raise Unclear
        if is_after and (clause.joint in CONTRASTS or has("second_thought", text)):
            raise Unclear
        if not all(map(is_plain, words)):
            reading.has_loose_words = True
            names_a_thing = words[0] in lexicon.word_set("determiners") and not has("packaging", text)
            if is_beside and names_a_thing and len(self.lines) > 1:
                raise Unclear  # It may be another line, under a name that we do not know.


def _describes(aside: Clause, parts: list[Statement]) -> bool:
    """After a claim, "no sound on the left" says what is wrong, where "not really" takes it back."""
    follows_a_claim = any(part.claims and part.clause.start < aside.start for part in parts)
    says_more = not all(map(is_plain, without(("emphasis", "negation"), aside.text.split())))
    is_a_denial = aside.stance is Stance.EXCLUDED or has("unconcerned", aside.text)
    return follows_a_claim and says_more and not is_a_denial


def _without_order(words: list[str], said: Utterance) -> list[str]:
    number = Utterance(said.order_number or "").words
    return [word for word in words if word not in number or word.isdigit()]
