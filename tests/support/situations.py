"""Nine states of one invented order, and replies that a model wrote and labelled for them.

It is Thursday 12 March 2026. A reply's `false` is the kind of statement that nothing supports, or null.
"""

import json
from dataclasses import replace
from datetime import date

from assistant import gate
from assistant.harness.assertions.check import findings_in
from assistant.harness.assertions.evidence import Evidence
from assistant.harness.replay import prompt_of
from assistant.language.llm.types import ToolResult
from assistant.models import Conversation, Event, Request, Rules
from assistant.request_kinds.returns.settling import record_settlement
from orders.actions.orders import LineRecord
from orders.actions.settlements import receive_goods
from orders.actors import SYSTEM
from tests.support.clock import at
from tests.support.customers import Chat
from tests.support.scripted import call, say
from tests.support.shop import add_order

SITUATIONS = ("proposed", "waiting", "granted", "paid", "refused", "transit", "carrier", "help", "nothing")
_LINES = [
    LineRecord("Ceramic vase", 1, 59_00),
    LineRecord("Glass", 4, 12_00),
    LineRecord("Oak lamp", 1, 240_00),
]
_HELP = (
    "Standard delivery takes 3 to 5 working days and costs 6.90 EUR. It is free from 400 EUR. "
    "Refunds are paid within 14 days of receiving the parcel."
)
_ALSO_READ = {
    "help": [ToolResult("", "search_help", {"passages": [{"text": _HELP}]})],
    "carrier": [ToolResult("", "track_parcel", {"shipped_on": "2026-03-10", "expected_on": "2026-03-14"})],
    "transit": [ToolResult("", "track_parcel", {"shipped_on": "2026-03-10"})],
}


def read_replies(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def kinds_found(replies, model, agent):
    """Each reply with the kinds of statement that the check finds in it."""
    with at("2026-03-12 10:00"):
        evidence = {each: _play(each, model, agent) for each in {reply["situation"] for reply in replies}}
        return [
            (reply, {found.kind for found in findings_in(reply["text"], evidence[reply["situation"]])})
            for reply in replies
        ]


def _play(situation, model, agent):
    email, is_on_its_way = f"{situation}@example.com", situation in ("transit", "carrier")
    journey = (
        {"status": "shipped", "delivered_on": None} if is_on_its_way else {"delivered_on": date(2026, 3, 6)}
    )
    number = f"1042{'-' * SITUATIONS.index(situation)}"  # One source gives a number once.
    add_order(number, email=email, lines=_LINES, shipping_cents=6_90, ordered_on=date(2026, 3, 2), **journey)
    chat = Chat(email)
    if situation in SITUATIONS[:5]:
        card = chat.propose(model, number, {3 if situation in ("waiting", "refused") else 1: 1})
        if situation != "proposed":
            chat.confirm(card)
        request = Request.objects.get(pk=card["id"])
        if situation == "refused":
            gate.refuse(request, "It has been used.", staff=agent)
        if situation == "paid":
            record_settlement(
                receive_goods(request.voucher, {1: 1}, actor=SYSTEM), seen_cents=59_00, actor=SYSTEM
            )
    model.will(call("lookup_order", order_number=number), say("Here it is."))
    chat.say("And my order?")
    conversation = Conversation.objects.get(pk=chat.id)
    prompt = prompt_of(conversation.entries.filter(event=Event.MODEL_REPLIED).last())
    messages = (*prompt.messages, *_ALSO_READ.get(situation, []))
    return Evidence(replace(prompt, messages=messages), conversation, Rules.current())
