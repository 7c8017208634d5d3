"""Checks the classifier's guess: an answer that would be odd if wrong needs a word that calls for it."""

from assistant.language.guided import lexicon
from assistant.language.guided.gist import gist
from assistant.language.guided.labels import IDLE, LIKELY, UNSURE, Intent
from assistant.language.guided.utterance import Utterance, heard

PROBABLE = 0.5
SHORT_WORDS = 3
SCOWLS = "🙄😡😠🤬😤👎"
_PARCEL = ("about_order", "about_tracking", "about_whereabouts", "about_waiting", "about_time", "arrival")
# By label, the cues of which the message must have one.
CORROBORATION = {
    "return": ("about_returning", "remedy", "trouble"),
    "order_status": (
        *_PARCEL,
        "not_received",
        "asks_for_news",
        "about_action",
        "about_a_purchase_made",
        "other_order",
    ),
    "cancel_order": ("about_cancelling", "about_stopping", "changed_mind", "about_order"),
    "recall": ("on_notes",),
    "remember": ("on_notes",),
    "forget": ("about_forgetting", "on_notes"),
    "history": ("on_the_past", "i_said"),
    "smalltalk.thanks": ("about_thanks", "praise"),
    "smalltalk.bye": ("farewell", "about_thanks"),
    "smalltalk.bot": ("about_machine", "about_you", "about_person", "about_talking", "who_are_you"),
    "smalltalk.abilities": ("abilities",),
}


def corroborated(said: Utterance, guess: Intent) -> Intent:
    if (
        said.has("no_contact")
        and guess.name in {"human", *IDLE}
        and not heard(gist(said)).has("about_person")
    ):
        return Intent("remember")
    if guess.label == "smalltalk.greeting" and said.has("closing"):
        return Intent("smalltalk.bye", guess.confidence)
    if guess.name in IDLE and said.has("what_next") and said.has("not_received"):
        return Intent("order_status", LIKELY)
    is_supported = _is_supported(said, guess)
    if guess.name in IDLE or not is_supported or guess.confidence < PROBABLE:
        if _is_upset(said, guess):
            return Intent("unsure.upset")
        if said.has("compliment") and not said.has("negated") and not said.is_a_question:
            return Intent("smalltalk.compliment")
    if is_supported:
        return guess
    if guess.name == "smalltalk" and (
        said.has("about_tracking") or said.has("long_wait")
    ):  # "Ah yes, the tracking".
        return Intent("order_status", LIKELY)
    return Intent(guess.label, min(guess.confidence, PROBABLE)) if guess.name == "cancel_order" else UNSURE


def _is_supported(said: Utterance, guess: Intent) -> bool:
    if guess.label in ("smalltalk.okay", "smalltalk.greeting"):
        cues = ("about_action", "about_time", "about_tracking", "what_next", "long_wait")
        if guess.label == "smalltalk.okay" and said.text.endswith("?"):  # "Amex ok?"
            return False
        return not any(map(said.has, cues)) and not any(map(lexicon.is_quality, said.words))
    if guess.label == "unsure.upset":
        return guess.is_confident
    if guess.label not in CORROBORATION or any(map(heard(gist(said)).has, CORROBORATION[guess.label])):
        return True
    if guess.name in ("return", "order_status"):  # People have endless words for a fault, or for a wait.
        is_telling = len(said.words) > SHORT_WORDS or said.is_a_question
        is_likely = guess.name == "order_status" or guess.confidence >= PROBABLE
        return (is_telling and is_likely) or said.names_goods or bool(said.reason or said.order_number)
    is_about_something = said.is_a_question or said.has("about_shopping") or said.names_goods
    return (
        guess.label in ("smalltalk.thanks", "smalltalk.bye")
        and guess.confidence >= PROBABLE
        and not is_about_something
    )


def _is_upset(said: Utterance, guess: Intent) -> bool:
    if said.has("about_refusal"):
        return False
    is_off_topic = guess.name == "other" and guess.is_confident  # "Tell me a joke".
    is_ironic = said.has("irony") and not said.has("about_thanks")
    is_ironic |= guess.label == "smalltalk.thanks" and said.has("long_wait") and not said.has("has_come")
    is_ironic |= any(face in said.text for face in SCOWLS)
    return said.has("anger") or is_ironic or (said.has("disagreement") and not is_off_topic)
