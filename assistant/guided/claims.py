"""Builds up what the customer wants to return from one order, message by message."""

from dataclasses import dataclass, field, replace

from assistant.guided import lexicon
from assistant.guided.bystanders import is_in_passing, with_spared_goods
from assistant.guided.clauses import Clause, Stance
from assistant.guided.quantities import ALL, DOUBTFUL, count_alone, count_before, counts_in, counts_pieces
from assistant.guided.titles import Match, Titles
from assistant.guided.utterance import Utterance
from assistant.llm.types import Json


@dataclass
class Mention:
    lines: tuple[int, ...]
    stance: Stance
    quantity: int | None = None
    reason: str | None = None
    bought: int | None = None  # How many the customer says that they bought.
    is_kept: bool = False  # "Except the vase", which is firmer than "the vase is fine".
    is_in_passing: bool = False


@dataclass
class Item:
    quantity: int | None = None
    reason: str | None = None


@dataclass
class Claim:
    lines: dict[int, Json]
    items: dict[int, Item] = field(default_factory=dict)
    reason: str | None = None
    elsewhere: list[str] = field(default_factory=list)  # The titles of the customer's other orders.
    unsettled: list[Mention] = field(default_factory=list)  # Each fits several lines equally.
    left_out: set[int] = field(default_factory=set)  # Named, but maybe not complained of.
    in_other_orders: set[str] = field(default_factory=set)  # Titles complained of, that need their own card.

    def __post_init__(self) -> None:
        self._titles = Titles({number: line["title"] for number, line in self.lines.items()})
        if len(self.lines) == 1:
            self.items = {number: Item() for number in self.lines}

    def hear(self, said: Utterance, *, asked: str | None) -> None:
        if asked == "see_card":
            self.left_out, self.in_other_orders = set(), set()  # The card's answer has named them.
        mentions = self._mentions(said, asked)
        if said.reason and (not mentions or asked == "ask_reason" or self.reason is None):
            self._set_reason(said.reason, overrides=not mentions and said.has("correction"))
        excluded = {line for each in mentions if each.stance is Stance.EXCLUDED for line in each.lines}
        wanted = _wanted(mentions)
        if any((each.reason or each.stance is Stance.CLAIMED) and not each.is_in_passing for each in wanted):
            self.left_out |= {line for each in wanted if each.is_in_passing for line in each.lines} - excluded
            wanted = [each for each in wanted if not each.is_in_passing]
        if self.unsettled and asked in ("ask_item", "ask_order") and self._settle(said, mentions, asked):
            return
        if asked == "see_card" and not said.has("addition"):
            wanted = list(map(self._on_the_card, wanted))
        if wanted:
            self._select(wanted, adds=said.has("addition") or bool(self.unsettled), asked=asked)
        elif asked != "ask_quantity" and (everything := self._everything(said, asked)):
            self.items = {line: Item(ALL) for line in everything}
            self.unsettled = []
        elif not excluded or asked != "see_card":
            self._hear_a_count(said, asked)
        for line in excluded - {line for each in wanted for line in each.lines}:
            self.items.pop(line, None)

    @property
    def candidates(self) -> tuple[int, ...]:
        """The lines to choose from next."""
        return self.unsettled[0].lines if self.unsettled else ()

    def returnable(self) -> list[int]:
        return [number for number, line in self.lines.items() if line["returnable_quantity"] > 0]

    def quantity(self, number: int) -> int | None:
        """How many units of a line to return, or None if the customer must say."""
        available: int = self.lines[number]["returnable_quantity"]
        wanted = self.items[number].quantity
        if available <= 1:
            return 1  # With none left, the tool explains why.
        if wanted == ALL:
            return available
        return wanted if wanted and 0 < wanted <= available else None

    def is_too_many(self, number: int) -> bool:
        return bool((self.items[number].quantity or 0) > self.lines[number]["returnable_quantity"])

    def uncounted(self) -> list[int]:
        return [number for number in self.items if self.quantity(number) is None]

    def _set_reason(self, reason: str, *, overrides: bool) -> None:
        if overrides or reason != "changed_mind" or self.reason is None:
            self.reason = reason
        if overrides:
            for item in self.items.values():
                item.reason = None

    def _on_the_card(self, mention: Mention) -> Mention:
        """In a correction, "the cups" are those of the card."""
        shown = tuple(line for line in mention.lines if line in self.items)
        return replace(mention, lines=shown) if len(shown) == 1 and mention.quantity != ALL else mention

    def _settle(self, said: Utterance, mentions: list[Mention], asked: str) -> bool:
        """Take "the blue one", "not the red" or "one of each" as the choice between look-alike lines."""
        vague, words = self.unsettled[0], self._titles.join_sizes(said.words)
        named = _wanted(mentions)
        chosen: list[Mention] = []
        if asked == "ask_order" and said.has("points_to_order"):
            return False
        if said.has("one_of_each"):
            chosen = [Mention((line,), Stance.NEUTRAL, 1) for line in vague.lines]
        elif named:
            chosen = [replace(each, lines=tuple(n for n in each.lines if n in vague.lines)) for each in named]
        elif hinted := self._titles.hinted(words, vague.lines):
            is_denied = any(each.stance is Stance.EXCLUDED for each in with_spared_goods(said.clauses))
            lines = tuple(line for line in vague.lines if (line in hinted) != is_denied)
            chosen = [Mention(lines, Stance.NEUTRAL)]
        elif self._everything(said, asked):
            # After "two cups", all the kinds of cup are not all the cups.
            count = None if vague.quantity or not said.has("everything") else ALL
            chosen = [Mention((line,), Stance.NEUTRAL, count) for line in vague.lines]
        if not chosen or not all(each.lines for each in chosen):
            return False
        # Two cups may be one of each, whichever is picked first.
        count = 1 if vague.quantity == 1 and len(chosen) == 1 else None
        chosen = [
            replace(each, quantity=each.quantity or count, reason=each.reason or vague.reason)
            for each in chosen
        ]
        later = self.unsettled[1:]
        self._select(chosen, adds=True, asked=asked)
        self.unsettled += later
        return True

    def _select(self, wanted: list[Mention], *, adds: bool, asked: str | None) -> None:
        named = {line for mention in wanted for line in mention.lines}
        elaborates = asked in ("ask_quantity", "ask_reason") and named <= self.items.keys()
        known = self.items
        recounts = named <= known.keys() and any(
            each.quantity not in (None, known[each.lines[0]].quantity) for each in wanted
        )
        if not adds and not elaborates and not (recounts and asked == "see_card"):
            self.items = {}
        self.unsettled = []
        counted: dict[int, Mention] = {}
        for mention in wanted:
            if len(mention.lines) > 1 and not self._takes_every_line(mention):
                if all(set(mention.lines).isdisjoint(each.lines) for each in self.unsettled):
                    self.unsettled.append(mention)
                continue
            for line in mention.lines:
                item = self.items.setdefault(line, known.get(line, Item()))
                shared_out = len(mention.lines) > 1 and mention.quantity != ALL
                item.quantity = 1 if shared_out else mention.quantity or item.quantity
                item.reason = mention.reason or item.reason
                if mention.quantity and mention.stance is Stance.CLAIMED:
                    first = counted.setdefault(line, mention)
                    if (first.quantity, first.reason) != (mention.quantity, mention.reason):
                        item.quantity = DOUBTFUL  # Two counts, which may or may not add up.
        # "The vase" again, after "the blue vase".
        self.unsettled = [each for each in self.unsettled if self.items.keys().isdisjoint(each.lines)]

    def _takes_every_line(self, mention: Mention) -> bool:
        """Two cups are one of each colour only if no more were bought."""
        bought = sum(self.lines[line]["quantity"] for line in mention.lines)
        return mention.quantity == ALL or mention.quantity == bought == len(mention.lines)

    def _everything(self, said: Utterance, asked: str | None) -> list[int]:
        options = list(self.candidates) or self.returnable() or list(self.lines)
        is_both = asked == "ask_item" and len(options) == 2 and said.has("both")
        claimed = [clause for clause in said.clauses if clause.stance is not Stance.EXCLUDED]
        is_the_rest = said.has("kept") and any(lexicon.has("the_rest", clause.text) for clause in claimed)
        is_all = any(lexicon.has("everything", clause.text) for clause in claimed)
        return options if is_both or is_the_rest or is_all else []

    def _hear_a_count(self, said: Utterance, asked: str | None) -> None:
        """A count with no item answers the question asked, or is about the only item."""
        targets = self.uncounted()[:1] if asked == "ask_quantity" else list(self.items)
        if len(targets) != 1:
            return
        expects_count = asked == "ask_quantity" or said.has("correction") or len(said.words) == 1
        mention = Mention((targets[0],), Stance.BACKGROUND)
        for clause in said.clauses:
            words = clause.text.split()
            if expects_count and clause.stance is Stance.NEUTRAL and not mention.quantity:
                count = count_alone(words) or count_before(words, len(words) - 1)
                mention.quantity = self._units(mention, count, clause, words)
            elif clause.stance is Stance.BACKGROUND:
                mention.bought = mention.bought or max(counts_in(words), default=None)
            else:
                self._refer_back([mention], clause)
        item = self.items[targets[0]]
        item.quantity = mention.quantity or item.quantity

    def _mentions(self, said: Utterance, asked: str | None) -> list[Mention]:
        if exact := self._titles.named_exactly(said.words):
            line = max(exact, key=lambda number: self.lines[number]["returnable_quantity"] > 0)
            return [Mention((line,), Stance.NEUTRAL)]
        mentions: list[Mention] = []
        foreign = self._about_other_orders(said)
        for clause in with_spared_goods(said.clauses):
            if clause.text in foreign:
                self.in_other_orders |= foreign[clause.text] if clause.reason else set()
                continue
            if asked == "ask_order" and not clause.reason and lexicon.has("points_to_order", clause.text):
                continue  # "The one with the coffee" says nothing of what is wrong in it.
            words = self._titles.join_sizes(_about_the_order(clause, self._titles))
            matches = self._titles.find(words)
            for match in matches:
                mention = self._mention(match, words, clause, mentions, alone=len(matches) == 1)
                mention.is_kept = lexicon.has("kept", clause.text) or lexicon.has("struck_out", clause.text)
                mention.is_in_passing = is_in_passing(match, matches, words, clause, self._titles)
                mentions.append(mention)
            if not matches and mentions:
                self._refer_back(mentions, clause)
        return mentions

    def _about_other_orders(self, said: Utterance) -> dict[str, set[str]]:
        """The clauses that better fit goods of another order, in a message that is about this one too."""
        if not self.elsewhere or len(said.clauses) < 2:
            return {}
        others = {-key: title for key, title in enumerate(self.elsewhere, 1)}
        titles = Titles({number: line["title"] for number, line in self.lines.items()} | others)
        named = {
            clause.text: {line for match in titles.find(clause.text.split()) for line in match.lines}
            for clause in said.clauses
            if clause.reason != "wrong_item"  # What came instead may be anything.
        }
        if all(lines <= others.keys() for lines in named.values()):
            return {}
        return {
            text: {others[line] for line in lines}
            for text, lines in named.items()
            if lines and lines <= others.keys()
        }

    def _mention(
        self, match: Match, words: list[str], clause: Clause, earlier: list[Mention], *, alone: bool
    ) -> Mention:
        line = match.lines[0]
        bought = next((each.bought for each in earlier if each.lines == match.lines and each.bought), None)
        mention = Mention(match.lines, clause.stance, reason=clause.reason, bought=bought)
        others = [word for word in words[match.position :] if not self._titles.has_word(line, word)]
        count = count_before(words, match.position)
        if count is None and alone:
            count = count_alone(others)
        if lexicon.has("none_works", clause.text):
            mention.quantity = ALL
        elif clause.stance is Stance.BACKGROUND:
            mention.bought = count  # How many were bought is not how many are broken.
        elif count and count > 1 and counts_pieces(words, self.lines[line]["title"]):
            mention.quantity = DOUBTFUL
        elif clause.is_shortfall and not counts_in(words) and not count:
            mention.stance = Stance.EXCLUDED  # "I only got the vase": it is the rest that is missing.
        elif clause.is_shortfall and self.lines[line]["quantity"] == count == 1 and len(self.lines) > 1:
            mention.stance = Stance.EXCLUDED
        else:
            mention.quantity = self._units(mention, count, clause, words[: match.position] + others)
        return mention

    def _refer_back(self, mentions: list[Mention], clause: Clause) -> None:
        """In "I bought four glasses, two are broken", the second clause is about the glasses."""
        last, words = mentions[-1], clause.text.split()
        if last.stance is Stance.EXCLUDED:
            is_about_others = last.is_kept or lexicon.has("the_rest", clause.text)
            if clause.reason == "changed_mind" and len(mentions) == 1 and not is_about_others:
                last.stance = clause.stance  # "The vase is fine, but I don't like it."
            elif clause.stance is Stance.CLAIMED and last.quantity and _is_about_the_rest(clause):
                last.stance, last.quantity = Stance.BACKGROUND, None  # "Two glasses are fine, two broken."
            if last.stance is not Stance.BACKGROUND:
                last.reason = last.reason or clause.reason
                return
        count = self._units(last, count_alone(words), clause, words)
        is_a_precision = clause.stance is Stance.NEUTRAL and clause.is_chained and len(words) <= 3
        if clause.stance is Stance.CLAIMED or is_a_precision:
            is_another = lexicon.has("one_more", clause.text) and clause.reason is not None
            is_recounted = count and (count != last.quantity or clause.reason not in (None, last.reason))
            if last.reason and last.quantity and (is_recounted or is_another):
                last.quantity = DOUBTFUL
            elif count:
                last.quantity = count  # It outweighs the "six" of "six jars, five of them broken".
            last.is_in_passing = last.is_in_passing and bool(last.reason or not clause.reason)
            last.reason = last.reason or clause.reason
        elif clause.stance is Stance.EXCLUDED and last.quantity == ALL and counts_in(words):
            last.quantity = DOUBTFUL  # "All the glasses, except one."
        elif clause.stance is Stance.EXCLUDED and clause.is_chained and last.stance is Stance.NEUTRAL:
            last.is_in_passing = last.is_in_passing or not last.reason  # "Le casque, rien à dire."

    def _units(self, mention: Mention, count: int | None, clause: Clause, words: list[str]) -> int | None:
        if lexicon.has("vague_count", clause.text):
            return DOUBTFUL
        ordered: int = self.lines[mention.lines[0]]["quantity"]
        if not clause.is_shortfall:
            compared = clause.text.split() if clause.reason == "wrong_item" else words
            others = set(counts_in(compared)) - {ordered, count} and not lexicon.has("a_size", clause.text)
            return DOUBTFUL if count and others else count
        # Who "only received three" of four claims one, provided that we agree on the four.
        counts = {*counts_in(words), *filter(None, [mention.bought])} or {count or ordered}
        received = counts - {ordered}
        return ordered - min(received) if len(received) == 1 and 0 < min(received) < ordered else DOUBTFUL


