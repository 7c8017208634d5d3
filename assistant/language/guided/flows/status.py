"""Says where an order or a refund stands, and until when goods can be returned."""

from collections.abc import Callable
from datetime import date
from functools import partial

from assistant import Json
from assistant.language.guided import lexicon, options
from assistant.language.guided.flows import own_goods, refunds, tracking
from assistant.language.guided.flows.finding import find_order, look_up, recent_number, typed_number
from assistant.language.guided.flows.returns import start_return
from assistant.language.guided.order_numbers import listed_order_numbers
from assistant.language.guided.plain_words import clip
from assistant.language.guided.titles import Titles
from assistant.language.guided.turn import Answer, Turn
from assistant.language.guided.utterance import Utterance, heard
from assistant.language.guided.wording import recognise

MAX_TASKS = 5
MAX_ORDERS = 3  # Answered in one reply. Any others are named as left.
PLAIN_WORDS = 6
MAX_LISTED_CHARACTERS = 300
SETTLING_DAYS = 4  # From the order. Until then, tracking that shows nothing is usual.
AWAITED_DAYS = 30  # Many shops call an order shipped for ever.
_AWAITED = ("pending", "shipped")
_STILL_WAITING = (
    *("not_received", "nowhere", "long_wait", "asks_where", "about_whereabouts"),
    *("says_sent_back", "says_stuck"),
)
_DATES = (
    "estimated_on",
    "carrier_expects",
    "expected_on",
    "parcel_delivered",
    "parcel_ready_for_pickup",
    "delivered_on",
)


def order_status(turn: Turn) -> Answer:
    is_about_all = turn.topic.said.has("all_orders") and not (
        typed_number(turn) or turn.topic.said.names_goods
    )
    if is_about_all and (overview := _every_order(turn)):
        return overview
    if several := _for_each_order(
        turn, partial(_one_of_several, turn), several_orders(turn) or _awaited(turn)
    ):
        return several
    says_delivered = _says(turn, "says_delivered")
    order = find_order(turn, likely_statuses=("delivered",) if says_delivered else _AWAITED)
    if order["status"] == "delivered" and not says_delivered and _misses_an_item(turn, order):
        return start_return(turn)
    is_shipped = order["status"] == "shipped"
    scans = tracking.latest_scans(turn, order.get("tracking_numbers") or []) if is_shipped else []
    if trouble := _trouble(turn, order, scans):
        facts = tracking.whereabouts(turn, order, scans, is_in_trouble=True)
        if _is_sure_of(turn, order, trouble) and _may_pass_on(turn):
            return tracking.pass_to_staff(turn, order, trouble, facts)
        return turn.with_person(
            f"{facts} {turn.say('cannot_trace' if trouble == 'not_received' else 'overdue')}"
        )
    facts = tracking.whereabouts(turn, order, scans)
    if order["status"] in _AWAITED and recognise(facts).isdisjoint(_DATES) and _says(turn, "about_time"):
        return turn.with_person(f"{facts} {turn.say('no_delivery_date')}")
    may_want_more = any(_says_more_than_where(move.said) for move in turn.topic.moves if not move.is_pick)
    is_on_time = not recognise(facts).isdisjoint(("estimated_on", "carrier_expects"))
    is_answered = is_on_time and turn.topic.intent.is_confident and not _says(turn, "long_wait", "anger")
    may_want_more &= not is_answered
    may_want_more |= "offer_person" in turn.transcript.previous.phrases and not turn.topic.said.is_a_question
    is_worried = _says(turn, "not_received", "nowhere", "says_delivered")
    return turn.with_person(facts) if is_worried or may_want_more else Answer(facts)


def awaited_in_vain(turn: Turn, order: Json) -> Answer | None:
    """For someone who wants their money for a late parcel: they have nothing to send back."""
    told = [heard(each.text) for each in turn.transcript.exchanges]
    is_awaited = any(said.has(cue) for said in told for cue in ("never_came", "long_wait", "asks_where"))
    is_late = not {"trouble", "was_expected_on"}.isdisjoint(order.get("delivery", {}))
    has_come = turn.latest.said.has("give_back") and not turn.latest.said.has("never_came")
    if order["status"] != "shipped" or not (is_late and is_awaited) or has_come:
        return None
    facts = tracking.whereabouts(turn, order, is_in_trouble=True)
    if _may_pass_on(turn):
        return tracking.pass_to_staff(turn, order, order["delivery"].get("trouble", "late"), facts)
    return turn.with_person(f"{facts} {turn.say('overdue')}")


