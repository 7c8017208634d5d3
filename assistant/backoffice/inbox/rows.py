"""What a list shows of each conversation. `parts/conversation_row.html` draws it."""

from dataclasses import dataclass, field

from django.db.models import Prefetch, Q, prefetch_related_objects

from assistant.models import Conversation, Entry
from orders.models import Customer


@dataclass
class Row:
    conversation: Conversation = field(repr=False)  # Its name would read the customer, for each poll.
    due: str
    assignee: str
    viewers: list[str]
    last_words: str = ""


def fill(rows: list[Row]) -> list[Row]:
    """Add each customer and their words, which are read only when the page is drawn."""
    conversations = [row.conversation for row in rows]
    prefetch_related_objects(conversations, Prefetch("customer", Customer.objects.select_related("trial_of")))
    wanted = Q(pk__in=[])
    for each in conversations:
        wanted |= Q(chain_id=each.chain_key, position=each.last_message_position)
    texts = {each.chain_id: each.text for each in Entry.objects.filter(wanted).select_related("payload")}
    for row in rows:
        row.last_words = texts.get(row.conversation.chain_key, "")
    return rows
