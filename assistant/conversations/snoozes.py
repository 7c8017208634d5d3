"""When a snooze ends and what is due then, and the wait that a snooze or a close sets aside."""

from datetime import date, datetime, time, timedelta
from typing import Literal

from django.utils import timezone
from django.utils.translation import gettext as _

from assistant import Json
from assistant.conversations.log import append, start_waiting, stop_waiting
from assistant.models import Conversation, Event, Rules
from assistant.plumbing.hours import Schedule, end_of, reply_deadline
from orders.actors import Actor

MOST_DAYS = 365
_WAIT = ("waiting_since", "reply_by", "woken_at")


def moment_on(day: date, clock: time | None = None) -> datetime:
    """On the shop's clock. A day alone means when the team opens."""
    if clock is None and timezone.localdate() <= day <= last_day():  # `fault_in` refuses any other day.
        return opening_on(day, Schedule(Rules.current()))
    return datetime.combine(day, clock or time(), timezone.get_default_timezone())


def opening_on(day: date, schedule: Schedule) -> datetime:
    """After a day off, the next opening."""
    midnight = datetime.combine(day, time(), timezone.get_default_timezone())
    return schedule.after(midnight, timedelta()) or midnight


def last_day() -> date:
    return timezone.localdate() + timedelta(days=MOST_DAYS)


def fault_in(until: datetime) -> str:
    if until <= timezone.now():
        return _("That time has passed. Choose a later day, or a later time today.")
    if until > end_of(last_day()):
        return _("That is too far off. A snooze lasts %(limit)s days at most.") % {"limit": MOST_DAYS}
    return ""


def deadline_after(until: datetime) -> datetime:
    """News promised for Tuesday is due before the team leaves on Tuesday, or sooner if any reply would be."""
    rules, day = Rules.current(), timezone.localdate(until)
    closing = Schedule(rules).closing_on(day)
    due = min(closing, end_of(day)) if closing and closing > until else max(end_of(day), until)
    return min(due, reply_deadline(until, rules) or due)


def end_snooze(locked: Conversation, cause: Literal["date", "customer", "by_hand"], *, actor: Actor) -> None:
    """A customer's "thanks" must not cancel the news that they were promised, so then the date stands."""
    append(locked, Event.WOKEN, actor=actor, data={"cause": cause})
    locked.snoozed_at = None
    if cause != "customer":
        locked.snoozed_until = None


def bring_back(locked: Conversation) -> None:
    """Into the queue, though the customer has asked nothing, and so is promised no time."""
    if not locked.waiting_since:
        start_waiting(locked)
        locked.woken_at = locked.waiting_since


def leave_queue(locked: Conversation) -> None:
    """It neither waits nor sleeps."""
    stop_waiting(locked)
    locked.snoozed_at = locked.snoozed_until = None


def wait_of(locked: Conversation) -> Json | None:
    """Its place in the queue, to be logged. That of a snoozed one is the place that it left."""
    if locked.is_snoozed:
        snooze = locked.entries.filter(event=Event.SNOOZED).last()
        return snooze.data["wait"] if snooze else None
    if not locked.waiting_since:
        return None
    return {name: moment.isoformat() for name in _WAIT if (moment := getattr(locked, name))}


def resume_wait(locked: Conversation, wait: Json) -> None:
    for name in _WAIT:
        setattr(locked, name, datetime.fromisoformat(wait[name]) if name in wait else None)
