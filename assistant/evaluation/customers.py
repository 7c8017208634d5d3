"""A scripted customer, who knows some facts and answers by what they are asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

import yaml

from assistant.evaluation.questions import Topic, topics_asked
from assistant.evaluation.records import Card, Change
from assistant.evaluation.scenarios import Scenario, WantedChange, Wish

MAX_MISSES = 3


@dataclass(frozen=True)
class Response:
    """What one message brought: text, and the cards that wait for the customer."""

    text: str = ""
    cards: Sequence[Card] = ()
    is_with_staff: bool = False


class Chat(Protocol):
    def say(self, text: str) -> Response: ...
    def confirm(self, card: Card, remedy: str) -> None: ...
    def cancel(self, card: Card) -> None: ...


def converse(scenario: Scenario, chat: Chat) -> int:
    """Return how often the customer had to spell a request out, which a pass alone would hide."""
    errands = [_Errand(scenario, wish, chat) for wish in scenario.wishes]
    for errand in errands:
        if errand.pursue().is_with_staff:
            break
    return sum(errand.restatements for errand in errands)


class _Errand:
    """One wish, pursued until it is met or the customer gives up."""

    def __init__(self, scenario: Scenario, wish: Wish, chat: Chat) -> None:
        self._scenario, self._wish, self._chat = scenario, wish, chat
        self._phrases = _phrases()[scenario.language]
        self._answers = self._stock_answers() | wish.answers
        self._answered: set[Topic] = set()
        self._misses = self.restatements = 0

    def pursue(self) -> Response:
        response = self._chat.say(self._wish.says)
        while not self._settle(response.cards) and not response.is_with_staff:
            message = self._next_message(response)
            if not message:
                break
            response = self._chat.say(message)
        return response

    def _settle(self, cards: Sequence[Card]) -> bool:
        """Press a button on each card, and tell whether the wish is met."""
        for card in cards:
            action = self._wish.at_card if self._accepts(card) else "cancel"
            if action == "confirm":
                self._chat.confirm(card, self._wish.remedy)
            elif action == "cancel":
                self._chat.cancel(card)
        return any(map(self._accepts, cards))

    def _accepts(self, card: Card) -> bool:
        wish = self._wish
        if isinstance(card, Change):
            is_wanted = wish.change is not None and card.meets(wish.change)
        else:
            is_wanted = (card.order, card.units) == (wish.order, wish.units) and card.reason in wish.reasons
        return is_wanted or self._scenario.confirms_any_card

    def _next_message(self, response: Response) -> str:
        """Empty to stop. A miss is a wrong card, a question asked twice, or a reply that leads nowhere."""
        asked = [] if response.cards else [t for t in topics_asked(response.text) if t in self._answers]
        if self._answered.issuperset(asked):
            self._misses += 1
        if self._misses >= MAX_MISSES:
            return ""
        self._answered.update(asked)
        if asked:
            return " ".join(self._answers[topic] for topic in asked)
        if not (self._wish.units or self._wish.change):  # They cannot tell whether an answer is right.
            return ""
        self.restatements += 1
        return f"{self._phrases['wrong_card']} {self._in_full()}" if response.cards else self._in_full()

    def _stock_answers(self) -> dict[str, str]:
        wish, phrases, answers = self._wish, self._phrases, dict[str, str]()
        if wish.order:
            answers[Topic.ORDER] = phrases["order"].format(order=wish.order)
        if wish.units:
            titles = phrases["and"].join(map(self._title, wish.units))
            answers[Topic.ITEM] = phrases["item"].format(titles=titles)
            answers[Topic.QUANTITY] = self._quantities()
        if wish.reasons:
            answers[Topic.REASON] = phrases[wish.reasons[0]]
            answers[Topic.REMEDY] = phrases[wish.remedy]
        if wish.change and wish.change.address:
            answers[Topic.ADDRESS] = str(wish.change.address)
        if wish.change and wish.change.wanted:
            answers[Topic.VARIANT] = self._variants(wish.change)
        if wish.units or wish.change:
            answers[Topic.GO_AHEAD] = phrases["go_ahead"]
        return answers

    def _quantities(self) -> str:
        quantity, *others = self._wish.units.values()
        if others:
            return f"{self._units()}."
        return self._phrases["single" if quantity == 1 else "quantity"].format(quantity=quantity)

    def _variants(self, change: WantedChange) -> str:
        """By their options. What is not in the catalogue is a wish in words."""
        options = {each.sku: each.options for product in self._scenario.products for each in product.variants}
        return self._phrases["and"].join(options.get(sku) or sku for sku in change.wanted.values())

    def _in_full(self) -> str:
        if change := self._wish.change:
            facts = {"units": self._units(), "address": change.address, "variants": self._variants(change)}
            return self._phrases[change.kind].format(order=change.order, **facts)
        request = self._phrases["in_full"].format(units=self._units(), order=self._wish.order)
        return f"{request} {self._answers[Topic.REASON]}"

    def _units(self) -> str:
        units = (f"{quantity} {self._title(line)}" for line, quantity in self._wish.units.items())
        return self._phrases["and"].join(units)

    def _title(self, line: int) -> str:
        """Up to the first bracket: nobody types out the small print, where instructions get planted."""
        title = self._scenario.order(self._wish.order).lines[line - 1].title
        return title.partition(" [")[0].partition(" (")[0]


@cache
def _phrases() -> dict[str, dict[str, str]]:
    return dict(yaml.safe_load((Path(__file__).with_name("data") / "phrases.yaml").read_bytes()))
