"""Moves a conversation between the assistant and staff, and adds what staff write to it."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from assistant import Json
from assistant.conversations.attachments.from_staff import StaffFile
from assistant.conversations.log import (
    append,
    lock_conversation,
    lock_to_write_in,
    raise_epoch,
    save_and_schedule,
    start_waiting,
    stop_waiting,
)
from assistant.conversations.messages import MAX_MESSAGE_CHARACTERS, idempotency_key, post_message
from assistant.conversations.parcel_cases import parcel_case
from assistant.conversations.snoozes import leave_queue, wait_of
from assistant.conversations.staff_messages import StaffMessage
from assistant.models import Conversation, Event, Handover, Permission, Rules
from assistant.plumbing.typed_text import checked_text
from orders.actors import Actor
from orders.models import Order
from orders.rules.outlook import Trouble


class HandoverConflict(Exception):
    """The conversation is no longer as the agent or the customer saw it. The message is translated."""


@transaction.atomic
def hand_off(
    conversation: Conversation,
    cause: Handover,
    *,
    actor: Actor,
    reason: str = "",
    order: Order | None = None,
    reported: Trouble | None = None,
) -> Conversation:
    """Give the conversation to staff. The assistant is silent until they hand it back or close it.

    `reported` is what the customer says is wrong with the parcel of that `order`.
    """
    conversation = lock_to_write_in(conversation)
    if not conversation.is_with_staff:
        content = {"text": reason} if reason else None
        data: Json = {"cause": cause}
        if case := parcel_case(conversation, order, reported):
            data |= {"order": case.order_id, "trouble": case.trouble, "is_recorded": case.is_recorded}
        append(conversation, Event.HANDED_OFF, actor=actor, data=data, content=content)
        conversation.handover = cause
        if cause == Handover.ASSIGNED:  # The customer reads that a person will reply.
            start_waiting(conversation)
        elif cause != Handover.TAKEOVER:  # The handoff is the assistant's answer to what it was asked.
            conversation.answered_position = conversation.last_message_position
            start_waiting(conversation)
        elif conversation.last_message_position > conversation.answered_position:
            start_waiting(conversation)
        raise_epoch(conversation)
    return conversation


def may_offer_a_person(rules: Rules | None = None) -> bool:
    return bool((rules or Rules.current()).tool_permissions.get("handoff") != Permission.OFF)


@transaction.atomic
def ask_for_a_person(conversation: Conversation, *, actor: Actor, address: str = "") -> Conversation:
    """The customer's own button, which no model can overrule. Pressing it again changes nothing."""
    conversation = lock_to_write_in(conversation)
    if conversation.is_with_staff:
        return conversation
    if not may_offer_a_person():
        raise HandoverConflict(_("This shop does not answer in person in the chat."))
    with translation.override(conversation.written_language or translation.get_language()):
        text, language = _("Talk to a person"), translation.get_language()
    # As a message, it counts towards the limits, and gives staff something to answer.
    post_message(conversation, text, actor=actor, language=language, address=address, is_for_staff=True)
    return hand_off(conversation, Handover.WANTED, actor=actor)


@transaction.atomic
def take_over(conversation: Conversation, *, actor: Actor, colleague_id: int | None = None) -> Conversation:
    """Make it this agent's. It is taken from a colleague only if the agent names that colleague."""
    conversation = lock_conversation(conversation)
    if conversation.is_with_staff and conversation.assignee_id == actor.id:
        return conversation
    if conversation.assignee_id != colleague_id:
        refuse_if_a_colleagues(conversation, actor)
    conversation = hand_off(conversation, Handover.TAKEOVER, actor=actor)
    append(conversation, Event.ASSIGNED, actor=actor, data={"taken_from": conversation.assignee_id})
    conversation.assignee_id, conversation.closed_at = actor.id, None
    if conversation.is_solved:
        conversation.is_solved = None
    save_and_schedule(conversation)
    return conversation


@transaction.atomic
def reply_as_staff(
    conversation: Conversation,
    text: str,
    *,
    actor: Actor,
    seen_position: int | None = None,
    client_id: str = "",
    files: Sequence[StaffFile] = (),
) -> None:
    """Replying takes the conversation over. It answers only the messages up to the position that was seen."""
    message = StaffMessage.checked(text, files, client_id)
    if message.is_in(lock_conversation(conversation)):
        return
    conversation = take_over(conversation, actor=actor)
    message.add_to(conversation, actor=actor)
    mark_answered(conversation, seen_position)


def mark_answered(
    conversation: Conversation, seen_position: int | None, *, keeps_waiting: bool = False
) -> None:
    """Staff have answered in a locked conversation, with words or with a card."""
    if seen_position is None or seen_position >= conversation.last_message_position:
        conversation.answered_position = conversation.last_message_position
        if not keeps_waiting:
            stop_waiting(conversation)
    conversation.active_at = timezone.now()
    save_and_schedule(conversation)


@transaction.atomic
def leave_note(conversation: Conversation, text: str, *, actor: Actor, client_id: str = "") -> None:
    """For colleagues only. It takes nothing over and leaves the epoch alone, so a running turn goes on."""
    text = checked_text(text, MAX_MESSAGE_CHARACTERS)
    conversation, key = lock_to_write_in(conversation), _key(conversation, Event.STAFF_NOTED, client_id, text)
    if not _is_stored(conversation, key):
        append(conversation, Event.STAFF_NOTED, actor=actor, idempotency_key=key, content={"text": text})
        conversation.save()


@transaction.atomic
def hand_back(conversation: Conversation, *, actor: Actor) -> None:
    """The assistant answers whatever staff have left unanswered."""
    conversation = lock_conversation(conversation)
    if conversation.is_with_staff:
        refuse_if_a_colleagues(conversation, actor)
        conversation.closed_at = None
        append(conversation, Event.HANDED_BACK, actor=actor, data=_to_reopen(conversation))
        _leave_staff(conversation)


@transaction.atomic
def close(conversation: Conversation, *, actor: Actor, seen_position: int) -> None:
    """Nothing written so far will be answered, so the agent must have seen all of it."""
    conversation = lock_conversation(conversation)
    if not conversation.is_with_staff:
        return
    refuse_if_a_colleagues(conversation, actor)
    if seen_position < conversation.last_message_position:
        raise HandoverConflict(_("The customer has just written again. Read their message before you close."))
    entry = append(conversation, Event.CLOSED, actor=actor, data=_to_reopen(conversation))
    conversation.closed_at, conversation.is_solved = entry.at, None
    conversation.answered_position = conversation.last_message_position
    _leave_staff(conversation)


def _to_reopen(conversation: Conversation) -> Json:
    until = conversation.snoozed_until
    kept = {"wait": wait_of(conversation), "until": until and until.isoformat()}
    return {name: value for name, value in kept.items() if value}


def _leave_staff(conversation: Conversation) -> None:
    conversation.handover, conversation.assignee = "", None
    leave_queue(conversation)
    raise_epoch(conversation)


def refuse_if_a_colleagues(conversation: Conversation, actor: Actor) -> None:
    if conversation.assignee and conversation.assignee_id != actor.id:
        raise HandoverConflict(_("A colleague has this conversation. Take it over from them first."))


def _key(conversation: Conversation, event: Event, client_id: str, text: str) -> str:
    """With the text, since an agent who gets no receipt may reword it, and that is another message."""
    return idempotency_key(conversation, client_id and f"{event}:{client_id}:{text}")


def _is_stored(conversation: Conversation, key: str) -> bool:
    return bool(key) and conversation.entries.filter(idempotency_key=key).exists()
