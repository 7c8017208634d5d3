"""Cancels a whole order that has not shipped. Once it has, a return is offered."""

from assistant import Json
from assistant.language.guided.flows import changes
from assistant.language.guided.flows.returns import start_return
from assistant.language.guided.flows.status import MAX_ORDERS, awaited_in_vain, several_orders, unread
from assistant.language.guided.gist import gist
from assistant.language.guided.titles import NOUN, Titles
from assistant.language.guided.turn import Answer, Turn
from assistant.language.guided.utterance import heard

TOOL = "cancel_order"


def cancel_order(turn: Turn) -> Answer:
    moves = turn.topic.moves
    is_explicit = any(heard(gist(move.said)).has("says_cancel") for move in moves)
    if not turn.topic.intent.is_confident and not is_explicit:
        return turn.menu(turn.say("not_sure"), first="button_cancel")
    # Goods named together may well be one to cancel and one to keep, so only numbers and picks count.
    may_be_several = is_explicit and (turn.topic.said.order_number or turn.latest.asked == "ask_order")
    if may_be_several and len(numbers := several_orders(turn)) > 1:
        return _cancel_several(turn, numbers)
    order = changes.order_for(turn, TOOL, moves, ("pending",))
    has_changed_mind = any(move.said.reason == "changed_mind" or move.said.has("give_back") for move in moves)
    if (
        order["status"] == "delivered"
        and has_changed_mind
        and (not is_explicit or turn.topic.said.has("give_back"))
    ):
        return start_return(turn)  # What was cancelled may be their holiday.
    if order["status"] == "delivered" and _is_for_a_part(turn, order):
        return start_return(turn)
    if late := awaited_in_vain(turn, order):
        return late
    card = changes.card_corrected(turn, TOOL)
    if order["status"] == "pending" and _is_for_a_part(turn, order):
        offer = turn.with_person(turn.say("only_whole"))
        whole = (turn.say("button_cancel_all", number=order["order_number"]),) if TOOL in turn.tools else ()
        return Answer(offer.text, offer.choices + whole).after(changes.withdraw(turn, card))
    is_wrong_order = (
        card and card["order_number"] != order["order_number"] and not turn.topic.said.has("addition")
    )
    withdrawn = (
        changes.withdraw(turn, card) if is_wrong_order and turn.topic.moves[0].said.has("correction") else ""
    )
    if order["status"] == "pending" and TOOL not in turn.tools:
        return changes.to_staff(turn, TOOL, order)
    return _cancel(turn, order).after(withdrawn)


def _cancel(turn: Turn, order: Json) -> Answer:
    say, number = turn.say, order["order_number"]
    if order["status"] == "cancelled":
        return changes.standing(turn, order) or Answer(changes.status_of(turn, order))
    # The tool knows best whether all of it has left.
    is_open = TOOL in turn.tools and order["status"] != "delivered"
    result = turn.call(TOOL, order_number=number) if is_open else {"error": "already_shipped"}
    if result.get("error") == "already_shipped":
        if "create_return_voucher" not in turn.tools:
            return turn.with_person(say("shipped_too_late", number=number))
        offer = Answer(say("offer_return", number=number), (say("button_return_all", number=number),))
        return offer.after(say("shipped_too_late", number=number))
    understood = say("cancel_understood", number=number)
    if float(result.get("amount") or 0):
        understood += " " + say("would_go_back", amount=say.amount(result["amount"], order["currency"]))
    return changes.proposed(turn, TOOL, order, result, understood)


def _cancel_several(turn: Turn, numbers: list[str]) -> Answer:
    read, left = numbers[:MAX_ORDERS], numbers[MAX_ORDERS:]
    results = turn.call_each("lookup_order", [{"order_number": number} for number in read])
    orders = [each for each in results if "error" not in each]
    texts = [
        unread(turn, number, each) for number, each in zip(read, results, strict=True) if "error" in each
    ]
    if TOOL in turn.tools:
        still_open = (each for each in orders if each["status"] not in ("cancelled", "delivered"))
        turn.call_each(TOOL, [{"order_number": each["order_number"]} for each in still_open])
    elif left or texts or any(each["status"] == "pending" for each in orders):
        return changes.to_staff(turn, TOOL, *orders)
    answers = [_cancel(turn, order) for order in orders]
    closing = turn.say("check_the_card")
    texts += [each.text.replace(f" {closing}", "") for each in answers]
    if left:
        texts.append(turn.say("orders_left", numbers=turn.say.listing(left)))
    if any(closing in each.text for each in answers):
        texts.append(closing)
    return Answer(
        " ".join(texts), tuple(dict.fromkeys(choice for each in answers for choice in each.choices))
    )


def _is_for_a_part(turn: Turn, order: Json) -> bool:
    """ "Cancel my lamp order" names the order by its goods. "Cancel the lamp" spares the others."""
    if sum(line["quantity"] for line in order["lines"]) == 1:
        return False
    titles = Titles({line["line"]: line["title"] for line in order["lines"]})
    for said in (move.said for move in turn.topic.moves if move.asked != "ask_order"):
        if said.has("everything"):
            return False
        named = {line for match in titles.find(said.words) if match.score >= NOUN for line in match.lines}
        is_singled_out = any(map(said.has, ("out_of_the_order", "keeps"))) or not said.has("names_the_order")
        is_some = 0 < len(named) < len(order["lines"]) or (named and said.has("keeps"))
        if said.has("one_item") or (is_some and is_singled_out):
            return True
    return False
