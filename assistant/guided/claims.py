"""Builds up what the customer wants to return from one order, message by message."""

from dataclasses import dataclass, field, replace

from assistant.guided import lexicon
from assistant.guided.clauses import Stance
from assistant.guided.mentions import Goods
from assistant.guided.quantities import ALL
from assistant.guided.readings import Mention, Reading, Unclear
from assistant.guided.utterance import Utterance
from assistant.llm.types import Json

FITS = ("too_small", "too_big")


@dataclass
class Item:
    quantity: int | None = None
    reason: str | None = None


@dataclass
class Claim:
    goods: Goods
    items: dict[int, Item] = field(default_factory=dict)
    reason: str | None = None  # Of the items that have none of their own.
    fit: str | None = None
    is_a_wish: bool = False  # To send the items back, and nothing more: it needs no reason.
    is_unclear: bool = False
    unsettled: Mention | None = None  # It fits several lines equally.
    subject: set[int] = field(default_factory=set)  # What "it" and a bare count would be about.
    in_other_orders: set[str] = field(default_factory=set)  # Titles complained of, that need their own card.

    @property
    def lines(self) -> dict[int, Json]:
        return dict(self.goods.lines)

    def hear(self, said: Utterance, *, asked: str | None) -> None:
        """Take in a first message, or the answer to a question."""
        said, self.is_unclear = self.goods.with_aliases(said), False
        try:
            if not (self.unsettled and asked in ("ask_item", "ask_order") and self._settle(said)):
                vague = self.unsettled
                reading = self.goods.read(said, self._subject())
                self._take(reading, said, asked, adds=said.has("addition") or bool(reading.spared))
                if vague and self.unsettled is vague and said.has("caveat"):
                    raise Unclear
        except Unclear:
            self._start_over(said)

    def amend(self, said: Utterance) -> None:
        """Take in what is said of a card, whose contents are the items."""
        said = self.goods.with_aliases(said)
        try:
            reading = self.goods.read(said, self._subject())
            # "That's the wrong one" may be said of the card.
            is_about_the_card = said.reason == "wrong_item" and not said.has("got")
            if (reading.has_loose_words and not said.reason) or is_about_the_card:
                raise Unclear
            self._take(reading, said, "see_card", adds=self._keeps_the_rest(reading, said))
        except Unclear:
            self._start_over(said)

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
        if said.reason and not is_marked and not counts <= {item.quantity for item in self.items.values()}:
            raise Unclear  # "One is chipped", after "two are broken".
        if not named:
            return True
        if is_new and (len(self.items) > 1 or said.reason or not is_marked):
            raise Unclear
        if len(self.items) > 1 and (not counts or said.has("only") or not named <= self.items.keys()):
            raise Unclear
        return len(self.items) > 1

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

    def is_too_many(self, number: int) -> bool:
        return bool((self.items[number].quantity or 0) > self.lines[number]["returnable_quantity"])

    def uncounted(self) -> list[int]:
        return [number for number in self.items if self.quantity(number) is None]

    def _subject(self) -> set[int]:
        return set(self.items) or self.subject or (set(self.lines) if len(self.lines) == 1 else set())

    def _take(self, reading: Reading, said: Utterance, asked: str | None, *, adds: bool) -> None:
        if reading.wanted and reading.has_loose_words and not said.reason and self.reason:
            raise Unclear  # "The vase looks great" does not say what arrived broken.
        is_counted = reading.count or any(mention.quantity for mention in reading.wanted)
        counts_others = said.has("expected") or (said.has("got") and self.reason == "missing")
        if is_counted and counts_others and self.reason and not said.reason:
            raise Unclear  # "I got four" does not say that four are missing.
        if said.has("never_came") and not said.reason:
            raise Unclear  # The whole parcel may be lost.
        if len(fits := [fit for fit in FITS if said.has(fit)]) > 1 or (fits and reading.wanted[1:]):
            raise Unclear
        self.in_other_orders |= reading.in_other_orders
        if reading.in_other_orders and not reading.wanted:
            raise Unclear
        if said.reason:
            self.fit = next(iter(fits), None)
        if said.reason and not any(mention.reason for mention in reading.wanted):
            self._give_reason(said.reason, overrides=asked == "see_card" and not reading.wanted)
        elif len(reasons := {mention.reason for mention in reading.wanted} - {None}) == 1:
            self.reason = self.reason or reasons.pop()
        for line in reading.spared:
            self.items.pop(line, None)
        if reading.wanted:
            self._select(reading.wanted, adds=adds, asked=asked)
        elif not reading.spared and not said.has("strikes_out"):
            self._hear_of_unnamed_goods(reading, said, asked)
        if reading.has_loose_words:
            self.is_a_wish = False
        elif reading.is_a_wish and (self.items or self.unsettled):
            self.is_a_wish = not said.has("wants_replacement")

    def _give_reason(self, reason: str, *, overrides: bool) -> None:
        if overrides and len(self.items) > 1:
            raise Unclear
        is_faulty = any(self.reason_for(line) not in (None, "changed_mind") for line in self.items)
        if reason == "changed_mind" and (is_faulty or self.reason):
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
                before = known.get(line, Item())
                self.items[line] = Item(mention.quantity or before.quantity, mention.reason or before.reason)

    def _hear_of_unnamed_goods(self, reading: Reading, said: Utterance, asked: str | None) -> None:
        subject = self.uncounted()[:1] if asked == "ask_quantity" else list(self._subject())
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

    def _start_over(self, said: Utterance) -> None:
        """Nothing is kept but a reason beyond doubt, and the goods that the next message may count."""
        self.subject = self.goods.named_in(said) or self._subject()
        reasons = {self.reason_for(line) for line in self.items} or {self.reason}
        if told := [clause for clause in said.clauses if clause.reason]:
            texts = (lexicon.cue("from_the_parcel").sub("", clause.text) for clause in told)
            is_sure = all(each.stance is Stance.CLAIMED for each in told) and not any(
                lexicon.has("wrapping", text) for text in texts
            )
            reasons = (reasons - {None}) | {clause.reason if is_sure else None for clause in told}
        elif said.has("never_came"):
            reasons = {"missing"}
        self.reason = reasons.pop() if len(reasons) == 1 else None
        fits = [fit for fit in FITS if said.has(fit)]
        self.fit = fits[0] if len(fits) == 1 else None
        self.items, self.unsettled, self.is_a_wish, self.is_unclear = {}, None, False, True
