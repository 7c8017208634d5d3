"""Decides what a message is after. The classifier does, but for what its wording settles beyond doubt."""

from assistant.language.guided import lexicon
from assistant.language.guided.gist import gist
from assistant.language.guided.guesses import corroborated
from assistant.language.guided.labels import IDLE, LIKELY, UNSURE, Intent
from assistant.language.guided.matters import matter_of
from assistant.language.guided.reader import Reader
from assistant.language.guided.return_questions import subject_of
from assistant.language.guided.utterance import Utterance, heard
from assistant.language.guided.wishes import blames_the_goods, wish_of
from assistant.language.guided.wording import button_pressed

BUTTONS = {
    "button_cancel": "cancel_order",
    "button_cancel_all": "cancel_order",
    "button_return_all": "return",
    "button_address": "change_address",
    "button_exchange": "exchange",
    "button_product": "product",
}
NODS = "👍👌🙏😊🙂❤"


def classify(said: Utterance, reader: Reader) -> Intent:
    if not said.words:
        is_a_nod = any(sign in said.text for sign in NODS)
        return Intent("smalltalk.okay") if is_a_nod else UNSURE
    if settled := reader.taught(said) or _settled_by_wording(said):
        return settled
    guess = reader.predict(said)
    if wish := wish_of(said, guess):
        return wish
    intent = guess.broader
    if matter := matter_of(said, intent):
        return matter
    if _asks_if_it_is_there(said, intent):
        return Intent("order_status")
    if _is_a_supposition(said, intent):
        return Intent("question.fault")
    if lookalike := _only_looks_like_a_return(said, intent):
        return lookalike
    if _asks_when_it_comes(said):
        return Intent("order_status")
    if _claims_a_fault(said, intent) or _tells_a_bad_fit(said, intent):
        return Intent("return")
    if _awaits_goods(said, intent):
        return Intent("order_status")
    intent = corroborated(said, intent)
    return intent if intent.is_confident and intent.name != "unsure" else _second_opinion(said, intent)


def _settled_by_wording(said: Utterance) -> Intent | None:
    if pressed := BUTTONS.get(button_pressed(said.text) or ""):
        return Intent(pressed)
    if said.order_number and len(said.words) <= 2 and not said.reason and not said.has("about_action"):
        return Intent("order_status", LIKELY)
    if said.has("demands_a_person"):
        return Intent("human")
    if said.has("still_wanted") and not said.is_a_question:
        return Intent("return")
    if said.is_only("asks_for_en") or said.is_only("asks_for_fr"):
        return Intent("smalltalk.greeting")
    if said.is_only("agreement") or not gist(said):
        return Intent("smalltalk.okay", LIKELY)
    if subject_of(said, is_returning=False):
        return Intent("question.shop")
    if said.has("asks_deadline") and not said.reason and not said.has("about_money"):
        return Intent("question.window")
    if said.has("order_contents") and not said.reason and not said.has("about_returning"):
        return Intent("order_status.contents")
    if said.has("says_sent_back") and not said.has("about_money") and not said.asks_for_a_person:
        return Intent("order_status")
    if said.has("follows_a_return") and said.reason in (None, "changed_mind") and not said.asks_for_a_person:
        return Intent("refund_status")
    is_a_reminder = said.has("about_whereabouts") or (said.has("withdrew") and said.has("about_waiting"))
    if said.has("withdraws") and not (said.is_hypothetical or is_a_reminder):
        return Intent("return")  # A statement with legal effect, which must never be missed.
    return None


def _second_opinion(said: Utterance, intent: Intent) -> Intent:
    """Where the classifier hesitates, a telling word decides."""
    if said.has("trouble") and said.names_goods:
        return Intent("return")  # Its next question, on the reason, is the one to ask.
    if said.has("about_refusal"):
        return Intent("refund_status")
    if intent.confidence >= LIKELY:
        return intent
    is_about_the_shop = said.names_goods or said.has("about_shopping") or said.has("about_policy")
    if is_about_the_shop and said.is_a_question and not said.has("about_mine"):
        return Intent("question.shop", LIKELY)
    return UNSURE


def _tells_a_bad_fit(said: Utterance, intent: Intent) -> bool:
    is_told = said.reason == "changed_mind" and (said.has("too_small") or said.has("too_big"))
    return is_told and intent.label == "question.shop" and not (said.is_a_question or said.has("lasting"))


def _asks_if_it_is_there(said: Utterance, intent: Intent) -> bool:
    """Of goods that were ordered, however long the story around the question."""
    is_asked = said.has("asks_if_there") and (said.is_a_question or said.has("asks_whether"))
    if not is_asked or said.reason or intent.name not in {"order_status", "question", *IDLE}:
        return False
    if any(map(said.has, ("about_money", "about_returning", "any_purchase", "says_cancel", "if_in_time"))):
        return False
    is_theirs = said.has("about_mine") or said.has("about_a_purchase_made")
    return is_theirs or (said.names_goods and (said.has("own_goods") or said.has("pickup_point")))


