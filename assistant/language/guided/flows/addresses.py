"""Changes where an order goes: reads the new address, asks for what it lacks, and shows it on a card."""

import re
from dataclasses import replace

from babel import Locale

from assistant import Json
from assistant.language.guided.change_reactions import ADDRESS_QUESTIONS
from assistant.language.guided.contrasts import keeps_a_denied_number, mended
from assistant.language.guided.flows import changes
from assistant.language.guided.postal import country_of, house_number_in, read_address
from assistant.language.guided.topics import Move
from assistant.language.guided.turn import Answer, Turn
from assistant.language.guided.utterance import heard

TOOL = "change_address"
PARTS = ("name", "address_1", "address_2", "postcode", "city", "region", "country")
LOCALITY = ("postcode", "city", "region", "country")
MOST_CHARACTERS = 100
TOWN_WORDS = 5


def change_address(turn: Turn) -> Answer:
    card = changes.card_corrected(turn, TOOL)
    moves = [  # A postcode is no order number, nor "Rose Lane" a product.
        replace(move, said=heard(read_address(move.said.text, is_asked=_is_expected(move, card)).rest))
        if not move.is_pick
        else move
        for move in turn.topic.moves
        if move.asked not in ADDRESS_QUESTIONS
    ]
    order = changes.order_for(turn, TOOL, moves, ("pending",))
    if order["status"] != "pending":
        return _too_late(turn, order)
    if TOOL not in turn.tools:
        return changes.to_staff(turn, TOOL, order)
    address = _understood(turn, order, card)
    if card and _is_lost_on(turn, card, order, address):
        return Answer(turn.say("ask_address", number=order["order_number"])).after(
            changes.withdraw(turn, card)
        )
    if question := _next_question(turn, order, address):
        return question.after(changes.withdraw(turn, card))
    withdrawn = changes.withdraw(turn, card) if card and card["order_number"] != order["order_number"] else ""
    result = turn.call(TOOL, order_number=order["order_number"], address=address)
    if result.get("error") == "already_shipped":
        return _too_late(turn, order | {"status": "shipped"})
    if (error := result.get("error")) in ("same_address", "invalid_address"):
        again = turn.say("ask_address", number=order["order_number"]) if error == "invalid_address" else ""
        lead = turn.say(error, address=_written(turn, address))
        return Answer(again).after(withdrawn or changes.withdraw(turn, card), lead)
    understood = turn.say("address_understood", number=order["order_number"], address=_written(turn, address))
    return changes.proposed(turn, TOOL, order, result, understood).after(withdrawn)


def _is_lost_on(turn: Turn, card: Json, order: Json, address: dict[str, str]) -> bool:
    """A correction that misses its mark was not understood, and the card must not outlive it."""
    said, shown = turn.topic.said, card.get("address", {})
    if keeps_a_denied_number(address, shown, said):
        return True
    is_the_same = all(address.get(name, "") == shown.get(name, "") for name in PARTS)
    is_repeated = "address_1" in read_address(said.text).parts and not said.has("negated")
    return is_the_same and card["order_number"] == order["order_number"] and not is_repeated


def _is_expected(move: Move, card: Json | None) -> bool:
    return move.asked in ADDRESS_QUESTIONS or bool(
        card and not move.asked and not move.said.has("about_order")
    )


def _understood(turn: Turn, order: Json, card: Json | None) -> dict[str, str]:
    """Each message adds to the last. A detail alone mends the card's address, or else the order's."""
    present = {name: value for name, value in order.get("address", {}).items() if name in PARTS}
    address: dict[str, str] = dict(card.get("address", {})) if card else {}
    for move in turn.topic.moves:
        if move.is_pick and move.asked == "ask_order":
            continue
        parts = dict(read_address(move.said.text, is_asked=_is_expected(move, card)).parts)
        parts = parts or _bare_answer(move)
        known = address or ({} if card else present)  # A card that the customer edited is not known here.
        if move.asked != "ask_address" and (corrected := mended(address, move.said)):
            address = corrected
        elif not parts and (number := house_number_in(move.said.text)) and "address_1" in known:
            address = known | {
                "address_1": re.sub(r"\d+\w*(?: bis| ter)?", number, known["address_1"], count=1)
            }
        elif "address_1" in parts and (move.asked != "ask_street" or "postcode" in parts):
            # Another street is another home, though one that corrects a card is in the same town.
            stays = "postcode" not in parts and "city" not in parts and (card or move.said.has("same_town"))
            address = {
                name: known[name] for name in ("name", *(LOCALITY if stays else ())) if name in known
            } | parts
        elif parts:
            is_a_move = (
                not address and "city" in parts and parts["city"].lower() != known.get("city", "").lower()
            )
            is_a_move |= not address and parts.keys() == {"country"}
            if {"postcode", "city"} <= parts.keys():
                known = {
                    name: value
                    for name, value in known.items()
                    if name not in LOCALITY or (name == "country" and not card and address)
                }
            address = parts if is_a_move else known | parts
    if "postcode" in address and (country := country_of(address, present.get("country", ""))):
        address["country"] = country
    return {name: address[name][:MOST_CHARACTERS] for name in PARTS if name in address}


def _bare_answer(move: Move) -> dict[str, str]:
    """A town or a street of no known shape, typed alone because it was asked for."""
    part = {"ask_town": "city", "ask_street": "address_1", "ask_postcode": "postcode"}.get(move.asked or "")
    text = move.said.text.strip(" .!")
    fits = re.fullmatch(r"(?=.*\d)[\w -]{3,10}" if part == "postcode" else r"[\w ,.'’-]+", text)
    is_plain = fits and len(move.said.words) <= TOWN_WORDS and not move.said.has("negation")
    return {part: text} if part and is_plain else {}


def _next_question(turn: Turn, order: Json, address: dict[str, str]) -> Answer | None:
    if not address.keys() & {"address_1", "postcode"}:
        return Answer(turn.say("ask_address", number=order["order_number"]))
    questions = {
        "address_1": "ask_street",
        "postcode": "ask_postcode",
        "city": "ask_town",
        "country": "ask_country",
    }
    key = next((key for part, key in questions.items() if part not in address), None)
    return (
        Answer(turn.say(key)).after(turn.say("address_so_far", address=_written(turn, address)))
        if key
        else None
    )


def _too_late(turn: Turn, order: Json) -> Answer:
    status = changes.status_of(turn, order)
    if order["status"] == "cancelled":
        return Answer(status)
    if order["status"] == "delivered":
        return turn.with_person(turn.say("address_too_late")).after(status)
    links = [each["link"] for each in order.get("delivery", {}).get("parcels", []) if "link" in each]
    advice = turn.say("redirect_there", link=links[0]) if links else turn.say("ask_the_carrier")
    return turn.with_person(f"{turn.say('address_too_late')} {advice}").after(status)


def _written(turn: Turn, address: dict[str, str]) -> str:
    town = " ".join(filter(None, (address.get("postcode"), address.get("city"))))
    code = address.get("country", "")
    country = Locale(turn.say.language).territories.get(code, code)
    lines = (*(address.get(name) for name in PARTS[:3]), town, address.get("region"), country)
    return ", ".join(filter(None, lines))
