"""Sums up old turns by code. It costs no model call, invents nothing, and cannot be talked into anything."""

from collections.abc import Sequence

from assistant import Json
from assistant.harness.history import QUOTE_CHARACTERS, Exchange, quotation
from assistant.language.llm.types import CustomerMessage, Fact, Message, Reply, ToolResult

KEPT = {
    "customer_said": 10,
    "customer_attached": 4,
    "assistant_last_said": 1,
    "staff_said": 4,
    "orders_discussed": 10,
    "settled_requests": 5,
}


def summarise(earlier: Json, dropped: Sequence[Exchange]) -> Json:
    """The latest of each kind, and always the customer's first message, which says why they came."""
    lists = {name: list(earlier.get(name, [])) for name in KEPT}
    for exchange in dropped:
        for name, item in filter(None, map(_worth_keeping, exchange.messages)):
            lists[name] = [*(other for other in lists[name] if other != item), item]
    return {
        "earlier_turns": earlier.get("earlier_turns", 0) + len(dropped),
        "customer_opened_with": earlier.get("customer_opened_with") or next(iter(lists["customer_said"]), ""),
        **{name: items[-KEPT[name] :] for name, items in lists.items() if items},
    }


def _worth_keeping(message: Message) -> tuple[str, object] | None:
    match message:
        case CustomerMessage(text):
            return "customer_said", quotation(text)
        case Reply(text) if text:  # The customer may be answering the question at its end.
            return "assistant_last_said", text[-3 * QUOTE_CHARACTERS :]
        case Fact("attachment", file):
            return "customer_attached", quotation(f"{file['type']} {file.get('name', '')}".strip())
        case Fact("staff_message", {"text": text}) if text:
            return "staff_said", quotation(text)
        case Fact("request", {"state": "completed" | "failed" | "refused"} as request):
            request = request | request.get("progress", {}) | {"request_id": None, "progress": None}
            known = {key: quotation(str(value)) for key, value in request.items() if value}
            return "settled_requests", known
        case ToolResult(_, "lookup_order", {"order_number": number}):
            return "orders_discussed", number
    return None
