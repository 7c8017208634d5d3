"""What cancellations, changes of address and exchanges share: their order, their card and their state.

No answer beside a card holds a question: code reads the next message as the answer to the card's own.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from assistant import Json
from assistant.language.guided.change_reactions import wants_money_instead
from assistant.language.guided.flows import articles, handoffs
from assistant.language.guided.flows.cards import WITHDRAW
from assistant.language.guided.flows.finding import find_order, look_up, typed_number
from assistant.language.guided.labels import CHANGES
from assistant.language.guided.topics import Move
from assistant.language.guided.turn import Answer, Interrupted, Turn

PENDING = ("awaiting_approval", "under_way")


def card_corrected(turn: Turn, tool: str) -> Json | None:
    """The card of that tool that was open when the topic began. It holds what was understood so far."""
    known = turn.transcript.as_of(turn.topic.moves[0].exchange)
    return next(reversed(known.changes("proposed", tool=tool)), None)


def order_for(turn: Turn, tool: str, moves: Sequence[Move], statuses: Collection[str]) -> Json:
    """`moves` are those that may name it. `statuses` are those in which the change is possible."""
    turn = replace(turn, topic=replace(turn.topic, moves=tuple(moves)))
    is_named = typed_number(turn) or any(
        move.said.names_goods or move.said.has("other_order") for move in moves
    )
    if (card := card_corrected(turn, tool)) and not is_named:
        return look_up(turn, card["order_number"])
    try:
        return find_order(turn, likely_statuses=statuses, offers_only_those=True)
    except Interrupted as interruption:
        if "offer_person" not in interruption.answer.phrases or "no_orders" in interruption.answer.phrases:
            raise
        # No order can be read, but the parcel may be about to leave, and staff may do better.
        raise Interrupted(to_staff(turn, tool)) from None


def to_staff(turn: Turn, tool: str, *orders: Json) -> Answer:
    """For a tool that is off, or is the shop's own. A handoff ends the chat, so it may only be offered."""
    caution = turn.say(f"not_yet_{tool}")
    if tool == "cancel_order":
        caution += f" {turn.say('formal_withdrawal')}"
    transcript = turn.transcript
    was_passed_on = any(each.is_handed_off for each in transcript.exchanges[:-1])
    is_busy = turn.is_in_passing or was_passed_on or transcript.has_declined_a_person
    if is_busy or "handoff" not in turn.tools:
        return turn.with_person(caution)
    summary = " ".join([turn.say(f"staff_{tool}"), *(status_of(turn, order) for order in orders)])
    return handoffs.hand_off(turn, summary, first=caution)


def status_of(turn: Turn, order: Json) -> str:
    key, date = f"status_{order['status']}", turn.say.date(order["ordered_on"])
    return turn.say(key if turn.say.knows(key) else "status_unknown", number=order["order_number"], date=date)


def proposed(turn: Turn, tool: str, order: Json, result: Json, understood: str) -> Answer:
    """The answer to a tool's result, whatever it is. `understood` says what the card holds."""
    if result.get("made_by_staff") or result.get("error") == "staff_card_stands":
        return Answer(turn.say("staff_card"))
    if result.get("error") == "conflicting_request":
        return turn.with_person(turn.say("other_request_first")).after(
            *_states(turn, order, (*PENDING, "completed"))
        )
    if "error" in result:
        return turn.failure(result)
    if result.get("state") != "proposed":
        return Answer(_state(turn, order, result | {"kind": tool}))
    review = turn.say("needs_staff") if result.get("needs_staff") else ""
    return Answer(" ".join(filter(None, (understood, turn.say("check_the_card"), review))))


def withdraw(turn: Turn, card: Json | None, success: str = "card_withdrawn") -> str:
    """The tool takes back all of an order's cards, so one of several is left to its own button."""
    shown = turn.transcript.as_of(turn.transcript.current)
    cards = [*shown.open_proposals(), *shown.changes("proposed")]
    if not card or card["request_id"] not in [each["request_id"] for each in cards]:
        return ""
    is_alone = sum(each["order_number"] == card["order_number"] for each in cards) == 1
    result = (
        turn.call(WITHDRAW, order_number=card["order_number"]) if is_alone and WITHDRAW in turn.tools else {}
    )
    if result.get("withdrawn"):
        return turn.say(success)
    is_staffs = result.get("kept") and not result.get("started_by_customer")
    return turn.say("staff_card") if is_staffs else turn.say("earlier_card", button=_way_out(turn, card))


def drop(turn: Turn) -> Answer:
    return Answer(withdraw(turn, _latest(turn), "left_as_it_was"))


