"""The intents' names, and the step from a classifier's margins to one of them."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np

from assistant.language.embedding import Vectors
from assistant.language.guided.resources import all_examples

LIKELY = 0.25
CONFIDENT = 0.65
SHARPNESS = 5.0  # Turns margins into shares that behave like probabilities.
HANDICAP = 0.15
MANY_EXAMPLES = 150
IDLE = {"smalltalk", "other", "unsure"}
# These are answered as questions are, or with an offer of a person.
_PUBLIC_NAMES = {"change_order": "question", "accident": "question", "dispute": "unsure"}
# Each is a special case of another, with which it pools its votes, and which it is if nothing bears it out.
_BROADER = {
    "exchange": "return",
    "return_label": "return",
    "change_address": "change_order",
    "product": "question.shop",
    "question.discount": "question.shop",
}
# The changes to an order, and the tool that makes the card of each.
CHANGES = {"cancel_order": "cancel_order", "change_address": "change_address", "exchange": "exchange_items"}
_FOR_STAFF = {
    *(
        "change_order",
        "refund_status.short",
        "question.other_address",
        "question.data",
        "question.compensation",
        "question.complaint",
    ),
    *("question.payment", "question.invoice", "question.account", "question.discount"),
}


@dataclass(frozen=True)
class Intent:
    label: str  # The name, or the name and a detail: "smalltalk.thanks".
    confidence: float = 1.0

    @property
    def name(self) -> str:
        return self.label.partition(".")[0]

    @property
    def public_name(self) -> str:
        return _PUBLIC_NAMES.get(self.broader.name, self.broader.name)

    @property
    def broader(self) -> "Intent":
        return Intent(_BROADER.get(self.label, self.label), self.confidence)

    @property
    def is_for_staff(self) -> bool:
        return self.label in _FOR_STAFF

    @property
    def is_certain(self) -> bool:
        """Settled by a rule or by the shop's examples, and not guessed."""
        return self.confidence == 1

    @property
    def is_confident(self) -> bool:
        return self.confidence >= CONFIDENT


UNSURE = Intent("unsure", 0.0)


def likeliest(margins: Vectors) -> Intent:
    """The details of one intent pool their shares, rather than split the vote."""
    handicaps = _handicaps()
    odds = np.exp(SHARPNESS * (margins - np.array(list(handicaps.values()))))
    families: dict[str, dict[str, float]] = defaultdict(dict)
    for label, share in zip(handicaps, (odds / odds.sum()).tolist(), strict=True):
        families[Intent(label).broader.name][label] = share
    family = max(families.values(), key=lambda shares: sum(shares.values()))
    return Intent(max(family, key=family.__getitem__), sum(family.values()))


@cache
def _handicaps() -> dict[str, float]:
    """Each label's penalty for having many examples, which make it varied rather than likely."""
    sizes = Counter(label for _, label in all_examples())
    return {label: HANDICAP * math.log(max(sizes[label], MANY_EXAMPLES)) for label in sorted(sizes)}
