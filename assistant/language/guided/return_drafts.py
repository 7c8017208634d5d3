"""Builds up what the customer wants to return from one order, message by message."""

from dataclasses import dataclass, field, replace

from assistant import Json
from assistant.language.guided import lexicon
from assistant.language.guided.mentions import Goods
from assistant.language.guided.named_goods import FITS, Mention, Reading, Unclear, fit_in
from assistant.language.guided.quantities import ALL, count_alone, counts_in
from assistant.language.guided.second_thoughts import is_solved
from assistant.language.guided.ticks import Item, start_over
from assistant.language.guided.utterance import Utterance


@dataclass
class ReturnDraft:
    goods: Goods
    items: dict[int, Item] = field(default_factory=dict)
    reason: str | None = None  # For the items that have no reason of their own.
    fit: str | None = None
    is_a_wish: bool = False  # To send the items back, and nothing more: it needs no reason.
    is_unclear: bool = False
    unsettled: Mention | None = None  # A name that fits several lines equally.
    subject: set[int] = field(default_factory=set)  # What "it" and a bare count would be about.
    in_other_orders: set[str] = field(default_factory=set)  # Titles complained of, that need their own card.
    known: dict[int, Item] = field(default_factory=dict)  # Still true of goods, should they be named again.
    certain: set[int] = field(default_factory=set)  # The lines in `known` that are surely wanted.
    ticks: dict[int, Item] = field(default_factory=dict)  # What the picker starts from, to be checked.

    @property
    def lines(self) -> dict[int, Json]:
        return dict(self.goods.lines)

    def hear(self, said: Utterance, *, asked: str | None) -> None:
        """Take in a first message, or the answer to a question."""
        said, self.is_unclear = self.goods.with_aliases(said), False
        if self._withdraw_formally(said):
            return
        if asked == "ask_picker":
            # Ticks that were not read back need more than an "OK", which may only mean "I'll look".
            is_an_okay = said.is_only("acknowledgement") and not said.has("affirmation")
            ticks = self.items or ({} if is_an_okay else self.shown_ticks())
            if ticks and said.is_only("agreement"):
                self.items = ticks
                return
            lacks_a_reason = self.ticks and not any(item.reason for item in self.shown_ticks().values())
            if lacks_a_reason and said.reason and not counts_in(said.words) and not self.items:
                is_of_the_ticks = self.goods.named_in(said) in (set(), self.ticks.keys())
                self.items = self.shown_ticks() if is_of_the_ticks else {}
            said = self.goods.without_descriptions(said)
        try:
            tells_of_goods = said.reason or self.goods.named_in(said) or counts_in(said.words)
            if asked == "ask_picker" and self.items and not (tells_of_goods or said.has("everything")):
                raise Unclear  # It neither approves the ticks nor changes them.
            if not (self.unsettled and asked in ("ask_item", "ask_order") and self._settle(said)):
                vague = self.unsettled
                reading = self.goods.read(said, self.spoken_of())
                self._take(reading, said, asked, adds=said.has("addition") or bool(reading.spared))
                if vague and self.unsettled is vague and said.has("caveat"):
                    raise Unclear
        except Unclear:
            start_over(self, said)

    def amend(self, said: Utterance) -> None:
        """Take in what is said of a card, whose contents are the items."""
        said = self.goods.with_aliases(said)
        if self._drop_settled(said) or self._recount(said):
            return
        try:
            reading = self.goods.read(said, self.spoken_of())
            # "That's the wrong one" may be said of the card.
            is_about_the_card = said.reason == "wrong_item" and not said.has("got")
            if (reading.has_loose_words and not said.reason) or is_about_the_card:
                raise Unclear
            is_adding = any(line not in self.items for each in reading.wanted for line in each.lines)
            if is_adding and self.goods.has_a_bare_count(said):
                raise Unclear  # "It's 4 actually, and a tumbler too."
            adds = self._keeps_the_rest(reading, said)
            # In "I'm returning the brush too", the brush has neither the card's fit nor its fault.
            if adds and is_adding and reading.is_a_wish:
                self.fit = None
                self.reason = self.reason if self.reason == "changed_mind" else None
            self._take(reading, said, "see_card", adds=adds)
        except Unclear:
            start_over(self, said)

    def _withdraw_formally(self, said: Utterance) -> bool:
        """Legal wording hides no fault. Unless it names goods, it is about the whole order."""
        named = self.goods.named_in(said)
        is_qualified = said.claims_a_fault or said.has("exception") or said.has("spares") or said.has("only")
        if not said.has("withdraws") or is_qualified or named or said.names_goods or self.items:
            return False
        self.items = {line: Item(ALL, "changed_mind") for line in self.returnable() or self.lines}
        return True

    def _drop_settled(self, said: Utterance) -> bool:
        """As in "the tea was at the bottom, I found it", which takes the tea off and nothing else."""
        named = self.goods.named_in(said)
        reasons = [{"reason": self.reason_for(line)} for line in named & self.items.keys()]
        has_come_right = is_solved(said, reasons)
        is_settled = (has_come_right or said.has("gives_up") or said.has("no_return")) and not said.has(
            "remedy"
        )
        is_sent_back = said.has("give_back") and not said.has("no_return")
        says_more = said.claims_a_fault or counts_in(said.words) or is_sent_back or said.has("only")
        if not is_settled or says_more or len(named) != 1 or not named <= self.items.keys():
            return False
        if said.has("the_rest") or (self.items[min(named)].quantity != 1 and has_come_right):
            return False  # One of several may have turned up.
        del self.items[named.pop()]
        return True

    def _recount(self, said: Utterance) -> bool:
        """In "actually 3, I found another one cracked", the first words settle it and the others say why."""
        if len(self.items) != 1 or len(said.clauses) < 2 or not said.has("one_more"):
            return False
        ((line, item),), (first, *rest) = self.items.items(), said.clauses
        count = count_alone(first.text.split()) or 0
        is_marked = lexicon.has("second_thought", first.text) or lexicon.has("in_all", first.text)
        is_same = said.reason in (None, item.reason) and self.goods.named_in(said) <= {line}
        others = {each for clause in rest for each in counts_in(clause.text.split())}
        if not (is_marked and is_same and others <= {1} and count == (item.quantity or 0) + 1):
            return False
        item.quantity = count
        return True

    def _keeps_the_rest(self, reading: Reading, said: Utterance) -> bool:
        """Whether the card's other items stay on it. Raises `Unclear` if the message could mean either."""
        named = {line for mention in reading.wanted for line in mention.lines}
        is_new, is_marked = named.isdisjoint(self.items), said.has("second_thought") or said.has("in_all")
        if reading.spared or said.has("strikes_out"):
            return True
        if said.has("addition"):
            if not named or not is_new:
                raise Unclear  # "Two more", or two in all?
            return True
        counts = {reading.count, *(mention.quantity for mention in reading.wanted)} - {None}
        before = {item.quantity or 0 for item in self.items.values()}
        is_fewer = any(0 < (count or 0) < max(before, default=0) for count in counts) and not (
            named and is_new
        )
        may_add = not is_marked or (is_fewer and not said.has("only") and not said.has("in_all"))
        if said.reason and may_add and not counts <= before:
            raise Unclear  # "One is chipped", after "two are broken".
        if not named:
            return True
        if is_new and (len(self.items) > 1 or said.reason or not is_marked):
            raise Unclear
        if len(self.items) > 1 and (not counts or said.has("only") or not named <= self.items.keys()):
            raise Unclear
        return len(self.items) > 1

    def shown_ticks(self) -> dict[int, Item]:
        """A picker has one reason, so with several it starts from the goods that share the first."""
        ticks = [
            (line, item if item.reason else replace(item, reason=self.reason, fit=self.fit))
            for line, item in sorted(self.ticks.items())
        ]
        reasons = [(item.reason, item.fit) for _, item in ticks]
        return {line: item for line, item in ticks if (item.reason, item.fit) == reasons[0]}

    def returnable(self) -> list[int]:
        return [number for number, line in self.lines.items() if line["returnable_quantity"] > 0]

    def quantity(self, number: int) -> int | None:
        """How many units of a line to return, or None if the customer must say."""
        available: int = self.lines[number]["returnable_quantity"]
        wanted = self.items[number].quantity
        if not available or (available == 1 and wanted in (None, ALL)):
            return 1  # With none left, the tool explains why.
        if wanted == ALL:
            return available
        return wanted if wanted and wanted <= available else None

    def reason_for(self, number: int) -> str | None:
        return self.items[number].reason or self.reason or ("changed_mind" if self.is_a_wish else None)

    def fit_for(self, number: int) -> str | None:
        item = self.items[number]
        fit = item.fit if item.reason else self.fit
        return fit if self.reason_for(number) == "changed_mind" else None

    def is_too_many(self, number: int) -> bool:
        return bool((self.items[number].quantity or 0) > self.lines[number]["returnable_quantity"])

    def uncounted(self) -> list[int]:
        return [number for number in self.items if self.quantity(number) is None]

    def spoken_of(self) -> set[int]:
        return set(self.items) or self.subject or (set(self.lines) if len(self.lines) == 1 else set())

    def _take(self, reading: Reading, said: Utterance, asked: str | None, *, adds: bool) -> None:
        told = self.certain | self.ticks.keys() | (set() if len(self.subject) > 1 else self.subject)
        is_told_again = {line for each in reading.wanted for line in each.lines} <= told
        if (
            reading.wanted
            and reading.has_loose_words
            and not said.reason
            and self.reason
            and not is_told_again
        ):
            raise Unclear  # "The vase looks great" does not say what arrived broken.
        is_counted = reading.count or any(mention.quantity for mention in reading.wanted)
        counts_others = said.has("expected") or (said.has("got") and self.reason == "missing")
        if is_counted and counts_others and self.reason and not said.reason:
            raise Unclear  # "I got four" does not say that four are missing.
        if said.has("never_came") and not said.reason:
            raise Unclear  # The whole parcel may be lost.
        fits = {fit for fit in FITS if said.has(fit)}
        if (len(fits) > 1 or (fits and reading.wanted[1:])) and fits != {
            each.fit for each in reading.wanted
        } - {None}:
            raise Unclear
        self.in_other_orders |= reading.in_other_orders
        if reading.in_other_orders and not any(mention.reason for mention in reading.wanted):
            raise Unclear  # The reason was given for the other order's goods.
        if said.reason:
            self.fit = fit_in(said.normalized) or (self.fit if said.reason == self.reason else None)
        if said.reason and not any(mention.reason for mention in reading.wanted):
            self._give_reason(said.reason, asked, overrides=asked == "see_card" and not reading.wanted)
        elif len(reasons := {mention.reason for mention in reading.wanted}) == 1:
            self.reason = self.reason or reasons.pop()
        if fits and not reading.wanted and asked == "see_card":
            for item in self.items.values():
                item.fit = self.fit
        for line in reading.spared:
            self.items.pop(line, None)
            self.certain.discard(line)
        if reading.wanted:
            self._select(reading.wanted, adds=adds, asked=asked)
        elif reading.is_everything and reading.spared:
            if asked == "see_card":
                raise Unclear
            self.items = {line: Item(ALL) for line in self.returnable() if line not in reading.spared}
        elif not reading.spared and not said.has("strikes_out"):
            self._hear_of_unnamed_goods(reading, said, asked)
        if reading.has_loose_words or (self._has_a_fault() and len(self.items) > 1):
            self.is_a_wish = False
        elif reading.is_a_wish and (self.items or self.unsettled):
            self.is_a_wish = not said.has("wants_replacement")

    def _has_a_fault(self) -> bool:
        return any(self.reason_for(line) not in (None, "changed_mind") for line in self.items)

    def _give_reason(self, reason: str, asked: str | None, *, overrides: bool) -> None:
        if overrides and len(self.items) > 1:
            raise Unclear
        is_faulty = self._has_a_fault()
        if reason == "changed_mind" and (is_faulty or self.reason) and asked != "ask_reason":
            if overrides and is_faulty:
                raise Unclear  # Of a broken vase, it may mean that they keep it.
            return
        self.reason = reason
        if overrides:
            self.items = {line: replace(item, reason=None) for line, item in self.items.items()}

    def _select(self, wanted: list[Mention], *, adds: bool, asked: str | None) -> None:
        known = self.items
        named = {line for mention in wanted for line in mention.lines}
        elaborates = asked in ("ask_quantity", "ask_reason") and named <= known.keys()
        self.items = dict(known) if adds or elaborates else {}
        self.unsettled = None
        for mention in wanted:
            on_the_card = tuple(line for line in mention.lines if line in known)
            lines = on_the_card if len(on_the_card) == 1 and not adds else mention.lines
            if len(lines) > 1 and mention.quantity != ALL:
                if self.unsettled:
                    raise Unclear
                self.unsettled = mention
                continue
            for line in lines:
                before = known.get(line) or self.known.get(line, Item())
                reason = mention.reason or before.reason
                fit = mention.fit or (before.fit if reason == before.reason else None)
                self.items[line] = Item(mention.quantity or before.quantity, reason, fit)

    def _hear_of_unnamed_goods(self, reading: Reading, said: Utterance, asked: str | None) -> None:
        subject = self.uncounted()[:1] if asked == "ask_quantity" else list(self.spoken_of())
        is_both = asked == "ask_item" and len(self.returnable()) == 2 and said.is_only("both")
        is_a_count = len(subject) == 1 and (asked == "ask_quantity" or reading.count == ALL)
        if is_both or (reading.is_everything and not is_a_count):
            if reading.has_loose_words or self.unsettled or asked == "see_card":
                raise Unclear
            self.items = {line: Item(ALL) for line in self.returnable() or self.lines}
        elif reading.count or reading.is_everything:
            is_a_guess = not (self.items or self.subject) and (
                said.reason == "missing" or reading.has_loose_words
            )
            if len(subject) != 1 or is_a_guess or (reading.has_loose_words and not said.reason):
                raise Unclear
            self.items.setdefault(subject[0], Item()).quantity = reading.count or ALL
        elif len(self.lines) == 1 and not self.items and asked != "ask_picker":
            # What is missing must be named, and unknown words may name something else.
            if said.reason != "missing" and not reading.has_loose_words:
                self.items = {line: Item() for line in self.lines}
        elif said.reason and len(subject) == 1 and asked == "ask_picker" and not reading.has_loose_words:
            self.items.setdefault(subject[0], Item())

    def _settle(self, said: Utterance) -> bool:
        """Take "the blue one" as the choice between look-alike lines."""
        assert self.unsettled
        vague, titles = self.unsettled, self.goods.titles
        chosen = titles.hinted(said.words, vague.lines)
        is_terse = len(said.clauses) == 1 and not said.has("caveat") and not said.reason
        if len(chosen) != 1 or not is_terse or not self.goods.named_in(said) <= set(vague.lines):
            return False
        # Two cups may be one of each, whichever is picked first.
        self.items[chosen[0]] = Item(1 if vague.quantity == 1 else None, vague.reason)
        self.unsettled = None
        return True