def _is_about_the_rest(clause: Clause) -> bool:
    return bool(count_alone(clause.text.split())) or lexicon.has("one_more", clause.text)


def _about_the_order(clause: Clause, titles: Titles) -> list[str]:
    """In "a mirror instead of the vase", the vase is what was ordered."""
    if clause.reason == "wrong_item" and (found := lexicon.cue("instead_of").search(clause.text)):
        ordered = clause.text[found.end() :].split()
        if not any(map(lexicon.is_good, ordered)):  # "a red shirt instead of the blue one"
            ordered += filter(lexicon.is_good, clause.text[: found.start()].split())
        if titles.find(ordered):
            return ordered
    return clause.text.split()


def _wanted(mentions: list[Mention]) -> list[Mention]:
    """What is complained of or simply named. What was only said to be bought is a last resort."""
    if named := [each for each in mentions if each.stance in (Stance.CLAIMED, Stance.NEUTRAL)]:
        return named
    excluded = {each.lines for each in mentions if each.stance is Stance.EXCLUDED}
    bought = [each for each in mentions if each.stance is Stance.BACKGROUND and each.lines not in excluded]
    if len({each.lines for each in bought}) > 1:  # "I bought a vase and a lamp, one is broken": ask which.
        return [Mention(tuple(sorted({line for each in bought for line in each.lines})), Stance.NEUTRAL)]
    return bought
