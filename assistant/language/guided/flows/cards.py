"""Answers what is said about a request's card, and takes back a card that is no longer wanted.

Only a card's buttons confirm it, so an answer names the one to press. No answer holds a question: code reads
the next message as the answer to the card's own.
"""

from assistant import Json
from assistant.language.guided.remedies import REMEDIES
from assistant.language.guided.turn import Answer, Turn

WITHDRAW = "withdraw_proposal"
ARGUMENTS = ("order_number", "items", "reason", "fit", "comment")


def point_to_button(turn: Turn) -> Answer:
    card, *others = turn.transcript.as_of(turn.transcript.current).open_proposals()
    if others:
        text = f"{turn.say('several_cards')} {_which_button(turn)}"
        if turn.transcript.changes("proposed", tool="cancel_order"):  # Its way out has another name.
            return Answer(text)
        return Answer(turn.say("drop_a_card", button=turn.say("card_cancel"))).after(text)
    if "items" not in card:
        return Answer(f"{turn.say('card_still_open')} {_which_button(turn)}")
    # The same call brings the same card back to the end of the chat.
    result = turn.call("create_return_voucher", **_arguments(card))
    if "error" in result:
        return turn.failure(result)
    if result.get("state") != "proposed":
        return Answer(turn.say("already_waiting"))
    return Answer(f"{turn.say('card_again')} {_which_button(turn)}")


def left_by_another_model(turn: Turn) -> Answer | None:
    """Keep a card that another model made this turn. Rereading the message could add a worse one."""
    requests = turn.transcript.requests
    made = [each.content for each in turn.transcript.current.inherited if "request_id" in each.content]
    states = {requests.get(each["request_id"], each).get("state") for each in made}
    if "proposed" in states:
        return Answer(f"{turn.say('confirm_on_card')} {turn.say('send_the_rest')}")
    if "awaiting_approval" in states:
        return Answer(f"{turn.say('already_waiting')} {turn.say('send_the_rest')}")
    return None


def explain_remedies(turn: Turn) -> Answer:
    return Answer(turn.say("remedies_explained"))


def with_reminder(turn: Turn, answer: Answer) -> Answer:
    """After a question in passing. With an offer of a person, a "yes" must keep one meaning."""
    if not turn.transcript.open_proposals() or turn.say("button_person") in answer.choices:
        return answer
    return Answer(f"{answer.text} {turn.say('card_still_open')}", answer.choices)


def keep_goods(turn: Turn, shown: list[Json]) -> Answer:
    """Withdraw the card of a customer who keeps the goods. With several cards, the latest order's."""
    if shown:
        return Answer(_withdraw(turn, shown[0]["order_number"], "left_the_return", shown))
    text = turn.say("no_return_opened")
    return turn.with_person(text) if turn.latest.said.claims_a_fault else Answer(text)


def say_how_to_change(turn: Turn) -> Answer:
    """After a message that was not understood, say that the card is still open, and how to change it."""
    how = turn.say("how_to_change", button=turn.say("card_cancel"))
    return Answer(how, (turn.say("button_keep_card"), turn.say("button_drop_card"))).after(
        turn.say("card_still_open")
    )


def leave(turn: Turn) -> Answer:
    """The customer wants no return after all. What they have confirmed is for them to cancel."""
    known, said = turn.transcript.as_of(turn.transcript.current), turn.latest.said
    how = turn.say("cannot_cancel", button=turn.say("card_cancel"))
    is_under_way = turn.latest.asked not in (None, "see_card", "menu")  # A return that has no card yet.
    if is_under_way or known.open_proposals() or not (known.returns() or said.has("cancel_request")):
        return keep_goods(turn, [] if is_under_way else known.open_proposals())
    if known.returns("awaiting_approval"):
        return Answer(f"{how} {turn.say('still_waiting')}")
    if not (returns := known.returns()):
        return turn.with_person(how)  # Its card is in another conversation.
    if returns[-1]["state"] == "completed":
        return turn.with_person(turn.say("too_late_to_cancel"))
    return Answer(turn.say("nothing_to_cancel"))


def without(cards: list[Json], others: list[Json]) -> list[Json]:
    """Those of the cards, or of the calls that would make them, that differ from all the others."""
    return [card for card in cards if _contents(card) not in map(_contents, others)]


def _contents(card: Json) -> tuple[str, list[tuple[int, int]], str, str]:
    items = sorted((item["line"], item["quantity"]) for item in card.get("items", []))
    return card["order_number"], items, card.get("reason") or "", card.get("fit") or ""


def withdraw_stale(turn: Turn, corrected: list[Json], calls: list[Json]) -> str:
    """Withdraw a corrected card, and say so. A call on the same lines replaces it by itself."""
    asked_for = {(call["order_number"], item["line"]) for call in calls for item in call["items"]}
    for card in corrected:
        if asked_for.isdisjoint((card["order_number"], item["line"]) for item in card.get("items", [])):
            return _withdraw(turn, card["order_number"], "card_withdrawn", corrected)
    return ""


def _withdraw(turn: Turn, order_number: str, success: str, meant: list[Json]) -> str:
    """The tool takes back all of an order's cards, so those that were not meant are made again."""
    result = turn.call(WITHDRAW, order_number=order_number) if WITHDRAW in turn.tools else {}
    if result.get("started_by_customer"):
        return turn.say("own_card", button=turn.say("card_cancel"))
    if result.get("kept"):
        return turn.say("staff_card")
    shown = turn.transcript.as_of(turn.transcript.current).open_proposals()
    others = [card for card in shown if card["order_number"] == order_number and card not in meant]
    if result.get("withdrawn") and others:
        turn.call_each("create_return_voucher", [_arguments(card) for card in others])
        return f"{turn.say('card_withdrawn')} {turn.say('other_card_stands')}"
    if result.get("withdrawn"):
        return turn.say(success)
    return turn.say("earlier_card", button=turn.say("card_cancel"))


def _arguments(card: Json) -> Json:
    return {key: card[key] for key in ARGUMENTS if key in card}


def _which_button(turn: Turn) -> str:
    wish = turn.topic.intent.label.partition(".")[2]
    if wish in REMEDIES:
        return turn.say("press_button", button=turn.say(f"card_{wish}"))
    return turn.say("press_any", **{remedy: turn.say(f"card_{remedy}") for remedy in REMEDIES})
