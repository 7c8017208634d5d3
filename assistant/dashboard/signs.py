"""Reads in a conversation's words how each of the assistant's turns went, whichever model took it.

This is the only part of the dashboard that reads text. What it finds is kept in a `Gist`, which outlives it.
"""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from itertools import zip_longest

from assistant import Json
from assistant.dashboard.reading import Row
from assistant.harness.citations import admits_no_answer
from assistant.language import words
from assistant.language.guided.assent import is_only_courtesy
from assistant.language.guided.objections import is_an_objection
from assistant.language.guided.planner import MISSES
from assistant.language.guided.transcript import MAKER
from assistant.language.guided.utterance import heard
from assistant.language.guided.wording import recognise, without_quotation
from assistant.models import Catch, Event, Miss, Payload
from orders.actions.bulk import among

# Besides a `Miss`. A reply with no sign is an answer.
CITES_HELP = "cites_help"
COURTESY = "courtesy"  # "You're welcome" neither answers nor fails.
OBJECTION = "objection"  # Of a message: "This did not answer", pressed or typed under a page of the help.

COURTESY_CHARACTERS = 80
_GUIDED_PHRASES: dict[str, Collection[str]] = {
    Miss.SWITCHED_OFF: ("cannot", "no_person"),
    Miss.TOOL_FAILED: ("error", "order_unread", "still_failing"),
    Miss.NO_ORDER: ("order_not_found", "no_orders", "error_order_not_found"),
    Miss.NO_PRODUCT: ("no_product",),
    Miss.NO_ARTICLE: ("only_close", "do_not_know", "no_such_detail"),
    Miss.NOT_UNDERSTOOD: (*MISSES, "cannot_follow_up", "not_followed"),
    Miss.REPEATED: ("nothing_more", "nothing_new", "same_page", "at_a_loss"),
    COURTESY: ("welcome", "bye", "okay", "dropped", "nothing_done"),
}
_REFUSALS = {
    "order_not_found": Miss.NO_ORDER,
    "tool_off": Miss.SWITCHED_OFF,
    "tool_failed": Miss.TOOL_FAILED,
}
_NOT_UNDERSTOOD = re.compile(
    r"\bi(?: \w+){0,2} ?(?:not|n.t|cannot)(?: \w+){0,2} (?:understand|understood|follow)\b|\brephrase\b"
    r"|\bi.m not sure (?:i understand|i follow|what you)|\breformuler\b"
    r"|\bje ne (?:vous )?comprends pas|\bje n.ai pas (?:bien )?(?:compris|saisi)"
    r"|pas sure? de (?:bien )?comprendre"
)


def words_of(rows: Sequence[Row]) -> dict[int, Json]:
    """The contents of the messages and replies that are not erased, by their entries' ids."""
    ids = [row.id for row in rows if row.event in (Event.MESSAGE_RECEIVED, Event.MODEL_REPLIED)]
    stored = Payload.objects.filter(among("entry_id", ids)).values_list("entry_id", "text")
    return {entry_id: json.loads(text) for entry_id, text in stored}


def signs_in(rows: Sequence[Row], contents: Mapping[int, Json]) -> dict[int, str]:
    """By position. `rows` are one conversation's, in order."""
    signs, said = dict[int, str](), set[str]()
    message, calls, has_cited = "", list[Row](), False
    for row, following in zip_longest(rows, rows[1:]):
        content = contents.get(row.id, {})
        if row.event == Event.MESSAGE_RECEIVED:
            message, calls = content.get("text", ""), []
            if has_cited and is_an_objection(message):
                signs[row.position], has_cited = OBJECTION, False
        elif row.event == Event.TOOL_CALLED and row.actor_kind == "assistant":
            calls.append(row)
        elif row.event == Event.STAFF_REPLIED:
            has_cited = False
        elif content and is_an_answer(row, following):
            if sign := _sign_of(row, content, message, calls, said):
                signs[row.position] = sign
            has_cited = bool(content.get("sources"))
            said.add(content.get("text", ""))
    return signs


def is_an_answer(reply: Row, following: Row | None) -> bool:
    """`tools` leaves out invented names, and early entries lack it: the call that follows tells then."""
    is_call = following and (following.event, following.actor_kind) == (Event.TOOL_CALLED, "assistant")
    is_midway = reply.data.get("tools") or is_call or reply.data.get("catch") == Catch.WITHHELD
    return reply.event == Event.MODEL_REPLIED and not is_midway


def _sign_of(reply: Row, content: Json, message: str, calls: list[Row], said: set[str]) -> str:
    text = content.get("text", "")
    if content.get("picker") or any(call.data.get("decision") == "proposed" for call in calls):
        return ""
    if content.get("sources"):
        return CITES_HELP
    if reply.data.get("model") == MAKER:
        phrases = recognise(without_quotation(text))
        return next((sign for sign, keys in _GUIDED_PHRASES.items() if not phrases.isdisjoint(keys)), "")
    if reply.data.get("catch") == Catch.REPLACED:
        return Miss.MODEL_FAILED
    if calls and all(misses := list(map(_miss_of, calls))):
        return misses[-1]
    if not calls and 0 < len(message) <= COURTESY_CHARACTERS and is_only_courtesy(heard(message)):
        return COURTESY
    if text in said:
        return Miss.REPEATED
    if calls:  # "I can't find a refund on this order" is an answer.
        return ""
    folded = words.fold(text)
    if _NOT_UNDERSTOOD.search(folded):
        return Miss.NOT_UNDERSTOOD
    return Miss.NO_ARTICLE if admits_no_answer(text) else ""


def _miss_of(call: Row) -> str:
    """In a turn whose reply cites no help. A refusal that the records ground is an answer."""
    if call.data.get("decision") == "declined":
        return _REFUSALS.get(call.data.get("rule", ""), "")
    if call.data.get("tool") == "search_products" and not call.data.get("variants"):
        return Miss.NO_PRODUCT
    return Miss.NO_ARTICLE if call.data.get("tool") == "search_help" else ""
