"""Which conversations wait for staff, and which of them comes first."""

from django.db.models import QuerySet

from assistant.models import Conversation
from assistant.models.queue_order import AWAITS_REPLY, QUEUE_ORDER, SNOOZED, WITH_STAFF

__all__ = ["AWAITS_REPLY", "SNOOZED", "WITH_STAFF", "in_order"]


def in_order(conversations: QuerySet[Conversation]) -> QuerySet[Conversation]:
    """The urgent, then the others that await a reply, each by its `due_by`. Then the rest, latest first."""
    return conversations.order_by(*QUEUE_ORDER)
