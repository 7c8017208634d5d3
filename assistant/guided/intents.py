"""Decides what a message is after, from a classifier's scores and a few rules."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from assistant.guided import lexicon
from assistant.guided.text import sentences
from assistant.guided.utterance import Utterance

LIKELY = 0.35
CONFIDENT = 0.65
MAX_SENTENCES = 8
MAX_CHARACTERS = 500
IDLE = {"smalltalk", "other", "unsure"}


class Classifier(Protocol):
    def scores(self, texts: Sequence[str]) -> list[dict[str, float]]:
        """For each text, the probability of each label of the examples."""


@dataclass(frozen=True)
class Intent:
    label: str  # The name, or the name and a detail: "smalltalk.thanks".
    confidence: float = 1.0

    @property
    def name(self) -> str:
        return self.label.partition(".")[0]

    @property
    def is_confident(self) -> bool:
        return self.confidence >= CONFIDENT


UNSURE = Intent("unsure", 0.0)


def classify(said: Utterance, classifier: Classifier) -> Intent:
    if not said.words:
        return UNSURE
    if said.order_number and len(said.words) <= 2 and not said.reason and not said.has("about_action"):
        return Intent("order_status", LIKELY)
    if said.is_only("agreement"):
        return Intent("smalltalk.okay", LIKELY)
    if said.has("follows_a_return") and said.reason in (None, "changed_mind") and not said.asks_for_a_person:
        return Intent("refund_status")
    if said.has("withdraws") and not (said.is_hypothetical or said.has("about_whereabouts")):
        return Intent("return")
    if lookalike := _only_looks_like_a_return(said):
        return lookalike
    intent = _predict(_without_denials(said), classifier)
    if said.is_hypothetical and intent.name in {"return", *IDLE}:
        return Intent("question.fault")
    if _claims_a_fault(said, intent):
        return Intent("return")
    if said.has("trouble") and said.names_goods and (intent.name in IDLE or not intent.is_confident):
        return Intent("return")  # Its next question, on the reason, is the one to ask.
    if said.has("about_refusal"):
        return Intent("refund_status")
    if intent.name in IDLE and said.has("disagreement"):
        return Intent("dispute", LIKELY)
    if _awaits_goods(said, intent):
        return Intent("order_status")
    if _is_a_shop_question(said, intent):
        return Intent("question.shop", LIKELY)
    return intent if intent.confidence >= LIKELY else UNSURE


def _awaits_goods(said: Utterance, intent: Intent) -> bool:
    """Only the order's status tells a late item from a missing one."""
    if not (said.has("never_came") or said.has("asks_where")) or said.reason or said.has("about_returning"):
        return False
    return intent.name == "return" or (
        said.names_goods and (intent.name in IDLE or intent.confidence < LIKELY)
    )


def _only_looks_like_a_return(said: Utterance) -> Intent | None:
    if said.asks_for_a_person:
        return None
    if _is_an_accident(said):
        return Intent("accident")
    if said.has("redirection") and not said.reason and not said.has("about_returning"):
        return Intent("change_order")
    faults = [clause.text for clause in said.clauses if clause.reason]
    if (
        faults
        and said.has("all_is_well")
        and not said.has("exception")
        and all(map(_is_about_packaging, faults))
    ):
        return Intent("smalltalk.no_harm")
    return None


def _is_an_accident(said: Utterance) -> bool:
    """Damage that the customer caused. "My fault, I picked the wrong size" is none."""
    if said.reason in ("damaged", "defective"):
        return said.has("accident") or said.has("admission")
    return said.has("accident") and not said.reason and not said.is_hypothetical


def _is_about_packaging(clause: str) -> bool:
    return lexicon.has("packaging", clause) and not any(map(lexicon.is_good, clause.split()))


def _without_denials(said: Utterance) -> str:
    """To a classifier, "I don't want to return anything" is much like its opposite."""
    if not said.has("no_return"):
        return said.text
    return ", ".join(clause.text for clause in said.clauses if not lexicon.has("no_return", clause.text))


def _is_a_shop_question(said: Utterance, intent: Intent) -> bool:
    """Questions about products and policies are too varied for examples to cover."""
    is_unplaced = intent.confidence < LIKELY or (intent.name in IDLE and not intent.is_confident)
    is_about_the_shop = said.names_goods or said.has("about_shopping") or said.has("about_policy")
    return is_unplaced and is_about_the_shop and "?" in said.text and not said.has("about_mine")


def _claims_a_fault(said: Utterance, intent: Intent) -> bool:
    """A fault is easily drowned by the rest of a long message, yet is nearly always its point."""
    if not said.claims_a_fault or said.has("about_pending_refund"):
        return False
    if intent.name == "human":
        return not said.has("about_person")
    if intent.name == "other" and intent.confidence >= LIKELY:
        return said.names_goods or said.has("about_shopping")
    if intent.name in {"order_status", "cancel_order", "change_order"} and intent.is_confident:
        return said.reason in ("damaged", "defective")  # "My parcel is missing" is about its whereabouts.
    return True


def _predict(text: str, classifier: Classifier) -> Intent:
    """The intent of the whole text or, if that is unclear, of its most telling sentence."""
    whole = _best(classifier.scores([_ends(text)])[0])
    parts = sentences(text)
    if len(parts) < 2 or (whole.is_confident and whole.name not in IDLE):
        return whole
    if len(parts) > MAX_SENTENCES:
        parts = parts[: MAX_SENTENCES // 2] + parts[-MAX_SENTENCES // 2 :]
    intents = [_best(scores) for scores in classifier.scores([part[:200] for part in parts])]
    telling = [intent for intent in intents if intent.is_confident and intent.name not in IDLE]
    return max(telling, key=lambda intent: intent.confidence, default=whole)


def _ends(text: str) -> str:
    """People say what they want first or last."""
    half = MAX_CHARACTERS // 2
    return text if len(text) <= MAX_CHARACTERS else f"{text[:half]} {text[-half:]}"


def _best(scores: dict[str, float]) -> Intent:
    """The details of one intent pool their scores, rather than split the vote."""
    families: dict[str, list[str]] = defaultdict(list)
    for label in scores:
        families[Intent(label).name].append(label)
    labels = max(families.values(), key=lambda family: sum(scores[label] for label in family))
    return Intent(max(labels, key=scores.__getitem__), sum(scores[label] for label in labels))
