"""The customer's message that a fix starts from. `?asked=` gives its id, to keep their words out of URLs."""

from django.http import HttpRequest

from assistant import audit
from assistant.backoffice.pages import actor_of, whole_number
from assistant.models import Entry, Event


def message_asked(request: HttpRequest) -> Entry | None:
    """None if it is erased, or not for this reader. The reading is logged."""
    entry_id = whole_number(request.GET.get("asked"))
    if not (entry_id and request.user.has_perm("assistant.view_conversation")):
        return None
    messages = Entry.objects.filter(pk=entry_id, event=Event.MESSAGE_RECEIVED, payload__isnull=False)
    if message := messages.select_related("payload").first():
        audit.record_reading(
            Event.TRANSCRIPT_VIEWED,
            actor=actor_of(request),
            customer_id=message.customer_id,
            conversation=message.chain_id.removeprefix("conversation:"),
            page="fix",
        )
    return message