def withdraw_for_money(turn: Turn) -> str:
    """An exchange that they have turned down must not stay open while its return is being filled in."""
    card, said = card_corrected(turn, CHANGES["exchange"]), turn.topic.said
    may_be_for_another = typed_number(turn) or said.has("other_order") or said.names_goods
    return withdraw(turn, card) if wants_money_instead(said) and not may_be_for_another else ""


def withdraw_in_doubt(turn: Turn) -> Answer:
    return Answer(turn.say("say_it_whole")).after(withdraw(turn, _latest(turn)))


def point_to_card(turn: Turn) -> Answer:
    return Answer(turn.say("confirm_it_there"))


def say_how_to_change(turn: Turn) -> Answer:
    how = turn.say("correct_it_there", button=_way_out(turn, _latest(turn)))
    return Answer(how, (turn.say("button_keep_card"), turn.say("button_drop_card")))


def tell_state(turn: Turn) -> Answer:
    """From the order's record, since a job or staff may have done it since the card was confirmed."""
    order = turn.call("lookup_order", order_number=_latest(turn)["order_number"])
    if "error" in order:
        return turn.failure(order)
    return standing(turn, order) or Answer(status_of(turn, order))


def undo(turn: Turn) -> Answer:
    if _latest(turn)["state"] == "awaiting_approval":
        return Answer(
            f"{turn.say('cannot_cancel', button=_way_out(turn, _latest(turn)))} {turn.say('still_waiting')}"
        )
    return turn.with_person(turn.say("cannot_undo"))


def standing(turn: Turn, order: Json) -> Answer | None:
    """Where each of the order's changes stands, if it has any."""
    if not (texts := _states(turn, order)):
        return None
    has_gone_wrong = _states(turn, order, ("failed", "refused"))
    return turn.with_person(" ".join(texts)) if has_gone_wrong else Answer(" ".join(texts))


def refund_of(turn: Turn, order: Json, from_returns: Answer) -> Answer | None:
    """Of an order with no return: what its changes give back. When a cancellation is paid is in the help."""
    answer = standing(turn, order)
    if not answer and order.get("status") == "cancelled" and "no_return" in from_returns.phrases:
        answer = turn.with_person(turn.say("no_refund_yet")).after(status_of(turn, order))
    is_cancelling = any(each.get("kind") == "cancel_order" for each in order.get("requests", []))
    if not answer or not (is_cancelling or order["status"] == "cancelled"):
        return answer
    offer = turn.with_person("") if answer.choices else Answer(turn.say("hope_it_helps"))
    page = articles.look_up(turn, closing=offer, query=turn.say("query_cancelled_refund"))
    return page.after(answer.text.removesuffix(offer.text).strip()) if page else answer


def with_pending(turn: Turn, answer: Answer) -> Answer:
    """An order's status alone would hide that it is being cancelled or changed."""
    orders = (each.content for each in turn.transcript.current.outcomes if each.tool == "lookup_order")
    told = [order for order in orders if order.get("order_number", "\0") in answer.text]
    return answer.after(*(text for order in told for text in _states(turn, order, PENDING)))


def _way_out(turn: Turn, card: Json) -> str:
    """The words on the button that drops this card."""
    return turn.say("card_keep_order" if card.get("tool") == "cancel_order" else "card_cancel")


def _latest(turn: Turn) -> Json:
    return turn.transcript.as_of(turn.transcript.current).latest_request()


def _states(turn: Turn, order: Json, states: Collection[str] = ()) -> list[str]:
    latest = {
        each["kind"]: each for each in order.get("requests", []) if each.get("kind") in CHANGES.values()
    }
    return [_state(turn, order, each) for each in latest.values() if not states or each["state"] in states]


def _state(turn: Turn, order: Json, request: Json) -> str:
    say, number, tool = turn.say, order["order_number"], request["kind"]
    if request["state"] != "completed":
        text = say(f"change_{request['state']}", what=say(f"what_{tool}", number=number))
        reason = request.get("staff_reason")
        return f"{text} {say('staff_reason', reason=reason)}" if reason else text
    if code := request.get("voucher_code"):
        progress = request.get("progress", {})
        if progress.get("stage") == "settled":
            return say("settled_replacement", settled_on=say.date(progress["settled_on"]))
        days = {name: say.date(day) for name, day in progress.items() if name.endswith("_by")}
        stage = f"stage_{progress.get('stage')}"
        return " ".join(
            [
                say("exchange_voucher", number=number, code=code),
                *([say(stage, **days)] if say.knows(stage) else []),
            ]
        )
    text = say(f"done_{tool}", number=number)
    if tool == "cancel_order" and float(request.get("amount") or 0):
        text += " " + say("goes_back", amount=say.amount(request["amount"], order["currency"]))
    return text
