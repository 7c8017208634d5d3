"""What a message tells staff: its subject, whether it states anything, and whether it threatens.

It goes by spelling alone, so that every process reads a message alike and none loads the sentence model.
"""

import re
from dataclasses import dataclass, replace

from assistant.language.guided import lexicon
from assistant.language.guided.intents import classify
from assistant.language.guided.labels import UNSURE, Intent
from assistant.language.guided.reader import Reader
from assistant.language.guided.shop_examples import Examples
from assistant.language.guided.threats import pattern, threatens, without_recourse
from assistant.language.guided.utterance import Utterance, heard
from assistant.language.guided.wording import button_pressed
from assistant.language.words import STOP_WORDS

LEAST_WORDS = 2  # Of substance, for a message to state something.
NEARLY_SURE = 0.95
# By an intent's label, or else by its name. The values are those of `Topic`.
_SUBJECTS = {
    "order_status": "delivery",
    "cancel_order": "cancellation",
    "change_address": "address",
    "change_order": "order_change",
    "return": "return",
    "return_label": "return",
    "accident": "fault",
    "exchange": "exchange",
    "refund_status": "refund",
    "product": "product",
    "question.payment": "payment",
    "question.invoice": "payment",
    "question.discount": "discount",
    "question.account": "account",
    "question.data": "account",
    "question.other_address": "account",
    "question.compensation": "other",
    "question.complaint": "other",
    "question": "question",
}
_BUTTONS = {
    **dict.fromkeys(("button_return", "button_return_all", "button_changed_mind"), "return"),
    **dict.fromkeys(("button_cancel", "button_cancel_all"), "cancellation"),
    **dict.fromkeys(("button_damaged", "button_defective", "button_wrong_item", "button_missing"), "fault"),
    "button_track": "delivery",
    "button_refund": "refund",
    "button_address": "address",
    "button_exchange": "exchange",
    "button_product": "product",
}
# Each is also the name of its pattern. The first that fits is taken.
_BY_A_WORD = ("cancellation", "account", "discount", "payment", "refund", "delivery")
_CHANGES = ("address", "cancellation", "order_change")
_OF_GOODS = ("fault", "return")
_EMAIL = re.compile(r"[^\s@]{1,64}@\S+")
_BREAK = re.compile(r"(?<=[.,;:!?\n]) ")
_SMALL_WORDS = frozenset().union(*STOP_WORDS.values())


@dataclass(frozen=True)
class Subject:
    name: str = ""
    is_sure: bool = False
    is_stated: bool = False  # In the customer's own words: no button, greeting, number or bare answer.
    is_a_threat: bool = False
    has_the_goods: bool = False
    keeps_the_order: bool = False  # "Don't cancel after all."


def subject_of(text: str, examples: Examples) -> Subject:
    if button := button_pressed(text):
        return Subject(_BUTTONS.get(button, ""), is_sure=button in _BUTTONS)
    rest, retractions = pattern("retraction").subn(",", heard(text).normalized)
    subject = _subject(rest if retractions else text, examples)
    if retractions and subject.name == "cancellation" and not _has("cancellation", heard(rest)):
        subject = Subject(is_a_threat=subject.is_a_threat)  # "I changed my mind" is now about cancelling.
    return replace(subject, keeps_the_order=bool(retractions))


def _subject(text: str, examples: Examples) -> Subject:
    reader, is_a_threat = Reader(None, examples), threatens(text)
    said = heard(_EMAIL.sub("", text))
    intent = classify(said, reader)
    wants_a_person = intent.name == "human"
    if is_a_threat or wants_a_person:  # Each would drown what it is about.
        said = heard(
            _without_the_person(without_recourse(said.normalized) if is_a_threat else said.normalized)
        )
        intent = classify(said, reader)
    substance = _substance(said)
    if not (substance or said.has("asks_where") or (said.order_number and said.is_a_question)):
        return Subject("other" if is_a_threat else "", is_stated=is_a_threat, is_a_threat=is_a_threat)
    if is_a_threat and intent.name == "question" and _SUBJECTS.get(intent.label) is None:
        intent = UNSURE  # Its "if" supposes nothing.
    name, is_sure = _name(said, intent)
    # The assistant wants more proof before it acts than a label needs, so the bare guess counts here.
    guess = reader.predict(said)
    if guess.label == "change_address" and name == "order_change" and not said.names_goods:
        name = "address"
    elif _SUBJECTS.get(guess.label) in _CHANGES and guess.confidence >= NEARLY_SURE and name in _OF_GOODS:
        name = name if _has("in_hand", said) else _SUBJECTS[guess.label]
    elif not is_sure and name in ("", "product") and _has("unshipped", said) and not is_a_threat:
        name = "order_change"  # Why else tell that it has not left?
    if name in _CHANGES:
        name = _lookalike_of_a_change(said) or name
    is_idle = (intent.name == "smalltalk" and intent.is_confident) or intent.label == "unsure.upset"
    least = LEAST_WORDS + 1 if wants_a_person and not name else LEAST_WORDS
    is_stated = is_a_threat or (len(substance) >= least and not is_idle)
    is_stated |= bool(name) and len(said.words) > 1 and (is_sure or said.is_a_question)
    has_the_goods = _has("in_hand", said) and not _has("unshipped", said)
    return Subject(name or ("other" if is_stated else ""), is_sure, is_stated, is_a_threat, has_the_goods)


