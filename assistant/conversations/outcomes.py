"""Asks the customer, at the end and only then, whether the matter is solved."""

import re
from datetime import timedelta
from enum import StrEnum

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.conversations.handover import hand_off, may_offer_a_person
from assistant.conversations.log import append, lock_conversation, start_waiting
from assistant.language.words import words
from assistant.models import Conversation, Entry, Event, Handover, Request
from orders.actors import Actor

QUIET_SPELL = timedelta(minutes=2)
ANSWERS_PER_MESSAGE = 5
_ENDINGS = (
    Event.CLOSED,
    Event.REQUEST_CONFIRMED,
    Event.REQUEST_APPROVED,
    Event.REQUEST_REDUCED,
    Event.REQUEST_REFUSED,
    Event.REQUEST_FOUND_DONE,
)
_ANSWERS = (Event.MODEL_REPLIED, Event.STAFF_REPLIED)
_PARTING = re.compile(r"thanks?|thx|cheers|(good)?bye|merci|remercie|revoir|bientot|journee|soiree")
_COURTESY = re.compile(
    r"you|so|very|much|many|a|lot|for|your|the|help|ok|okay|great|perfect|good|that|s|is|all|and|have|nice|day"
    r"|je|vous|beaucoup|bien|pour|votre|aide|d|accord|super|parfait|tres|c|est|tout|et|au|bonne"
)


class Stage(StrEnum):
    NONE = ""
    ASKED = "asked"
    SOLVED = "solved"
    UNSOLVED = "unsolved"  # A person is on offer.


class TooEarly(Exception):
    """The message is translated, for the customer."""


def stage_of(conversation: Conversation) -> Stage:
    if not _is_at_rest(conversation):
        return Stage.NONE
    since = conversation.entries.filter(position__gte=conversation.last_message_position)
    latest = [each for each in since if not each.task]  # A suggestion to staff breaks no silence.
    for entry in reversed(latest):
        if entry.event == Event.OUTCOME_GIVEN:
            return Stage.SOLVED if entry.data["is_solved"] else Stage.UNSOLVED
        if entry.event in _ENDINGS:
            return Stage.ASKED
        if entry.event == Event.REOPENED:  # What ended it was a slip.
            break
        if entry.event == Event.HANDED_OFF and entry.data["cause"] == Handover.UNSOLVED:
            return Stage.NONE
    return Stage.ASKED if conversation.closed_at or _has_petered_out(conversation, latest) else Stage.NONE


@transaction.atomic
def give_outcome(
    conversation: Conversation, *, is_solved: bool, actor: Actor, wants_person: bool = False
) -> Conversation:
    """Saying the same again changes nothing."""
    conversation = lock_conversation(conversation)
    if conversation.is_solved != is_solved or stage_of(conversation) == Stage.ASKED:
        if not _is_at_rest(conversation):
            raise TooEarly(_("This conversation is still going on, so your answer was not recorded."))
        since = conversation.entries.filter(position__gt=conversation.last_message_position)
        if since.filter(event=Event.OUTCOME_GIVEN).count() >= ANSWERS_PER_MESSAGE:
            raise TooEarly(_("Your answer is recorded. To change it again, please write to us here."))
        append(conversation, Event.OUTCOME_GIVEN, actor=actor, data={"is_solved": is_solved})
        conversation.is_solved = is_solved
        conversation.save()
    if wants_person and stage_of(conversation) == Stage.UNSOLVED and may_offer_a_person():
        conversation = hand_off(conversation, Handover.UNSOLVED, actor=actor)
        conversation.closed_at = None
        start_waiting(conversation)
        conversation.save()
    return conversation


def _is_at_rest(conversation: Conversation) -> bool:
    """Nobody owes anybody a message, a click or a decision."""
    if not conversation.first_message_id or conversation.due_at or conversation.waiting_since:
        return False
    if conversation.is_with_staff and not conversation.closed_at:
        return False
    shown = conversation.entries.exclude(request_id=None).values("request_id")
    return not Request.objects.filter(pk__in=shown, state__in=Request.OPEN).exists()


def _has_petered_out(conversation: Conversation, latest: list[Entry]) -> bool:
    """After thanks, or a silence. These are only signs, so whoever has answered once is left alone."""
    answer = next((each for each in reversed(latest) if each.event in _ANSWERS), None)
    if answer is None:
        return False
    is_a_question = "?" in answer.text.rpartition("\n\n")[2]
    is_quiet = not is_a_question and latest[-1].at + QUIET_SPELL <= timezone.now()
    if not (is_quiet or _is_parting(latest[0].text)):
        return False
    events = set(conversation.entries.order_by().values_list("event", flat=True).distinct())
    has_a_matter = bool(events & {Event.TOOL_CALLED, Event.STAFF_REPLIED})  # Not just greetings.
    is_proving_address = Event.ADDRESS_ASKED in events and not conversation.customer_id
    return has_a_matter and not is_proving_address and Event.OUTCOME_GIVEN not in events


def _is_parting(text: str) -> bool:
    """Thanks or goodbye, and nothing more: "thanks, but" is not the end."""
    rest = [word for word in words(text) if not _COURTESY.fullmatch(word)]
    return bool(rest) and "?" not in text and all(map(_PARTING.fullmatch, rest))
