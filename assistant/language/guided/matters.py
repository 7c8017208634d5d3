"""Recognises what only staff can settle, though its words resemble those of a return or a help page."""

from assistant.language.guided.gist import gist
from assistant.language.guided.labels import IDLE, Intent
from assistant.language.guided.transcript import Exchange
from assistant.language.guided.utterance import Utterance, heard

# Each is also the name of its cue. The first that fits is taken.
SUBJECTS = ("other_address", "payment", "data", "compensation", "complaint", "invoice", "account")
# After these, customers go on to give what they think is needed.
AWAITING_STAFF = (
    "cannot_change",
    "cannot_payment",
    "cannot_discount",
    "cannot_invoice",
    "cannot_check_amount",
    "details_for_staff",
    "cannot_compensate",
    "no_return",
    "shop_refunded",
    "complaint",
)


def matter_of(said: Utterance, guess: Intent) -> Intent | None:
    is_about_notes = guess.name in ("remember", "recall", "forget") and said.has("on_notes")
    if said.asks_for_a_person or is_about_notes:
        return None
    if said.has("money_short") and not _is_about_goods(said):
        is_a_charge = said.has("charged") and not said.has("about_money")
        return Intent("question.payment" if is_a_charge else "refund_status.short")
    is_short = said.has("amount_differs") and said.has("about_money") and said.has("about_amounts")
    if is_short and not (said.reason or said.has("what_if") or said.has("give_back")):
        return Intent("refund_status.short")
    if said.has("says_delivered") and (said.has("not_received") or said.has("nowhere")):
        return None if said.reason in ("damaged", "defective") else Intent("order_status")
    if said.has("other_destination") and not said.has("about_returning") and not said.has("other_address"):
        is_past = said.has("says_delivered") or said.is_hypothetical or said.has("what_if")
        return None if is_past or _is_about_goods(said) else Intent("change_order")
    if said.has("order_change") and not (
        said.reason or said.has("says_cancel") or said.has("about_returning")
    ):
        return Intent("change_order")
    subject = next((name for name in SUBJECTS if said.has(name)), None)
    return Intent(f"question.{subject}") if subject and _is_the_point(subject, said, guess) else None


def adds_details(said: Utterance, guess: Intent, before: Exchange) -> bool:
    """After "I can't change an order", "two instead of one" is no wrong item, and "75011" no order."""
    if before.phrases.isdisjoint(AWAITING_STAFF) or said.may_be_a_question or guess.label == "unsure.upset":
        return False
    if guess.name == "question" and said.has("about_policy") and said.has("follows_on"):
        return False  # "And the delivery fees"
    if guess.name in ("return", "order_status", "refund_status"):
        is_a_wish = "cannot_change" in before.phrases and said.has("instead_of") and not said.has("got")
        is_new = any(map(said.has, ("about_whereabouts", "about_action", "not_received")))
        return is_a_wish or not (is_new or said.reason)
    return guess.name in ("other", "unsure") or (guess.name == "question" and not said.has("wants_to_know"))


def _is_about_goods(said: Utterance) -> bool:
    return said.claims_a_fault and said.names_goods and not said.has("was_refunded")


def _is_the_point(subject: str, said: Utterance, guess: Intent) -> bool:
    """Unlike the invoice of "the invoice says four glasses, and I got three"."""
    if _is_about_goods(said) or (guess.name == "cancel_order" and said.has("about_cancelling")):
        return False
    if subject == "complaint":
        is_a_claim = said.claims_a_fault and not said.has("no_return")
        return not (is_a_claim or said.has("never_came") or heard(gist(said)).has("about_action"))
    if subject in ("other_address", "payment", "data", "compensation"):
        return True
    if subject == "invoice" and said.has("asks_for_invoice"):
        return True
    if guess.name == "other":
        return not guess.is_confident or said.names_goods
    return guess.name in {*IDLE, "question", "change_order", "cancel_order"} or not guess.is_confident