def _is_a_supposition(said: Utterance, intent: Intent) -> bool:
    if (
        said.has("asks_whether")
        and intent.name in ("order_status", "refund_status")
        and said.has("own_goods")
    ):
        return False  # The "if" of "tell me if my parcel has left" supposes nothing.
    if said.has("what_if") and not said.claims_a_fault:
        return intent.name in {"return", "order_status", "refund_status", "cancel_order", "unsure"}
    return said.is_hypothetical and intent.name in {"return", *IDLE}


def _awaits_goods(said: Utterance, intent: Intent) -> bool:
    """Only the order's status tells a late item from a missing one."""
    if not (said.has("never_came") or said.has("asks_where")) or said.reason or said.has("about_returning"):
        return False
    if intent.name == "return":
        return True
    if intent.name == "refund_status":
        return said.has("demands_a_refund") and not said.has("about_goods_sent_back")
    return (
        said.names_goods and (intent.name in IDLE or not intent.is_confident) and not said.has("about_money")
    )


def _asks_when_it_comes(said: Utterance) -> bool:
    """What is "still missing" is late, unless a parcel came without it."""
    is_a_claim = (
        said.has("packaging") or said.has("remedy") or any(each.is_shortfall for each in said.clauses)
    )
    return said.reason == "missing" and said.has("asks_when") and not is_a_claim


def _only_looks_like_a_return(said: Utterance, intent: Intent) -> Intent | None:
    if said.asks_for_a_person or (intent.name == "other" and intent.is_confident and not said.names_goods):
        return None
    if _is_an_accident(said):
        return Intent("accident")
    if said.has("redirection") and not said.reason and not said.has("about_returning"):
        return None if intent.name == "question" and said.is_a_question else Intent("change_order")
    faults = [clause.text for clause in said.clauses if clause.reason]
    is_harmless = said.has("all_is_well") and not said.has("exception")
    return Intent("smalltalk.no_harm") if faults and is_harmless and all(map(_is_packaging, faults)) else None


def _is_an_accident(said: Utterance) -> bool:
    """Damage that the customer caused. "My fault, I picked the wrong size" is none."""
    if said.reason in ("damaged", "defective"):
        return said.has("accident") or said.has("admission")
    return said.has("accident") and not said.reason and not said.is_hypothetical


def _is_packaging(clause: str) -> bool:
    return lexicon.has("packaging", clause) and not any(map(lexicon.is_good, clause.split()))


def _claims_a_fault(said: Utterance, intent: Intent) -> bool:
    """A fault is easily drowned by the rest of a long message, yet is nearly always its point."""
    if not said.claims_a_fault or said.has("about_pending_refund") or said.asks_for_a_person:
        return False
    if intent.name == "change_order" and not blames_the_goods(said):
        return False  # "Two instead of one"
    if intent.name == "refund_status" and said.has("about_goods_sent_back"):
        return False  # The fault is why they went back.
    faults = heard(" , ".join(clause.text for clause in said.clauses if clause.reason))
    if intent.name == "order_status" and intent.is_confident and faults.has("another_time"):
        return False
    names_it = faults.names_goods or faults.has("about_shopping")
    is_broken = said.reason in ("damaged", "defective")
    if intent.name == "human":
        if intent.is_confident and heard(gist(said)).has("about_person") and not said.has("remedy"):
            return False  # Someone who names a remedy may only be quoting staff.
        return names_it or not (said.has("about_person") or said.has("about_talking"))
    if intent.name == "other":
        return names_it or not intent.is_confident or said.reason == "missing"
    if any(clause.is_shortfall for clause in said.clauses):
        return intent.name != "refund_status" or faults.names_goods  # Money can fall short too.
    if not names_it and intent.is_confident and not heard(gist(said)).claims_a_fault:
        return False  # A figure of speech, in a long message that asks for something else.
    if intent.name == "question":  # "A cream for cracked heels", "is it leak-proof?"
        is_asked = faults.has("opens_a_question") and not faults.has("about_returning")
        return (names_it or not intent.is_confident) and faults.has("states_a_fact") and not is_asked
    if intent.name == "refund_status" and intent.is_confident:
        return is_broken and not said.has("was_promised")
    if intent.name == "cancel_order" or (
        intent.name in ("order_status", "change_order") and intent.is_confident
    ):
        return is_broken  # "My parcel is missing" is about its whereabouts.
    return intent.name not in ("forget", "recall", "history") or not intent.is_confident
