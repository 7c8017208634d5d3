"""Plays all the stories side by side, in the order of their invented time."""

import heapq
import logging
from collections.abc import Iterator
from datetime import date, datetime, timedelta

from django.test import override_settings
from django.utils import timezone, translation

from assistant.demo.history.clock import moved_clock
from assistant.demo.history.customers import InventedCustomer
from assistant.demo.history.desk import Desk, Pause
from assistant.demo.history.stories import SOURCE, Story, midnight, stories_before
from assistant.harness.model_choice import guided_model
from assistant.models import Conversation, Entry, Mail
from assistant.plumbing import jobs
from assistant.plumbing.outbox import SEND
from orders.models import Customer, Order

logger = logging.getLogger(__name__)

# No hosted model is paid for this, whatever the settings name. The last two keep mail from being queued.
_OFFLINE = {"MODEL": "guided", "FALLBACK_MODEL": "", "EMBEDDER": "off", "DEMO": False, "EMAIL_URL": ""}
_NOWHERE = "django.core.mail.backends.dummy.EmailBackend"
_LAPSED_LEASE = timedelta(minutes=2)
_SHORT_PAUSE = timedelta(minutes=20)
_WAKING_HOURS = range(8, 21)


def play(end: date, days: int) -> None:
    """The days before `end`. It moves this process's clock. After an interruption, call it again."""
    stories, ends_at = stories_before(end, days), midnight(end)
    begun = set(Order.objects.filter(source=SOURCE).values_list("number", flat=True))
    start = _resumed_at(ends_at) or midnight(end - timedelta(days=days))
    agenda: list[tuple[datetime, int, Iterator[Pause]]] = []
    for story in stories:
        steps = _rest_of(story) if story.order_number in begun else _all(story)
        heapq.heappush(agenda, (max(story.starts_at, start), story.number, steps))
    with override_settings(**_OFFLINE):
        guided_model().warm_up()  # Or the first customer would seem to have waited for it.
        with moved_clock(start) as clock:
            while agenda:
                at, number, steps = heapq.heappop(agenda)
                clock.advance_to(at)
                pause = _take_step(stories[number], steps)
                if pause and (next_at := _after(pause, at, ends_at)):
                    heapq.heappush(agenda, (next_at, number, steps))


def _all(story: Story) -> Iterator[Pause]:
    yield from InventedCustomer(story).act()


def _rest_of(story: Story) -> Iterator[Pause]:
    """Finish an interrupted story: its customer says no more, and staff see to what they had asked."""
    desk = Desk(story)
    theirs = Conversation.objects.filter(customer__email=story.person.email, started_at__gte=story.starts_at)
    for conversation in theirs.order_by("started_at")[: 1 + story.plot.steps.count("come_back")]:
        yield from desk.attend(conversation)
    yield from desk.finish()


def _resumed_at(ends_at: datetime) -> datetime | None:
    people = Customer.objects.filter(orders__source=SOURCE)
    latest = Entry.objects.filter(customer__in=people, at__lt=ends_at).order_by("at").last()
    return latest.at + _LAPSED_LEASE if latest else None


def _take_step(story: Story, steps: Iterator[Pause]) -> Pause | None:
    try:
        with translation.override(story.person.language):
            pause = next(steps, None)
        # A withdrawal's receipt is queued even with no server. These would crowd the demo's mailbox.
        for mail in Mail.objects.filter(recipient=story.person.email, sent_at=None):
            if job := jobs.find(SEND, mail.pk):
                with override_settings(DEMO=True, EMAIL_BACKEND=_NOWHERE):
                    jobs.run_job(job.pk)
    except Exception:  # Someone may have changed the settings, or decided its request meanwhile.
        logger.warning("An invented story was left unfinished", exc_info=True)
        return None
    return pause


def _after(pause: Pause, now: datetime, ends_at: datetime) -> datetime | None:
    at = now + pause.length
    if pause.length > _SHORT_PAUSE and timezone.localtime(at).hour not in _WAKING_HOURS:
        at += timedelta(hours=24 - len(_WAKING_HOURS))
    if at < ends_at:
        return at
    return now + (ends_at - now) / 2 if pause.can_be_shortened else None
