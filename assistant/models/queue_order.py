"""The queue's conditions and its order. They are here, beside the table, because an index repeats them."""

from django.db.models import Case, F, Q, When
from django.db.models.functions import Coalesce

WITH_STAFF = ~Q(handover="")
AWAITS_REPLY = WITH_STAFF & Q(waiting_since__isnull=False, snoozed_at__isnull=True)
SNOOZED = Q(snoozed_at__isnull=False)  # Also those that wait for the customer, and have no `snoozed_until`.

_IS_URGENT = AWAITS_REPLY & Q(urgent_by__isnull=False)
_RANK = Case(When(_IS_URGENT, then=0), When(AWAITS_REPLY, then=1), default=2)
_DUE = Case(
    When(_IS_URGENT & Q(reply_by__lt=F("urgent_by")), then="reply_by"),
    When(_IS_URGENT, then="urgent_by"),
    When(AWAITS_REPLY, then=Coalesce("reply_by", "waiting_since")),
)
# The urgent, then the others that await a reply, each by its `due_by`. Then the rest, latest first.
QUEUE_ORDER = (_RANK, _DUE, F("waiting_since"), F("active_at").desc(), F("id"))  # Deadlines often tie.
