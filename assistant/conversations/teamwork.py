"""How staff share out their work: assign, tag, snooze, wake and reopen. Doing one twice changes nothing."""

from collections.abc import Iterable
from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.conversations import snoozes
from assistant.conversations.handover import HandoverConflict, hand_off, refuse_if_a_colleagues
from assistant.conversations.log import append, lock_conversation, raise_epoch, start_waiting, stop_waiting
from assistant.conversations.tags import find_tags, make_tags
from assistant.models import Conversation, Entry, Event, Handover, Tag
from assistant.models.queue_order import WITH_STAFF
from assistant.plumbing import jobs
from assistant.plumbing.typed_text import InvalidText
from orders.actors import SYSTEM, Actor

WOKEN_AT_ONCE = 200
_LEAVINGS = (Event.CLOSED, Event.HANDED_BACK)
_CHANGES_OF_HANDS = (*_LEAVINGS, Event.ASSIGNED, Event.PASSED_ON, Event.REOPENED)


def colleagues() -> QuerySet[User]:
    """Those who can be given a conversation."""
    able = User.objects.with_perm("assistant.reply_conversation").filter(is_staff=True)
    return able.order_by("first_name", "last_name", "username")


@transaction.atomic
def assign(
    conversation: Conversation, colleague: User | None, *, actor: Actor, seen_position: int | None = None
) -> None:
    """It keeps its deadline and its snooze. Of two who assign at once, the second is told of the first."""
    conversation, colleague_id = _lock(conversation), colleague.pk if colleague else None
    if conversation.assignee_id == colleague_id:
        return
    if colleague_id and not colleagues().filter(pk=colleague_id).exists():
        raise HandoverConflict(_("This colleague cannot reply to customers. Choose someone else."))
    if seen_position is not None:
        unseen = conversation.entries.filter(event__in=_CHANGES_OF_HANDS, position__gt=seen_position)
        if unseen.exclude(actor_id=actor.id).exists():
            raise HandoverConflict(
                _("This conversation has just changed hands. Check who has it, then assign it again.")
            )
    if conversation.closed_at and (leaving := _last_leaving(conversation)):
        _take_back(conversation, leaving, actor)
    conversation = hand_off(conversation, Handover.ASSIGNED, actor=actor)
    _pass_on(conversation, colleague_id, actor)


@jobs.chore
def release_stranded() -> None:
    """What is with someone who was deactivated, or who may no longer reply, goes back to the whole team."""
    assigned = Conversation.objects.filter(WITH_STAFF, assignee__isnull=False)
    stranded = assigned.exclude(assignee__in=colleagues().order_by().values("pk"))
    for each in stranded:
        with transaction.atomic():
            if (locked := lock_conversation(each)).assignee_id == each.assignee_id:
                _pass_on(locked, None, SYSTEM)


def _pass_on(locked: Conversation, colleague_id: int | None, actor: Actor) -> None:
    append(locked, Event.PASSED_ON, actor=actor, data={"taken_from": locked.assignee_id, "to": colleague_id})
    locked.assignee_id = colleague_id
    if colleague_id is None and not locked.is_snoozed:  # If it was answered, no list of work would hold it.
        snoozes.bring_back(locked)
    locked.save()


@transaction.atomic
def change_tags(
    conversation: Conversation,
    *,
    add: Iterable[Tag | str] = (),
    remove: Iterable[Tag | str] = (),
    actor: Actor,
) -> None:
    """A new name makes a new tag. The row and its epoch are left alone, so a running turn goes on."""
    conversation = _lock(conversation)
    try:
        wanted = make_tags(map(str, add), actor=actor)
    except InvalidText as error:
        raise HandoverConflict(str(error)) from error
    before = set(conversation.tags.all())
    after = (before - find_tags(map(str, remove))) | wanted
    if after == before:
        return
    if after - before and len(after) > Tag.MOST_ON_A_CONVERSATION:
        message = _("A conversation can have %(limit)s tags at most. Remove one first.")
        raise HandoverConflict(message % {"limit": Tag.MOST_ON_A_CONVERSATION})
    conversation.tags.set(after)
    changes = {"added": after - before, "removed": before - after}
    data = {name: sorted(tag.pk for tag in tags) for name, tags in changes.items()}
    append(conversation, Event.TAGGED, actor=actor, data=data)


