"""What staff did with a conversation, in a sentence: for its transcript, its trace and the audit log."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from assistant.backoffice.pages import name_of
from assistant.conversations.triage import Correction
from assistant.models import Entry, Event, Tag, Topic
from orders.dates import written_moment

_EVENTS = (
    Event.ASSIGNED,
    Event.PASSED_ON,
    Event.TAGGED,
    Event.SNOOZED,
    Event.WOKEN,
    Event.REOPENED,
    Event.MATTER_CORRECTED,
    Event.TAG_SAVED,
    Event.TAG_DELETED,
)


def sentences_for(entries: Iterable[Entry]) -> dict[int, str]:
    """By the entry's id. The log holds ids only, so colleagues and tags bear the names that they have now."""
    told = [each for each in entries if each.event in _EVENTS and isinstance(each.data, dict)]
    if not told:
        return {}
    staff_ids = [pk for each in told for pk in (each.actor_id, *map(each.data.get, ("to", "taken_from")))]
    staff = User.objects.filter(pk__in={pk for pk in staff_ids if isinstance(pk, int)})
    names = {each.pk: name_of(each) for each in staff}
    has_tags = any(each.event in (Event.TAGGED, Event.TAG_SAVED) for each in told)
    tags = dict(Tag.objects.values_list("pk", "name")) if has_tags else {}
    sentences = {}
    for entry in told:
        with suppress(LookupError, TypeError, ValueError):  # The audit log must open on an edited row too.
            sentences[entry.pk] = _sentence(entry, names, tags)
    return sentences


def _sentence(entry: Entry, names: dict[int, str], tags: dict[int, str]) -> str:
    data = entry.data
    ids = {"name": entry.actor_id, "to": data.get("to"), "former": data.get("taken_from")}
    who = {role: names.get(pk or 0, _("a colleague")) for role, pk in ids.items()}

    def listed(tag_ids: list[int]) -> str:
        return ", ".join(tags.get(pk, _("(deleted tag)")) for pk in tag_ids)

    match entry.event:
        case Event.ASSIGNED if ids["former"]:
            return _("%(name)s took this conversation over from %(former)s.") % who
        case Event.ASSIGNED:
            return _("%(name)s took this conversation.") % who
        case Event.PASSED_ON if entry.actor_kind == "system":
            return _("%(former)s can no longer reply, so this conversation went back to the team.") % who
        case Event.PASSED_ON if not ids["to"]:
            return _("%(name)s left this conversation unassigned. It was with %(former)s.") % who
        case Event.PASSED_ON if ids["to"] == entry.actor_id:
            return _("%(name)s took this conversation.") % who
        case Event.PASSED_ON:
            return _("%(name)s assigned this conversation to %(to)s.") % who
        case Event.TAGGED:
            changes = {
                "added": _("%(name)s tagged it: %(tags)s."),
                "removed": _("%(name)s untagged it: %(tags)s."),
            }
            return " ".join(
                text % {**who, "tags": listed(data[key])} for key, text in changes.items() if data[key]
            )
        case Event.SNOOZED if data["until"]:
            until = written_moment(datetime.fromisoformat(data["until"]))
            return _("%(name)s snoozed this conversation until %(time)s.") % {**who, "time": until}
        case Event.SNOOZED:
            return _("%(name)s snoozed this conversation until the customer replies.") % who
        case Event.WOKEN if data["cause"] == "date":
            return _("Back from snooze: its date has come.")
        case Event.WOKEN if data["cause"] == "customer":
            return _("Back from snooze: the customer wrote.")
        case Event.WOKEN:
            return _("%(name)s woke this conversation.") % who
        case Event.REOPENED:
            return _("%(name)s reopened this conversation.") % who
        case Event.MATTER_CORRECTED if not data:
            return _("%(name)s set the topic, the order and the urgency back to automatic.") % who
        case Event.MATTER_CORRECTED:
            return _("%(name)s made a correction: %(changes)s.") % {**who, "changes": _corrected(entry)}
    return listed([data["tag"]])


def _corrected(entry: Entry) -> str:
    correction = Correction.logged_in(entry)
    number = entry.content.get("order_number")
    changes = [
        correction.topic and Topic(correction.topic).label,
        _("Order %(number)s") % {"number": number} if number else correction.order == 0 and _("No order"),
        pgettext("conversation", "Urgent") if correction.is_urgent else "",
        _("Not urgent") if correction.is_urgent is False else "",
    ]
    return " · ".join(map(str, filter(None, changes)))
