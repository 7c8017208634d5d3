"""Hides from the customer and the model a message or a file that staff sent by mistake. The log keeps it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from assistant.conversations.log import append, lock_to_write_in, raise_epoch
from assistant.conversations.snoozes import end_snooze, resume_wait
from assistant.conversations.teamwork import reopen
from assistant.models import CARD_EVENTS, Conversation, Entry, Event, Job, Mail
from assistant.plumbing.outbox import SEND
from orders.actors import Actor


class Reach(NamedTuple):
    """How far it has gone, which taking it back cannot change."""

    was_read: bool
    was_mailed: bool


def sent_by_staff(conversation: Conversation) -> QuerySet[Entry]:
    return conversation.entries.filter(event__in=(Event.STAFF_REPLIED, Event.FILE_SENT))


def taken_back_in(entries: Iterable[Entry]) -> dict[int, Entry]:
    """The entry that took each back, by the position of the message or the file."""
    takings = (each for each in entries if each.event == Event.TAKEN_BACK)
    return {position: each for each in takings for position in each.data["positions"]}


def taken_back_from(conversation: Conversation) -> dict[int, Entry]:
    return taken_back_in(conversation.entries.filter(event=Event.TAKEN_BACK))


def standing(entries: Sequence[Entry]) -> list[Entry]:
    """Of entries that run to the end of one conversation's log, all but those that were taken back."""
    taken = taken_back_in(entries)
    return [each for each in entries if each.position not in taken]


def reach_of(sent: Entry, conversation: Conversation) -> Reach:
    """A mail that is being handed to its server can no longer be stopped."""
    reply = reply_position(sent)
    mails = Mail.objects.filter(kind=Mail.Kind.MISSED, conversation=conversation)
    telling = [each for each in mails if reply in each.items]
    leaving = Job.objects.filter(
        kind=SEND, subject__in=[str(each.pk) for each in telling], lease_until__gt=timezone.now()
    )
    was_mailed = any(each.sent_at for each in telling) or leaving.exists()
    return Reach(conversation.seen_position >= sent.position, was_mailed)


@transaction.atomic
def take_back(conversation: Conversation, position: int, *, actor: Actor) -> Entry:
    """A message goes with its files, and a file alone. Doing so again changes nothing."""
    conversation, taken = lock_to_write_in(conversation), taken_back_from(conversation)
    if position in taken:
        return taken[position]
    sent = {each.position: each for each in sent_by_staff(conversation) if each.position not in taken}
    reply = sent[reply_position(sent[position])]
    files = [each for each in sent.values() if each.data.get("reply") == reply.position]
    left = [] if position == reply.position else [each for each in files if each.position != position]
    is_whole = position == reply.position or not (reply.text or left)
    gone = [reply, *files] if is_whole else [sent[position]]
    data = {
        "reply": reply.position,
        "positions": [each.position for each in gone],
        "files_left": [each.data["kind"] for each in left],
        **reach_of(sent[position], conversation)._asdict(),
    }
    entry = append(conversation, Event.TAKEN_BACK, actor=actor, data=data)
    conversation.attachments.filter(payload__in=[each.pk for each in gone]).update(is_taken_back=True)
    if is_whole:
        _forget(conversation, reply, actor)
    raise_epoch(conversation)  # A turn that is running has read it.
    return entry


def reply_position(sent: Entry) -> int:
    """Its own, or for a file that of the message that it came with."""
    return int(sent.data.get("reply", sent.position))


def _forget(locked: Conversation, reply: Entry, actor: Actor) -> None:
    """It no longer names the conversation in the customer's menu, nor counts as their answer."""
    entries = list(locked.entries)
    slips = _slips_since_last_answer(entries)
    first = next((each for each in slips if "wait" in each.data), None) if reply in slips else None
    if first and locked.closed_at and not locked.is_with_staff:  # It was closed as answered.
        reopen(locked, actor=actor)
        locked.refresh_from_db()
    if locked.first_message_id == reply.pk:
        messages = (Event.MESSAGE_RECEIVED, Event.FILE_ATTACHED, Event.STAFF_REPLIED)
        left = (each for each in standing(entries) if each.event in messages)
        locked.first_message = next(left, None)
    if first and locked.is_with_staff:
        if locked.is_snoozed:  # It would wait for an answer to what the customer can no longer read.
            end_snooze(locked, "by_hand", actor=actor)
        resume_wait(locked, first.data["wait"])
        locked.answered_position = first.data.get("answered", 0)


def _slips_since_last_answer(entries: Sequence[Entry]) -> list[Entry]:
    """The replies that were taken back, in order. A handoff begins another wait, so none before it counts."""
    taken, slips = taken_back_in(entries), list[Entry]()
    for entry in entries:
        if entry.event == Event.STAFF_REPLIED and entry.position in taken:
            slips.append(entry)
        elif entry.event in (Event.STAFF_REPLIED, Event.MODEL_REPLIED, Event.HANDED_OFF, *CARD_EVENTS):
            slips.clear()
    return slips
