"""Tells the wishes that resemble a return or a help question: another variant or address, a product, a label.

The classifier's guess at one of these stands only if the message has the makings of it.
"""

from assistant.language.guided.labels import IDLE, Intent
from assistant.language.guided.postal import read_address
from assistant.language.guided.utterance import Utterance, heard
from assistant.language.guided.variants import wish_in


def wish_of(said: Utterance, guess: Intent) -> Intent | None:
    if said.asks_for_a_person or (guess.name in ("remember", "recall", "forget") and said.has("on_notes")):
        return None
    if _is_about_a_price_paid(said, guess):
        return Intent("question.discount")
    if said.has("return_label") and not (said.claims_a_fault or said.has("swapping")):
        return None if _is_about_the_rule(said) else Intent("return_label")
    if _wants_another_address(said, guess):
        if said.has("deletes_a_note") and not said.has("about_order"):
            return Intent("forget")  # A move is also why a note no longer holds.
        return Intent("question.address" if _is_about_the_rule(said) else "change_address")
    if said.has("says_cancel") and guess.name in ("cancel_order", "question") and _is_about_the_rule(said):
        return Intent("question.cancel")
    if said.has("asks_of_fit") and is_a_shopper(said):
        is_on_stock = said.has("about_products") or said.has("stock")
        return Intent("product" if is_on_stock and said.names_goods else "question.shop")
    if _wants_another_variant(said, guess):
        return Intent("question.exchange" if _is_about_the_rule(said) else "exchange")
    if _asks_about_a_product(said, guess):
        return Intent("product", 1.0 if said.has("stock") else guess.confidence)
    return None


def is_a_shopper(said: Utterance) -> bool:
    """Nothing in the message speaks of a purchase that was made."""
    cues = ("about_mine", "about_a_purchase_made", "was_sent", "swapping", "about_action", "about_returning")
    return not (said.order_number or said.claims_a_fault or any(map(said.has, cues)))


def blames_the_goods(said: Utterance) -> bool:
    """ "The 42 instead of the 40" is the shop's mistake only if that is what it sent."""
    if said.reason != "wrong_item":
        return said.claims_a_fault
    if said.has("too_small") or said.has("too_big") or said.has("own_mistake"):
        return False
    is_a_wish = any(map(said.has, ("swapping", "about_changing", "asks_for_one")))
    sent = any(heard(each.text).has("was_sent") for each in said.clauses if each.reason == "wrong_item")
    return sent or said.has("shops_mistake") or not (is_a_wish or said.has("instead_of"))


def _is_about_the_rule(said: Utterance) -> bool:
    """As in "are exchanges free?" or "can one cancel?", which ask for nothing to be done."""
    if (
        said.order_number
        or read_address(said.text).parts
        or not (said.may_be_a_question or said.has("about_warranty"))
    ):
        return False
    if said.has("any_purchase") or (
        said.has("what_if") and said.has("supposition") and not said.has("if_in_time")
    ):
        return not said.has("about_a_purchase_made")
    is_theirs = any(
        map(said.has, ("own_goods", "about_a_purchase_made", "too_small", "too_big", "this_case"))
    )
    return not (is_theirs or wish_in(said.text)) and (said.has("of_anyone") or said.has("on_cost"))


def _is_about_a_price_paid(said: Utterance, guess: Intent) -> bool:
    if (
        said.has("says_cancel")
        or said.has("give_back")
        or (said.claims_a_fault and not said.has("about_discounts"))
    ):
        return False
    return said.has("missed_discount") or (guess.label == "question.discount" and said.has("about_discounts"))


def _wants_another_address(said: Utterance, guess: Intent) -> bool:
    other_subjects = (
        "other_address",
        "says_delivered",
        "invoice",
        "billing",
        "pickup_point",
        "about_returning",
    )
    if any(map(said.has, other_subjects)) or said.reason in ("damaged", "defective", "missing"):
        return False
    if said.has("says_cancel") and not said.has("keep_request"):
        return False
    if said.has("other_destination") or said.has("has_moved") or read_address(said.text).is_whole:
        return not (said.has("for_the_future") or said.has("account_page"))
    if said.has("redirection"):
        return not (guess.name == "question" and said.is_a_question and not said.has("refers_back"))
    return guess.label == "change_address" and (
        said.has("about_address") or bool(read_address(said.text).parts)
    )


def _wants_another_variant(said: Utterance, guess: Intent) -> bool:
    if (
        blames_the_goods(said)
        or said.has("demands_a_refund")
        or said.has("no_exchange")
        or said.has("withdraws")
    ):
        return False
    if said.has("about_pending_refund") or said.has("exchange_under_way") or said.has("adds_to_order"):
        return False
    if said.has("says_cancel") and not said.has("keep_request"):
        return False
    if said.has("swapping") and guess.name not in ("other", "history", "human", "refund_status"):
        return not said.has("asks_deadline") and guess.label != "question.window"
    if said.has("exchange"):
        return True
    is_for_one = wish_in(said.text) or said.has("other_variant")
    if not is_for_one or (said.has("stock") and not said.reason):
        return False
    asks = said.has("asks_for_one") and not (said.has("about_returning") or said.has("wants_refund"))
    is_a_change = any(map(said.has, ("about_changing", "instead_of", "rather")))
    is_a_change |= (
        wish_in(said.text).turns_one_down
        and asks
        and not said.has("was_sent")
        and (said.has("names_the_order") or said.has("about_a_purchase_made"))
    )
    if is_a_change and wish_in(said.text).turns_one_down and said.has("about_a_purchase_made"):
        return not (said.has("about_returning") or said.has("wants_refund"))
    is_unhappy = said.reason in ("changed_mind", "wrong_item") or said.has("own_mistake")
    if guess.label == "exchange" and not said.has("give_back") and wish_in(said.text).sizes:
        return True
    is_likely = guess.label == "exchange" and guess.is_confident
    return (asks or is_a_change) and (is_unhappy or is_likely or (is_a_change and (asks or said.names_goods)))


def _asks_about_a_product(said: Utterance, guess: Intent) -> bool:
    if said.claims_a_fault or said.order_number or said.has("about_mine") or said.has("adds_to_order"):
        return False
    is_open = guess.name in {*IDLE, "question", "product", "change_order"} or not guess.is_confident
    if said.has("stock"):
        return is_open and (guess.name != "other" or not guess.is_confident or said.names_goods)
    if said.has("about_shop_services") or said.is_hypothetical:
        return False
    if is_open and said.has("for_a_gift") and (said.has("about_products") or said.has("budget")):
        return True
    if guess.label == "product":
        return said.names_goods or said.has("about_products") or bool(wish_in(said.text))
    is_theirs = said.has("about_a_purchase_made") or said.has("own_goods")
    return is_open and said.has("about_products") and said.names_goods and not is_theirs
