"""Tells of an order's parcels, from its record and a carrier's MCP server, and passes trouble to staff."""

from assistant import Json
from assistant.language.guided.plain_words import clip, sentences
from assistant.language.guided.turn import Answer, CallsNeeded, Turn
from assistant.language.guided.wording import recognise

TOOL_SUFFIX = "__track_parcel"
MAX_PARCELS = 3  # Told in full. The others get only their number.
MAX_SCANS = 2
MAX_QUOTED_CHARACTERS = 120
_AS_LAST_SEEN = ("status", "last_event", "last_event_at")
# What is worth saying again to someone who asks again.
ESSENTIALS = {
    *("tracking_link", "estimated_on", "carrier_expects", "expected_on", "ship_by", "was_expected_on"),
    *("should_have_left", "delivered_on", "parcel_ready_for_pickup"),
}


def whereabouts(
    turn: Turn, order: Json, scans: list[str] | None = None, *, is_in_trouble: bool = False
) -> str:
    """A carrier's own scans are newer than the record, so their date replaces ours."""
    say, status = turn.say, order["status"]
    key = f"status_{status}" if say.knows(f"status_{status}") else "status_unknown"
    texts = [say(key, number=order["order_number"], date=say.date(order["ordered_on"]))]
    if status == "cancelled":
        return texts[0]
    delivery = order.get("delivery", {})
    if delivery.get("stage") == "being_cancelled":
        return f"{texts[0]} {say('being_cancelled')}"
    if order.get("delivered_on"):
        texts.append(say("delivered_on", date=say.date(order["delivered_on"])))
    parcels = [each for each in delivery.get("parcels", [])[:MAX_PARCELS] if isinstance(each, dict)]
    is_scanned = len(parcels) == 1 and "last_scan" in recognise(" ".join(scans or []))
    if is_scanned:  # Or its state would be told twice.
        parcels = [{name: fact for name, fact in parcels[0].items() if name not in _AS_LAST_SEEN}]
    texts += (text for parcel in parcels for text in _parcel(turn, parcel, order))
    told = {parcel.get("number") for parcel in parcels}
    if left := [number for number in order.get("tracking_numbers", []) if str(number) not in told]:
        texts.append(say("tracking", numbers=say.listing(list(map(str, left)))))
    if status == "shipped" and recognise(" ".join(texts)).isdisjoint({"tracking", "tracking_link"}):
        texts.append(say("no_tracking"))
    if (address := order.get("address", {})).get("is_pickup_point"):
        parts = (address.get(part) for part in ("address_2", "address_1", "postcode", "city"))
        place = clip(", ".join(filter(None, parts)), MAX_QUOTED_CHARACTERS)
        texts.append(say("pickup_point", place=place) if place else say("some_pickup_point"))
    texts += scans or []
    if is_in_trouble:  # Our estimate takes no account of what the customer reports.
        delivery = {name: fact for name, fact in delivery.items() if name != "estimated_on"}
    if not has_news(scans or []):
        texts[1:1] = _dates(turn, delivery)  # It is what they came for.
    return " ".join(texts)


def _parcel(turn: Turn, parcel: Json, order: Json) -> list[str]:
    say, texts = turn.say, []
    if number := parcel.get("number"):
        texts.append(say("tracking", numbers=f"{parcel.get('carrier', '')} {number}".strip()))
    if parcel.get("delivered_on") and not order.get("delivered_on"):
        texts.append(say("parcel_arrived_on", date=say.date(parcel["delivered_on"])))
    elif not order.get("delivered_on"):
        if parcel.get("shipped_on") and not parcel.get("last_event_at"):
            texts.append(say("parcel_left_on", date=say.date(parcel["shipped_on"])))
        if order["status"] != "delivered" and say.knows(key := f"parcel_{parcel.get('status')}"):
            texts.append(say(key))
        if at := parcel.get("last_event_at"):
            event = clip(parcel.get("last_event", ""), MAX_QUOTED_CHARACTERS).rstrip(".")
            texts.append(say("last_event" if event else "last_event_on", date=say.date(at), event=event))
    return [*texts, say("tracking_link", link=parcel["link"])] if parcel.get("link") else texts


