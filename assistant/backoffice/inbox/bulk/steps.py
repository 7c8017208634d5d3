"""Does an action to one row, as its own page would, and returns a memo from which it can be undone."""

from dataclasses import astuple, replace
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from assistant import Json
from assistant.backoffice.inbox.bulk.form import Tick
from assistant.conversations import handover, teamwork
from assistant.conversations.handover import HandoverConflict
from assistant.conversations.log import lock_conversation
from assistant.conversations.standings import Standing, put_back
from assistant.conversations.triage import Correction, bring_up_to_date, correct_matter
from assistant.models import Conversation, Tag
from orders.actors import Actor


def do(action: str, value: Any, conversation: Conversation, tick: Tick, *, actor: Actor) -> Json:
    """Raises `HandoverConflict`, also if it would change nothing: the count of those done must be true."""
    if action == "set_topic":
        return _set_topic(conversation, value, actor)
    with transaction.atomic():
        locked = lock_conversation(conversation)
        if action in ("add_tag", "remove_tag"):
            return _tag(locked, *((value, []) if action == "add_tag" else ([], [value])), actor)
        before = Standing.of(locked)
        if_unchanged = _move(action, value, locked, tick, actor)
        after = Standing.of(lock_conversation(locked))
        if after == before:
            raise HandoverConflict(if_unchanged)
        return {"before": astuple(before), "after": astuple(after)}


def undo(conversation: Conversation, memo: Json, *, actor: Actor) -> None:
    if "topics" in memo:
        (before, after), correction = memo["topics"], _correction_of(conversation)
        if correction.topic != after:
            raise HandoverConflict(_("It has changed since. Open it to see where it stands."))
        correct_matter(conversation, replace(correction, topic=before), actor=actor)
    elif "added" in memo:
        added, removed = (Tag.objects.filter(pk__in=memo[name]) for name in ("added", "removed"))
        teamwork.change_tags(conversation, add=removed, remove=added, actor=actor)
    else:
        put_back(conversation, Standing(*memo["before"]), Standing(*memo["after"]), actor=actor)


def _set_topic(conversation: Conversation, topic: str, actor: Actor) -> Json:
    correction = _correction_of(conversation)
    if conversation.topic == correction.topic == topic:
        raise HandoverConflict(_("It has this topic already."))
    correct_matter(conversation, replace(correction, topic=topic), actor=actor)
    return {"topics": [correction.topic, topic]}


def _correction_of(conversation: Conversation) -> Correction:
    """The one in force, whose order and urgency a new topic must keep."""
    bring_up_to_date([conversation])
    position = conversation.correction_position or 0
    return Correction.logged_in(conversation.entries.filter(position=position).first())


def _tag(locked: Conversation, add: list[str], remove: list[Tag], actor: Actor) -> Json:
    before = set(locked.tags.values_list("pk", flat=True))
    teamwork.change_tags(locked, add=add, remove=remove, actor=actor)
    after = set(locked.tags.values_list("pk", flat=True))
    if after == before:
        raise HandoverConflict(_("It has this tag already.") if add else _("It does not have this tag."))
    return {"added": sorted(after - before), "removed": sorted(before - after)}


def _move(action: str, value: Any, locked: Conversation, tick: Tick, actor: Actor) -> str:
    """Returns what to say if this changed nothing."""
    match action:
        case "assign":
            if locked.assignee_id not in (tick.seen_assignee_id, value and value.pk):
                raise HandoverConflict(
                    _("This conversation has just changed hands. Check who has it, then assign it again.")
                )
            teamwork.assign(locked, value, actor=actor)
            return _("It is theirs already.") if value else _("It is not assigned to anyone.")
        case "snooze" | "await_reply":
            if locked.urgency and locked.due_by and not (value and value < locked.due_by):
                raise HandoverConflict(_("It is urgent, and would come back too late. Open it to snooze it."))
            teamwork.snooze(locked, value, actor=actor, seen_position=tick.seen_position)
            return _("It is snoozed until then already.")
        case "wake":
            teamwork.wake(locked, actor=actor)
            return _("It is not snoozed.")
        case "close":
            if locked.snoozed_until and not locked.is_snoozed:  # Its row may read only "thanks".
                raise HandoverConflict(_("It is to come back on a set day. Open it to close it."))
            handover.close(locked, actor=actor, seen_position=tick.seen_position)
            return _("It is closed already.") if locked.closed_at else _("It is with the assistant.")
        case _:
            teamwork.reopen(locked, actor=actor)
            return _("It is open already.")
