"""Answers "where is my return label?". A label belongs to a voucher, so with none it starts a return."""

from assistant import Json
from assistant.language.guided.flows import articles
from assistant.language.guided.flows.finding import find_order, look_up, numbers_with, typed_number
from assistant.language.guided.flows.returns import start_return
from assistant.language.guided.turn import Answer, Turn

_GIVEN = ("label_link", "label_attached")
_LISTS = ("returns", "requests")  # An exchange has a voucher too.


def where_is_it(turn: Turn) -> Answer:
    turn.need_customer()
    asks_of_printing = turn.latest.said.has("printing")
    if asks_of_printing and any(not each.phrases.isdisjoint(_GIVEN) for each in turn.transcript.exchanges):
        return _without_a_printer(turn)
    order = _order_meant(turn)
    requests = _requests_of(order) if order else []
    if order and (awaited := [each for each in requests if "label" in each]):
        answer = _tell(turn, awaited, order)
        is_to_print = asks_of_printing and not answer.phrases.isdisjoint(_GIVEN) and not answer.choices
        return _without_a_printer(turn).after(answer.text) if is_to_print else answer
    standing = [each for each in requests if _stands(each)]
    has_more_to_return = order and any(line.get("returnable_quantity") for line in order["lines"])
    if not standing or (turn.topic.said.names_goods and has_more_to_return and not _is_open(standing[-1])):
        return start_return(turn)
    latest = standing[-1]
    if latest["state"] != "completed":
        return Answer(turn.say(f"label_once_{'confirmed' if latest['state'] == 'proposed' else 'approved'}"))
    if received_on := latest["progress"].get("received_on"):
        return Answer(turn.say("goods_received", received_on=turn.say.date(received_on)))
    return Answer(turn.say("no_label_needed", code=latest["voucher_code"]))


def in_place_of(turn: Turn, otherwise: Answer) -> Answer:
    """Whoever asks to return what is already on an open voucher needs that voucher, and its label."""
    orders = [each.content for each in turn.transcript.outcomes("lookup_order")[:1]]
    awaited = [each for order in orders for each in _requests_of(order) if "label" in each]
    if not awaited or any(line.get("returnable_quantity") for line in orders[0]["lines"]):
        return otherwise
    answer = _tell(turn, awaited, orders[0])
    return answer if turn.latest.said.has("a_label") else answer.after(turn.say("error_already_returned"))


def _without_a_printer(turn: Turn) -> Answer:
    found = articles.paragraphs_on(turn, "printing")
    return found or turn.with_person(turn.say("nothing_on_printing"))


def _order_meant(turn: Turn) -> Json | None:
    """None if no order is known to have a return."""
    if typed_number(turn):
        return find_order(turn)
    here = turn.transcript.returns("proposed", "awaiting_approval", "completed")
    numbers = [here[-1]["order_number"]] if here else numbers_with(turn, "has_open_return")
    if not numbers:
        return None
    return find_order(turn) if turn.topic.said.names_goods or len(numbers) > 1 else look_up(turn, numbers[0])


def _requests_of(order: Json) -> list[Json]:
    listed = (each for name in _LISTS for each in order.get(name, []) if isinstance(each, dict))
    return [
        each
        for each in listed
        if "progress" in each or "kind" not in each or each.get("before_shipping") is False
    ]


def _stands(request: Json) -> bool:
    if progress := request.get("progress"):
        return progress["stage"] not in ("cancelled", "expired")
    return request["state"] in ("proposed", "awaiting_approval")


def _is_open(request: Json) -> bool:
    return _stands(request) and request.get("progress", {}).get("stage") != "settled"


def _tell(turn: Turn, vouchers: list[Json], order: Json) -> Answer:
    say, texts, is_owed_one = turn.say, [], False
    for voucher in vouchers:
        label, progress, code = voucher["label"], voucher["progress"], voucher["voucher_code"]
        payer = progress.get("postage_payer")
        if "link" in label:
            texts.append(say("label_link", code=code, link=label["link"]))
        elif "attached" in label:
            texts.append(say("label_attached", code=code))
        else:
            is_owed_one |= payer == "shop"
            texts.append(say("no_label_yet" if payer == "shop" else "no_label_given", code=code))
        texts += [say(f"postage_{payer}")] if payer else []
        texts.append(say("send_by", send_by=say.date(progress["send_by"])))
    text = " ".join(dict.fromkeys(texts))
    closing = turn.with_person("") if is_owed_one else Answer(say("voucher_has_the_rest"))
    if any("none" in each["label"] for each in vouchers) and (sending := order.get("sending")):
        lead = f"{text} {say('quote_sending')}"
        return turn.quote(lead, f"{sending['return_address']}\n{sending['instructions']}", closing)
    return closing.after(text)