def _says(turn: Turn, *cues: str) -> bool:
    return any(move.said.has(cue) for move in turn.topic.moves for cue in cues)


def _trouble(turn: Turn, order: Json, scans: list[str]) -> str | None:
    """By the records, or by the customer, who may have read the carrier's page since."""
    delivery = order.get("delivery", {})
    is_there = order["status"] == "delivered" or delivery.get("stage") == "delivered"
    is_there |= "parcel_delivered" in recognise(" ".join(scans)) or _says(turn, "says_delivered")
    if order["status"] == "cancelled":
        return None
    if is_there and _says(turn, "not_received", "nowhere"):
        return "not_received"
    if "trouble" in delivery and not tracking.has_news(scans):
        return str(delivery["trouble"])
    if order["status"] == "shipped" and _says(turn, "says_sent_back"):
        return "sent_back"
    if order["status"] == "shipped" and _says(turn, "says_stuck") and _age(turn, order) > SETTLING_DAYS:
        return "stuck"
    return "late" if "was_expected_on" in delivery and not tracking.has_news(scans) else None


def _is_sure_of(turn: Turn, order: Json, trouble: str) -> bool:
    """A handoff cannot be taken back. A parcel that no one follows may have arrived, and been forgotten."""
    if trouble == "not_received":
        return _says(turn, "says_delivered", "never_came")
    is_recorded = "trouble" in order.get("delivery", {})
    return (is_recorded and turn.topic.intent.is_confident) or _says(turn, *_STILL_WAITING)


def _age(turn: Turn, order: Json) -> int:
    today = str(turn.transcript.turn.get("date") or order["ordered_on"])
    return (date.fromisoformat(today[:10]) - date.fromisoformat(order["ordered_on"])).days


def _awaited(turn: Turn) -> list[str]:
    """With nothing to tell a few open orders apart, it is quicker to answer for each than to ask which."""
    said = turn.topic.said
    is_vague = len(turn.topic.moves) == 1 and not (
        typed_number(turn) or recent_number(turn) or said.names_goods
    )
    is_particular = _says(turn, "says_delivered", "says_sent_back", "says_stuck", "latest_order")
    if (
        not is_vague
        or is_particular
        or turn.transcript.is_a_task
        or not {"list_orders", "lookup_order"} <= turn.tools
    ):
        return []
    orders = turn.read("list_orders").get("orders", [])
    recent = (each for each in orders if each["status"] in _AWAITED and _age(turn, each) <= AWAITED_DAYS)
    numbers = [order["order_number"] for order in recent]
    return numbers if 1 < len(numbers) <= MAX_ORDERS and not own_goods.orders_named(turn, said) else []


def _for_each_order(
    turn: Turn, describe: Callable[[Json], Answer], numbers: list[str] | None = None
) -> Answer | None:
    """None unless the message is about several orders."""
    numbers = numbers or several_orders(turn)
    if len(numbers) < 2:
        return None
    answered, left = numbers[:MAX_ORDERS], numbers[MAX_ORDERS:]
    results = turn.call_each("lookup_order", [{"order_number": number} for number in answered])
    answers = [
        turn.with_person(unread(turn, number, order)) if "error" in order else describe(order)
        for number, order in zip(answered, results, strict=True)
    ]
    offer = turn.with_person("").text
    texts = [each.text.removesuffix(offer).strip() for each in answers]
    if left:
        texts.append(turn.say("orders_left", numbers=turn.say.listing(left)))
    text = " ".join(texts)
    return turn.with_person(text) if any(each.text.endswith(offer) for each in answers) else Answer(text)


def unread(turn: Turn, number: str, result: Json) -> str:
    is_unknown = result["error"] == "order_not_found"
    return turn.say("order_not_found" if is_unknown else "order_unread", number=number)


def several_orders(turn: Turn) -> list[str]:
    """Given by their numbers, by their goods, or as "both" of those offered."""
    if turn.transcript.is_a_task:
        return []
    said = turn.topic.said
    if turn.latest.asked == "ask_order" and (said.has("both") or said.is_only("all_of_them")):
        lists = (options.listed_in(each.answer) for each in reversed(turn.transcript.exchanges))
        return [label.partition(" ")[2] for label in next(filter(None, lists), [])]
    if said.order_number or not {"and", "et"} & set(said.words[1:]):
        return listed_order_numbers(said.text)
    return own_goods.orders_named(turn, said)


def order_meant(turn: Turn) -> Json | None:
    """The one order whose goods the message names."""
    numbers = [] if typed_number(turn) else own_goods.orders_named(turn, turn.latest.said)
    return look_up(turn, numbers[0]) if len(numbers) == 1 else None


