"""Reads what was said from the log itself. No copy is kept, so what is erased there is gone here."""

import json

from assistant.memory.passages import Passage
from assistant.memory.switch import past_pauses
from assistant.models import Conversation, Entry, Event
from orders.models import Customer

MAX_SEARCHED_MESSAGES = 10_000
MAX_SEARCHED_CHARACTERS = 3_000_000
MESSAGES_BEHIND_A_NOTE = 10
OUTSIDE_TEXTS_READ = 30
_ROLES: dict[str, str] = {
    Event.MESSAGE_RECEIVED: "customer",
    Event.MODEL_REPLIED: "assistant",
    Event.STAFF_REPLIED: "staff",
}


def earlier_messages(customer: Customer, current: Conversation | None) -> list[Passage]:
    """What the customer wrote or was shown, latest first, except while memory was off."""
    entries = Entry.objects.filter(customer=customer, event__in=list(_ROLES), payload__isnull=False)
    if current:
        entries = entries.exclude(chain_id=current.chain_key)
    rows = entries.order_by("-id").values_list("chain_id", "at", "event", "payload__text")
    messages, room, pauses = [], MAX_SEARCHED_CHARACTERS, past_pauses(customer)
    for chain_key, at, event, payload in rows[:MAX_SEARCHED_MESSAGES].iterator(500):
        if (room := room - len(payload)) < 0:
            break
        # A reply's payload also holds its calls and its reasoning, which the customer never saw.
        if (text := json.loads(payload).get("text")) and not any(start <= at <= end for start, end in pauses):
            messages.append(Passage(chain_key, at, _ROLES[event], text))
    return messages


def said_by_customer(conversation: Conversation, last_message_id: int) -> list[Entry]:
    """The latest messages, oldest first."""
    messages = conversation.entries.filter(
        event=Event.MESSAGE_RECEIVED, pk__lte=last_message_id, payload__isnull=False
    )
    return list(messages.reverse()[:MESSAGES_BEHIND_A_NOTE])[::-1]


def read_by_model(conversation: Conversation) -> list[str]:
    """The latest texts that reached the model from anyone but the customer."""
    entries = conversation.entries.filter(event__in=(Event.TOOL_CALLED, Event.STAFF_REPLIED))
    # The notes' own tools answer with ids. Naming them, and no others, keeps a new tool under suspicion.
    harmless = entries.filter(data__tool__in=("remember", "forget")).values("pk")
    latest = entries.exclude(pk__in=harmless).reverse()[:OUTSIDE_TEXTS_READ]
    return [json.dumps(each.content.get("result", each.text), ensure_ascii=False) for each in latest]
