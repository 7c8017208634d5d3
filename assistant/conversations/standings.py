"""Who has a conversation and whether it is snoozed, noted so that a change to several can be undone."""

from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.conversations import handover, teamwork
from assistant.conversations.handover import HandoverConflict
from assistant.conversations.log import lock_conversation, stop_waiting
from assistant.models import Conversation
from orders.actors import Actor


@dataclass(frozen=True)
class Standing:
    is_with_staff: bool
    is_closed: bool
    is_waiting: bool
    assignee_id: int | None
    is_snoozed: bool
    snoozed_until: float | None  # A timestamp, so that it can go into a page.
    last_message_position: int

    @classmethod
    def of(cls, conversation: Conversation) -> "Standing":
        until = conversation.snoozed_until
        return cls(
            conversation.is_with_staff,
            bool(conversation.closed_at),
            bool(conversation.waiting_since),
            conversation.assignee_id,
            conversation.is_snoozed,
            until.timestamp() if until else None,
            conversation.last_message_position,
        )

    @property
    def snooze(self) -> tuple[bool, float | None]:
        return self.is_snoozed, self.snoozed_until

    @property
    def as_staff_left_it(self) -> tuple[object, ...]:
        return self.is_with_staff, self.assignee_id, self.snooze


@transaction.atomic
def put_back(conversation: Conversation, before: Standing, after: Standing, *, actor: Actor) -> None:
    """Undoes the change between the two, by the steps that staff would take, each of which is logged."""
    now, seen = Standing.of(lock_conversation(conversation)), after.last_message_position
    if now.as_staff_left_it != after.as_staff_left_it:
        raise HandoverConflict(_("It has changed since. Open it to see where it stands."))
    if not before.is_with_staff:
        teamwork.assign(conversation, None, actor=actor)  # A colleague's could not be closed.
        if before.is_closed:
            handover.close(conversation, actor=actor, seen_position=seen)
        else:
            handover.hand_back(conversation, actor=actor)
        return
    if not now.is_with_staff:
        teamwork.reopen(conversation, actor=actor)
    until = before.snoozed_until
    moment = datetime.fromtimestamp(until, timezone.get_default_timezone()) if until else None
    if not before.is_snoozed:
        teamwork.wake(conversation, actor=actor)
    elif before.snooze != now.snooze and (now.is_with_staff or now.last_message_position == seen):
        if now.assignee_id not in (None, actor.id):
            teamwork.assign(conversation, None, actor=actor)
        teamwork.snooze(conversation, moment, actor=actor, seen_position=seen)
    teamwork.assign(
        conversation, teamwork.colleagues().filter(pk=before.assignee_id or 0).first(), actor=actor
    )
    locked = lock_conversation(conversation)
    if locked.woken_at and locked.assignee_id and not before.is_waiting:  # Nothing was owed.
        stop_waiting(locked)
    locked.snoozed_until = moment
    locked.save()