def contents(turn: Turn) -> Answer:
    return _for_each_order(turn, partial(_contents_of, turn)) or _contents_of(turn, find_order(turn))


def _contents_of(turn: Turn, order: Json) -> Answer:
    say = turn.say
    lines = (f"{line['title']} ({line['quantity']})" for line in order["lines"])
    items = clip(", ".join(lines), MAX_LISTED_CHARACTERS)
    total = say.amount(order["total"], order["currency"])
    return Answer(say("order_contents", number=order["order_number"], items=items, total=total))


def _says_more_than_where(said: Utterance) -> bool:
    """The order's status may then be no answer."""
    if said.has("long_wait") or said.has("anger"):
        return True
    asks_where = any(map(said.has, ("about_whereabouts", "about_action", "about_tracking")))
    return len(said.words) > (PLAIN_WORDS * 2 if asks_where else PLAIN_WORDS)


def _one_of_several(turn: Turn, order: Json) -> Answer:
    facts = tracking.whereabouts(turn, order)
    is_overdue = not {"trouble", "was_expected_on"}.isdisjoint(order.get("delivery", {}))
    return turn.with_person(facts) if is_overdue else Answer(facts)


def _may_pass_on(turn: Turn) -> bool:
    """A handoff silences the assistant, so it is only offered while something else is under way."""
    transcript = turn.transcript
    is_busy = turn.is_in_passing or turn.topic.aside or turn.topic.paused or transcript.open_proposals()
    return "handoff" in turn.tools and not (
        is_busy or transcript.is_a_task or transcript.has_declined_a_person
    )


def _every_order(turn: Turn) -> Answer | None:
    """One sub-agent for each order, those still on their way first."""
    if not {"delegate", "list_orders", "lookup_order"} <= turn.tools:
        return None
    listing, say = turn.call("list_orders"), turn.say
    orders = sorted(
        listing.get("orders", []), key=lambda order: order["status"] not in ("pending", "shipped")
    )
    numbers = [order["order_number"] for order in orders[:MAX_TASKS]]
    if len(numbers) < 2:
        return None
    if "plan" in turn.tools:
        step = {"tool": "lookup_order"}
        turn.call(
            "plan", steps=[step | {"title": say("step_order", number=n), "order_number": n} for n in numbers]
        )
    reports = turn.call("delegate", tasks=[say("task_order", number=number) for number in numbers])
    if "error" in reports:
        return turn.failure(reports)
    lines = [
        report.get("answer") or say("task_failed", number=number)
        for number, report in zip(numbers, reports["tasks"], strict=True)
    ]
    closing = say("older_orders" if len(orders) > MAX_TASKS else "ask_me_more")
    return turn.quote(say("quote_orders"), "\n\n".join(lines), Answer(closing))


def refund_status(turn: Turn) -> Answer:
    if several := _for_each_order(turn, partial(_refund_of, turn)):
        return several
    requests = turn.transcript.returns()
    is_named = typed_number(turn) or turn.topic.said.names_goods
    if requests and not is_named and not own_goods.orders_named(turn, turn.topic.said):
        if "lookup_order" not in turn.tools:
            return Answer(_describe_return(turn, requests[-1], requests[-1]))
        order = look_up(turn, requests[-1]["order_number"])
    else:
        order = find_order(turn)
    is_untouched = not any(map(order.get, ("returns", "refunded_by_shop", "withdrawal_with_staff_since")))
    return (is_untouched and awaited_in_vain(turn, order)) or _refund_of(turn, order)


def _refund_of(turn: Turn, order: Json) -> Answer:
    known = [each for each in turn.transcript.returns() if each["order_number"] == order["order_number"]]
    returns = [*(order.get("returns") or known[-1:]), *order.get("goodwill", [])]
    if since := order.get("withdrawal_with_staff_since"):
        text = turn.say("withdrawal_with_staff", number=order["order_number"], date=turn.say.date(since))
        return turn.with_person(text)
    if not returns and (refunded := order.get("refunded_by_shop")):
        amount = turn.say.amount(refunded, order["currency"])
        return turn.with_person(turn.say("shop_refunded", number=order["order_number"], amount=amount))
    if not returns:
        return turn.with_person(turn.say("no_return", number=order["order_number"]))
    texts = list(dict.fromkeys(_describe_return(turn, each, order) for each in returns))
    texts += [
        turn.say("staff_reason", reason=each["staff_reason"]) for each in known if each.get("staff_reason")
    ]
    if waiting := [each for each in returns if each["state"] == "awaiting_approval"]:
        if back_at := turn.transcript.turn.get("staff_are_away_until"):
            texts.append(turn.say("staff_away", day=turn.say.day(back_at), time=back_at[11:16]))
        texts.append(_estimate(turn, waiting[-1]))
    may_want_a_person = any(_is_out_of_course(turn, each) for each in returns)
    return turn.with_person(" ".join(texts)) if may_want_a_person else Answer(" ".join(texts))


