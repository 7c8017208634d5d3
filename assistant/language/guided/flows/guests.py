"""Leads to the form on which an address is proved. Only that form checks a code."""

import re

from assistant.language.guided.flows import articles, products, status
from assistant.language.guided.labels import Intent
from assistant.language.guided.turn import Answer, Turn
from assistant.language.guided.utterance import heard

# The harness puts dots in place of six digits while a code is awaited.
CODE = re.compile(r"•{6}|(?<![\w#])\d{3}[ -]?\d{3}(?!\w)")
_OF_AN_ORDER = (
    *("about_mine", "about_a_purchase_made", "was_sent", "asks_where"),
    *("not_received", "long_wait", "withdraws", "about_tracking", "about_whereabouts"),
)


def about_the_form(turn: Turn) -> Answer | None:
    """The answer to a guest's message that was meant for the form, or that is about it."""
    said = turn.latest.said
    if not turn.is_guest or said.asks_for_a_person:
        return None
    is_about_a_code = said.has("proof_code") and not said.has("other_code")
    if "•" in said.text and CODE.search(said.text):
        return Answer(turn.say("code_in_form"))
    if not turn.awaits_proof:
        return None
    if CODE.search(said.text) and (is_about_a_code or len(said.words) <= 2):
        return Answer(turn.say("code_in_form"))
    if "@" in said.text:
        return Answer(turn.say("address_in_form"))
    if said.has("other_address"):
        return turn.with_person(turn.say("other_address_in_form"))
    if is_about_a_code or said.has("no_mail_came"):
        return turn.with_person(turn.say("no_code"))
    return turn.with_person(turn.say("proof_needed")) if said.has("about_the_form") else None


def before_buying(turn: Turn, intent: Intent) -> Answer | None:
    """Someone who has no order has no address to prove: the help answers on deliveries and returns."""
    said = turn.latest.said
    is_on_an_order = intent.name in ("order_status", "refund_status", "return")
    is_asked = said.may_be_a_question or said.has("wants_to_know") or said.has("about_time")
    is_on_the_window = intent.label == "question.window" or (
        intent.label == "question.fault" and said.has("about_time") and said.has("about_returning")
    )
    if not (is_on_an_order or is_on_the_window) or not is_asked or not _is_shopping(turn):
        return None
    subject = {"order_status": "delivery", "refund_status": "refund_delay"}.get(intent.name, "window")
    page = articles.look_up(turn, query=turn.say(f"query_{subject}"))
    answer = page or turn.with_person(turn.say("legal_window" if subject == "window" else "do_not_know"))
    goods = products.for_a_shopper(turn)
    return answer.after(goods.text) if goods else answer


def _is_shopping(turn: Turn) -> bool:
    said = turn.latest.said
    if not turn.is_guest or turn.topic.aside or said.order_number or said.claims_a_fault:
        return False
    for exchange in reversed(turn.transcript.exchanges):  # The latest sign either way decides.
        told = heard(exchange.text)
        if told.has("not_ordered") and not told.has("was_sent"):
            return True
        if told.order_number or told.reason or any(map(told.has, _OF_AN_ORDER)):
            return False
        if exchange.product_query or (told.has("supposition") and told.has("about_products")):
            return True
    return False


def other_address(turn: Turn) -> Answer:
    turn.need_customer()
    if turn.transcript.has_just_signed_in:  # With that other address.
        return status.order_status(turn)
    return turn.with_person(turn.say("other_address"))
