"""Passes the conversation to a person, with the facts that they will need."""

from assistant import Json
from assistant.language.guided.flows.finding import find_order, recent_number, typed_number
from assistant.language.guided.flows.returns import start_return
from assistant.language.guided.flows.status import MAX_ORDERS, several_orders, unread
from assistant.language.guided.flows.tracking import offered_over
from assistant.language.guided.gist import gist
from assistant.language.guided.plain_words import clip
from assistant.language.guided.turn import Answer, CallsNeeded, Interrupted, Turn
from assistant.language.guided.utterance import heard

MAX_REASON = 1000
QUOTED_EXCHANGES = 3
TERSE_WORDS = 5


def ask_for_person(turn: Turn) -> Answer:
    wish = heard(gist(turn.topic.said))  # Without what it denies.
    is_asked_for = wish.has("about_person") and (wish.has("wants") or len(wish.words) <= TERSE_WORDS)
    has_a_cue = any(map(wish.has, ("about_person", "about_contact", "about_talking")))
    was_offered = "offer_person" in turn.transcript.previous.phrases
    is_asked_for |= was_offered and wish.has("wants") and len(wish.words) <= TERSE_WORDS
    is_named = (
        is_asked_for
        or wish.asks_for_a_person
        or (turn.topic.intent.is_confident and (has_a_cue or was_offered))
    )
    if not is_named and not turn.topic.intent.is_certain:  # A handoff cannot be taken back.
        return turn.with_person(turn.say("tell_me_more"))
    number = typed_number(turn) or recent_number(turn)
    about = turn.say("staff_order", number=number) if number else ""
    return _hand_off(turn, f"{turn.say('staff_person')} {about}".strip())


def out_of_answers(turn: Turn) -> Answer:
    return _hand_off(turn, turn.say("staff_stuck"))


def cancel_order(turn: Turn) -> Answer:
    if "handoff" not in turn.tools:
        return turn.with_person(turn.say("cannot"))
    is_explicit = any(heard(gist(move.said)).has("says_cancel") for move in turn.topic.moves)
    if not turn.topic.intent.is_confident and not is_explicit:
        return turn.menu(turn.say("not_sure"), first="button_cancel")
    if is_explicit and len(numbers := _to_cancel(turn)) > 1:
        return _cancel_several(turn, numbers)
    try:
        order = find_order(turn, likely_statuses=("pending",))
    except Interrupted as interruption:
        if turn.say("offer_person") not in interruption.answer.text:
            raise
        # No order can be read, but a cancellation is urgent and staff may do better.
        return _hand_off(turn, turn.say("staff_cancel_unknown"), first=turn.say("not_cancelled_yet"))
    if order["status"] == "cancelled":
        return Answer(_facts(turn, order))
    if order["status"] == "delivered" and turn.topic.said.has("give_back"):
        return start_return(turn)  # What was cancelled may be their holiday.
    if order["status"] != "pending" and not is_explicit:  # A handoff cannot be taken back.
        if order["status"] == "delivered" and any(
            move.said.reason == "changed_mind" for move in turn.topic.moves
        ):
            return start_return(turn)
        return turn.menu(turn.say("not_sure"), first="button_cancel")
    total = turn.say.amount(order["total"], order["currency"])
    return _ask_staff_to_cancel(turn, f"{turn.say('staff_cancel', total=total)} {_facts(turn, order)}")


def _to_cancel(turn: Turn) -> list[str]:
    """Goods named together may well be one to cancel and one to keep, so only numbers and picks count."""
    return several_orders(turn) if turn.topic.said.order_number or turn.latest.asked == "ask_order" else []


def _cancel_several(turn: Turn, numbers: list[str]) -> Answer:
    read = numbers[:MAX_ORDERS] if "lookup_order" in turn.tools or turn.is_guest else []
    orders = turn.call_each("lookup_order", [{"order_number": number} for number in read])
    facts = [
        unread(turn, number, order) if "error" in order else _facts(turn, order)
        for number, order in zip(read, orders, strict=True)
    ]
    if len(read) == len(numbers) and all(order.get("status") == "cancelled" for order in orders):
        return Answer(" ".join(facts))
    wish = turn.say("staff_cancel_several", numbers=turn.say.listing(numbers))
    return _ask_staff_to_cancel(turn, " ".join([wish, *facts]))


def _facts(turn: Turn, order: Json) -> str:
    key = f"status_{order['status']}"
    date = turn.say.date(order["ordered_on"])
    return turn.say(key if turn.say.knows(key) else "status_unknown", number=order["order_number"], date=date)


def _ask_staff_to_cancel(turn: Turn, summary: str) -> Answer:
    caution = f"{turn.say('not_cancelled_yet')} {turn.say('formal_withdrawal')}"
    return Answer(f"{_hand_off(turn, summary, first=caution).text} {turn.say('formal_withdrawal')}")


def as_the_help_says(turn: Turn, title: str) -> Answer:
    return _hand_off(turn, turn.say("staff_referred", title=title))


def _hand_off(turn: Turn, summary: str, *, first: str = "") -> Answer:
    """A handoff ends the turn, so what the customer must know is said `first`."""
    recent = [exchange.text for exchange in turn.transcript.exchanges if exchange.text]
    words = " / ".join(clip(text, 250) for text in recent[-QUOTED_EXCHANGES:])
    reason = clip(f"{summary} {turn.say('staff_words', words=words)}", MAX_REASON)
    try:
        result = turn.call("handoff", reason=reason, **offered_over(turn))
    except CallsNeeded as needed:
        needed.text = first
        raise
    if "error" in result:
        return Answer(f"{turn.say('no_person')} {turn.say('contact_shop')}")
    return Answer(turn.say("confirm_on_card" if result.get("state") == "proposed" else "handed_off"))