def _estimate(turn: Turn, request: Json) -> str:
    if request.get("is_overdue"):
        return turn.say("decision_overdue")
    if deadline := request.get("decide_by"):
        return turn.say("decision_by", date=turn.say.date(deadline), time=deadline[11:16])
    return turn.say("no_estimate")


def deadlines_of(turn: Turn, order: Json) -> Answer:
    deadlines = order.get("deadlines") or {}
    if days := deadlines.get("changed_mind_days"):
        periods = {"days": days, "months": deadlines["fault_months"]}
        return Answer(turn.say("window_from_delivery", number=order["order_number"], **periods))
    if not deadlines.get("changed_mind") or not deadlines.get("fault"):
        return Answer(turn.say("legal_window"))
    dates = {key: turn.say.date(deadlines[key]) for key in ("changed_mind", "fault")}
    texts = [turn.say("order_window", number=order["order_number"], **dates)]
    if deadlines.get("counted_from") == "order":
        texts.append(turn.say("counted_from_order"))
    if deadlines["changed_mind"] < str(turn.transcript.turn.get("date", "")):
        texts.append(turn.say("late_goes_to_staff"))
    return Answer(" ".join(texts))


def _misses_an_item(turn: Turn, order: Json) -> bool:
    """Whether an item is missing from the parcel. If the order has just one, the parcel never came."""
    if len(order["lines"]) == 1 and order["lines"][0]["quantity"] == 1:
        return False
    titles = Titles({line["line"]: line["title"] for line in order["lines"]})
    clauses = (clause.text for move in turn.topic.moves for clause in move.said.clauses)
    return any(lexicon.has("never_came", text) and titles.find(text.split()) for text in clauses)


def _describe_return(turn: Turn, request: Json, order: Json) -> str:
    say = turn.say
    key, progress = f"return_{request.get('state')}", request.get("progress") or {}
    if progress.get("is_goodwill"):
        key = "goodwill_granted"
    elif progress.get("stage") in ("to_settle", "settled") and "received_on" not in progress:
        key = "granted_without_parcel"
    texts = [say(key if say.knows(key) else "return_unknown", number=order["order_number"])]
    if request.get("state") == "completed":
        if request.get("voucher_code") and request.get("amount") and order.get("currency"):
            amount = say.amount(
                (progress if "fee_waived" in progress else request)["amount"], order["currency"]
            )
            texts.append(say("voucher", code=request["voucher_code"], amount=amount))
            if "fee" in request.get("sum", {}):
                texts.append(refunds.how_it_adds_up(turn, request, order["currency"]))
        if key != "goodwill_granted" and say.knows(remedy := f"remedy_{request.get('remedy')}"):
            texts.append(say(remedy))
        texts += _describe_progress(turn, request, order)
    return " ".join(texts)


def _describe_progress(turn: Turn, request: Json, order: Json) -> list[str]:
    say, progress = turn.say, request.get("progress") or {}
    facts = {name: say.date(day) for name, day in progress.items() if name.endswith(("_by", "_on"))}
    keys = [f"stage_{progress.get('stage')}"]
    if progress.get("stage") == "to_settle" and request.get("remedy") == "refund":
        keys = ["refund_due"]
    if progress.get("stage") == "settled":
        keys = [f"settled_{request.get('remedy')}"]
        if "credit_left" in progress:
            keys = ["credit_left"]
        facts["amount"] = say.amount(progress.get("credit_left", progress["amount"]), order["currency"])
    if progress.get("is_nothing_owed"):
        return [say("nothing_owed")]
    if "received_on" in progress:
        keys.insert(0, "goods_received_in_part" if progress["only_in_part"] else "goods_received")
    elif progress.get("stage") == "to_settle":
        keys.insert(0, "no_parcel")
    return [say(key, **facts) for key in keys if say.knows(key)]


def _is_out_of_course(turn: Turn, request: Json) -> bool:
    """Our records may lag behind a parcel or a bank, and only a person can look further."""
    progress = request.get("progress") or {}
    if progress.get("stage") == "to_settle":
        return bool(progress["settle_by"] < str(turn.transcript.turn.get("date", "")))
    return request["state"] in ("refused", "completed")
