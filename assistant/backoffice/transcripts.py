"""A conversation as staff read it: with their internal notes, and with who wrote what."""

from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest

from assistant import audit
from assistant.backoffice.inbox.team_events import sentences_for
from assistant.backoffice.pages import actor_of, name_of
from assistant.customers.presentation.timeline import Item, Timeline
from assistant.models import Chain, Conversation, Entry, Event


class StaffTimeline(Timeline):
    def __init__(self, conversation: Conversation) -> None:
        super().__init__(conversation, is_for_staff=True)
        self._sentences = sentences_for(self.entries)

    def remark_on(self, entry: Entry) -> str:
        return self._sentences.get(entry.pk, "")

    def items(self) -> list[Item]:
        authors = {entry.actor_id for entry in self.entries if entry.actor_kind == "staff"}
        names = {staff.pk: name_of(staff) for staff in User.objects.filter(pk__in=authors)}
        return [replace(item, author=names.get(_staff_id(item) or 0, "")) for item in super().items()]


def _staff_id(item: Item) -> int | None:
    if item.entry and item.entry.actor_kind == "staff":
        return item.entry.actor_id
    return item.said.actor_id if item.said and item.said.role == "staff" else None


def record_transcript_reading(
    request: HttpRequest, conversation: Conversation, page: str, **ids: Any
) -> None:
    """Call it when the transcript is drawn, and not for a poll that has no news."""
    audit.record_reading(
        Event.TRANSCRIPT_VIEWED,
        actor=actor_of(request),
        customer_id=conversation.customer_id,
        conversation=str(conversation.pk),
        page=page,
        **ids,
    )


def lengths_of(*chain_keys: str) -> list[int]:
    """Every change is logged, so these tell cheaply whether there has been one."""
    return list(Chain.objects.filter(key__in=chain_keys).order_by("key").values_list("length", flat=True))