def _dates(turn: Turn, delivery: Json) -> list[str]:
    say, trouble = turn.say, delivery.get("trouble")
    days = {name: say.date(day) for name, day in delivery.items() if name.endswith(("_on", "_by"))}
    days |= {name: say.day(delivery[name]) for name in ("estimated_on", "expected_on") if name in days}
    texts = []
    if "ship_by" in days and (
        delivery["stage"] != "preparing" or delivery.get("parcels", [{}])[0].get("delivered_on")
    ):
        texts.append(say("more_to_ship"))
    if trouble == "late_to_ship":
        texts.append(say("should_have_left", date=days["ship_by"]))
    elif delivery.get("stage") == "preparing":
        texts.append(
            say("ship_by", date=days["ship_by"])
            if delivery["ship_by"] >= _today(turn)
            else say("awaits_payment")
        )
    elif trouble == "stuck":
        texts.append(say("seems_stuck"))
    keys = {
        "estimated_on": "estimated_on",
        "expected_on": "carrier_expects",
        "was_expected_on": "was_expected_on",
    }
    return texts + [say(key, date=days[name]) for name, key in keys.items() if name in days]


def essentials(answer: Answer) -> str:
    """The link and the date in an answer on one order."""
    told = sentences(answer.text)
    if sum(any(key.startswith("status_") for key in recognise(each)) for each in told) != 1:
        return ""
    return " ".join(each for each in told if recognise(each) & ESSENTIALS)


def told_again(turn: Turn, answer: Answer) -> list[Answer]:
    """Asking for the link and then for the date is not insisting, though the answer is the same."""
    is_a_complaint = any(map(turn.latest.said.has, ("long_wait", "not_received", "anger")))
    is_in_time = not answer.phrases.isdisjoint({"estimated_on", "carrier_expects"})
    if is_a_complaint or not is_in_time or not (facts := essentials(answer)):
        return []
    return [Answer(f"{lead} {facts}") for lead in turn.say.wordings("as_it_stands")]


def offered_over(turn: Turn) -> Json:
    """What to tell `handoff`, if the last answer offered a person for a parcel."""
    phrases = turn.transcript.previous.phrases
    if "cannot_trace" in phrases:
        return {"parcel": "not_received"}
    return {"parcel": "late"} if "overdue" in phrases else {}


def pass_to_staff(turn: Turn, order: Json, trouble: str, facts: str) -> Answer:
    """A handoff ends the turn, so the customer is told the facts first. Staff get them from the records."""
    said = clip(turn.transcript.current.text, 250)
    reason = f"{turn.say('staff_order', number=order['order_number'])} {turn.say('staff_words', words=said)}"
    parcel = "late" if trouble == "late_to_ship" else trouble
    try:
        result = turn.call("handoff", reason=reason, order_number=order["order_number"], parcel=parcel)
    except CallsNeeded as needed:
        closing = "not_received_to_staff" if trouble == "not_received" else "trouble_to_staff"
        needed.text = f"{facts} {turn.say(closing)}"
        if trouble == "not_received" and not any(move.said.has("has_looked") for move in turn.topic.moves):
            needed.text += f" {turn.say('look_around')}"
        raise
    if "error" in result:
        return Answer(f"{facts} {turn.say('no_person')} {turn.say('contact_shop')}")
    return Answer(turn.say("confirm_on_card" if result.get("state") == "proposed" else "handed_off"))


def has_news(scans: list[str]) -> bool:
    return not recognise(" ".join(scans)).isdisjoint({"expected_on", "parcel_delivered"})


def latest_scans(turn: Turn, numbers: list[str]) -> list[str]:
    """If the shop has a server that answers in the documented form."""
    tool = next((name for name in sorted(turn.tools) if name.endswith(TOOL_SUFFIX)), None)
    if tool is None or not numbers:
        return []
    results = turn.call_each(tool, [{"tracking_number": number} for number in numbers[:MAX_SCANS]])
    return list(dict.fromkeys(_describe(turn, result) for result in results))


def _describe(turn: Turn, result: Json) -> str:
    say, today = turn.say, _today(turn)
    try:
        scan = result["result"]
        state = say(f"parcel_{scan['status']}")
        seen = say("last_scan", place=clip(scan["place"], 60), date=say.date(scan["last_scan_on"]))
        is_ahead = scan.get("expected_on") and scan["expected_on"] >= today
        expected = [say("expected_on", date=say.date(scan["expected_on"]))] if is_ahead else []
    except (KeyError, TypeError, ValueError, AttributeError):
        # An error, or another form: it is outside data.
        return say("no_scan")
    return " ".join([state, seen, *expected])


def _today(turn: Turn) -> str:
    return str(turn.transcript.turn.get("date", ""))[:10]