def _has(name: str, said: Utterance) -> bool:
    return pattern(name).search(said.normalized) is not None


def _without_the_person(normalized: str) -> str:
    kept = []
    for piece in _BREAK.split(normalized):
        parts = lexicon.cue("about_person").split(piece)
        kept += [part for part in parts if len(parts) == 1 or _substance(Utterance(part))]
    return lexicon.cue("about_talking").sub("", " ".join(kept))


def _substance(said: Utterance) -> list[str]:
    rest = said.normalized
    for idle in (pattern("padding"), *map(lexicon.cue, ("about_talking", "agreement", "about_thanks"))):
        rest = idle.sub("", rest)
    courtesies = lexicon.word_set("courtesies")
    words = (word for word in rest.split() if word.isalpha() and len(word) > 2)
    return [word for word in words if word not in courtesies and word not in _SMALL_WORDS]


def _lookalike_of_a_change(said: Utterance) -> str:
    """These would be urgent, and "cancel my newsletter" is not."""
    if _has("after_the_fact", said) and not (said.has("wants") or said.has("polite_request")):
        return "delivery"
    if said.has("about_order") or said.order_number:
        return ""
    if _has("account", said):
        return "account"
    return "payment" if _has("not_a_delivery_address", said) and _has("payment", said) else ""


def _name(said: Utterance, intent: Intent) -> tuple[str, bool]:
    """The subject, and whether it is sure."""
    name = _SUBJECTS.get(intent.label) or _SUBJECTS.get(intent.name, "")
    is_of_the_rule = intent.name == "question" and intent.is_certain and intent.label != "question.shop"
    if not is_of_the_rule and not said.claims_a_fault:
        if _has("address", said) and not _has("not_a_delivery_address", said) and name != "cancellation":
            return "address", True
        if _has("stops_the_parcel", said) and name not in ("address", "order_change", "exchange"):
            return "cancellation", True
        if _has("order_change", said):
            return "order_change", True
    if name == "return" and _has("refund", said) and not (said.reason or said.has("about_returning")):
        return "refund", intent.is_confident
    if name == "return" and (said.claims_a_fault or _has("fault", said)):
        return "fault", True
    is_a_swap = name == "exchange" or (name not in (*_CHANGES, "fault") and _has("another_choice", said))
    if is_a_swap and _has("unshipped", said) and not said.has("about_money"):
        return "order_change", True
    if name == "return" and _has("unshipped", said) and not _has("in_hand", said):
        return "cancellation", intent.is_confident
    told = next((each for each in _BY_A_WORD if _has(each, said)), None)
    if not (intent.is_confident or told or name in _CHANGES) and (is_a_swap or _has("own_slip", said)):
        return "address" if _has("dwelling", said) else "exchange", False  # The orders tell if it has left.
    if intent.is_confident and (is_of_the_rule or name not in ("", "question")):
        return name, name != "other"
    if intent.name == "smalltalk" and intent.is_confident:
        return "", False
    if told and not (told == "payment" and name == "order_change" and not said.has("about_mine")):
        is_general = name == "question" and intent.is_confident and not said.has("about_mine")
        if not (is_general and told in ("cancellation", "refund", "delivery")):
            return told, said.has("about_mine") or told == name
    if name == "question" and (said.names_goods or said.has("asks_a_detail")):
        name = "question" if said.has("about_policy") else "product"
    return name, bool(name) and intent.is_confident and said.may_be_a_question
