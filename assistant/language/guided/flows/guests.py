"""Leads to the form on which an address is proved. Only that form checks a code."""

import re

from assistant.language.guided.flows import status
from assistant.language.guided.turn import Answer, Turn

# The harness puts dots in place of six digits while a code is awaited.
CODE = re.compile(r"•{6}|(?<![\w#])\d{3}[ -]?\d{3}(?!\w)")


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


def other_address(turn: Turn) -> Answer:
    turn.need_customer()
    if turn.transcript.has_just_signed_in:  # With that other address.
        return status.order_status(turn)
    return turn.with_person(turn.say("other_address"))