@transaction.atomic
def snooze(conversation: Conversation, until: datetime | None, *, actor: Actor, seen_position: int) -> None:
    """Out of the queue until then, or until the customer writes. With no `until`, only that wakes it."""
    conversation = _lock(conversation)
    if not conversation.is_with_staff:
        raise HandoverConflict(
            _("Only a conversation that is with staff can be snoozed. Take it over first.")
        )
    refuse_if_a_colleagues(conversation, actor)
    if seen_position < conversation.last_message_position:
        raise HandoverConflict(
            _("The customer has just written again. Read their message before you snooze.")
        )
    if conversation.is_snoozed and conversation.snoozed_until == until:
        return
    if until and (fault := snoozes.fault_in(until)):
        raise HandoverConflict(fault)
    data = {"until": until and until.isoformat(), "wait": snoozes.wait_of(conversation)}
    entry = append(conversation, Event.SNOOZED, actor=actor, data=data)
    stop_waiting(conversation)
    conversation.snoozed_at, conversation.snoozed_until = entry.at, until
    conversation.save()


@transaction.atomic
def wake(conversation: Conversation, *, actor: Actor) -> None:
    """Back in the queue: in its former place if it had one, so that this undoes a snooze."""
    conversation = _lock(conversation)
    if not conversation.is_snoozed:
        return
    wait = snoozes.wait_of(conversation)
    snoozes.end_snooze(conversation, "by_hand", actor=actor)
    if wait:
        snoozes.resume_wait(conversation, wait)
    else:
        snoozes.bring_back(conversation)
    conversation.save()


def wake_due() -> None:
    """For the sweeper. Two may run at once: the second finds the row awake once it has the lock."""
    due = Conversation.objects.filter(WITH_STAFF, snoozed_until__lte=timezone.now())
    for each in due.order_by("snoozed_until")[:WOKEN_AT_ONCE]:
        with transaction.atomic():
            locked = lock_conversation(each)
            if (until := locked.snoozed_until) and until == each.snoozed_until:
                snoozes.end_snooze(locked, "date", actor=SYSTEM)
                if not locked.waiting_since:
                    locked.waiting_since = locked.woken_at = until
                locked.reply_by = min(filter(None, (locked.reply_by, snoozes.deadline_after(until))))
                locked.save()


@transaction.atomic
def reopen(conversation: Conversation, *, actor: Actor) -> None:
    """Undoes a close or a hand-back. It is this agent's, with the deadline and the date that it had."""
    conversation = _lock(conversation)
    if conversation.is_with_staff:
        refuse_if_a_colleagues(conversation, actor)
        return
    if not (leaving := _last_leaving(conversation)):
        raise HandoverConflict(_("This conversation was never closed or handed back. Take it over instead."))
    conversation.assignee_id = actor.id
    _take_back(conversation, leaving, actor)


def _last_leaving(conversation: Conversation) -> Entry | None:
    return conversation.entries.filter(event__in=_LEAVINGS).last()


def _take_back(locked: Conversation, leaving: Entry, actor: Actor) -> None:
    append(locked, Event.REOPENED, actor=actor, data={"undoes": leaving.position})
    handoff = locked.entries.filter(event=Event.HANDED_OFF).last()
    locked.handover, locked.closed_at = handoff.data["cause"] if handoff else Handover.TAKEOVER, None
    if locked.is_solved:
        locked.is_solved = None
    if until := leaving.data.get("until"):
        locked.snoozed_until = datetime.fromisoformat(until)
    if wait := leaving.data.get("wait"):
        snoozes.resume_wait(locked, wait)
    elif locked.last_message_position > locked.answered_position:
        start_waiting(locked)
    raise_epoch(locked)


def _lock(conversation: Conversation) -> Conversation:
    locked = lock_conversation(conversation)
    if locked.is_erased:
        raise HandoverConflict(_("This conversation was erased, and nobody can write in it."))
    return locked
