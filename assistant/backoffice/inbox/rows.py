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
    words: str = ""  # Those that stated the matter.
    are_staffs_words: bool = False  # Staff wrote first.
    follow_up: Entry | None = None


def fill(rows: list[Row]) -> list[Row]:
    """Add each customer and their words, which are read only when the page is drawn."""
    conversations = [row.conversation for row in rows]
    prefetch_related_objects(conversations, Prefetch("customer", Customer.objects.select_related("trial_of")))
    wanted = Q(pk__in=[])
    for each in conversations:
        positions = {_stating_position(each), each.follow_up_position or 0}
        wanted |= Q(chain_id=each.chain_key, position__in=positions)
    entries = Entry.objects.filter(wanted).select_related("payload")
    found = {(each.chain_id, each.position): each for each in entries}
    for row, each in zip(rows, conversations, strict=True):
        stating = found.get((each.chain_key, _stating_position(each)))
        row.words = stating.text if stating else ""
        row.are_staffs_words = bool(stating and stating.actor_kind == "staff")
        row.follow_up = found.get((each.chain_key, each.follow_up_position or 0))
    return rows


def _stating_position(conversation: Conversation) -> int:
    """The last message stands in, until the conversation has been triaged once."""
    if conversation.triaged_revision:
        return conversation.stating_position or 0
    return conversation.last_message_position
