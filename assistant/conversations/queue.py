"""Which conversations wait for staff, and which of them comes first."""

from django.db.models import Case, F, Q, QuerySet, When
from django.db.models.functions import Coalesce

from assistant.models import Conversation

WITH_STAFF = ~Q(handover="")
AWAITS_REPLY = WITH_STAFF & Q(waiting_since__isnull=False, snoozed_at__isnull=True)
SNOOZED = Q(snoozed_at__isnull=False)  # Also those that wait for the customer, and have no `snoozed_until`.


def in_order(conversations: QuerySet[Conversation]) -> QuerySet[Conversation]:
    """The urgent, then the others that await a reply, each by its `due_by`. Then the rest, latest first."""
    is_urgent = AWAITS_REPLY & Q(urgent_by__isnull=False)
    due = Case(
        When(is_urgent & Q(reply_by__lt=F("urgent_by")), then="reply_by"),
        When(is_urgent, then="urgent_by"),
        When(AWAITS_REPLY, then=Coalesce("reply_by", "waiting_since")),
    )
    rank = Case(When(is_urgent, then=0), When(AWAITS_REPLY, then=1), default=2)
    return conversations.order_by(rank, due, "waiting_since", "-active_at", "pk")  # Deadlines often tie.
