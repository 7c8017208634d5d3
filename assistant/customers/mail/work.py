"""What waits for staff now, read from the records, and how pressing each piece is."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Model, Q
from django.utils import timezone

from assistant.models import (
    AWAITS_STAFF,
    Alert,
    Conversation,
    Entry,
    Event,
    Handover,
    Request,
    Rules,
    Withdrawal,
)
from assistant.models.queue_order import AWAITS_REPLY, SNOOZED, WITH_STAFF
from assistant.plumbing.hours import Schedule, end_of
from orders.models import Voucher

GRACE = timedelta(minutes=1)  # Whoever is at the desk takes new work without a mail.
REMINDER_SHARE = 0.25  # Of the opening hours that a customer is promised.
LEGAL_REMINDER = timedelta(days=3)
_TURNS_OF_HAND = (
    *(Event.ASSIGNED, Event.PASSED_ON, Event.HANDED_OFF, Event.REOPENED, Event.WOKEN),
    *(Event.MESSAGE_RECEIVED, Event.FILE_ATTACHED, Event.STAFF_REPLIED),
)


@dataclass(frozen=True)
class Work:
    key: str
    row: Model
    permission: str  # What it takes to do it.
    deadline: datetime | None
    stage: Alert.Stage | None  # None while there is nothing to tell.
    assignee_id: int | None = None


def waiting_work(rules: Rules) -> list[Work]:
    now, schedule = timezone.now(), Schedule(rules)
    # Counted in opening hours, so that Friday is told of Monday morning's deadlines.
    promised = timedelta(hours=rules.reply_within_hours)
    soon = schedule.after(now, promised * REMINDER_SHARE) or now + LEGAL_REMINDER
    legally_soon = max(now + LEGAL_REMINDER, schedule.after(now, promised) or now)
    return [*_requests(soon), *_conversations(soon), *_withdrawals(legally_soon), *_vouchers(legally_soon)]


def _stage(since: datetime | None, deadline: datetime | None, soon: datetime) -> Alert.Stage | None:
    now = timezone.now()
    if since and now < since + GRACE:
        return None
    if deadline and deadline <= soon:
        return Alert.Stage.OVERDUE if deadline < now else Alert.Stage.DUE_SOON
    return Alert.Stage.NEW if since else None


def _requests(soon: datetime) -> Iterator[Work]:
    for each in Request.objects.filter(AWAITS_STAFF, customer__trial_of=None):
        stage = _stage(each.sent_at or each.confirmed_at, each.due_by, soon)
        # One that comes back with an unknown outcome is new work.
        key = f"request:{each.pk}:{each.times_sent}" if each.times_sent else f"request:{each.pk}"
        key += ":task" if each.is_task else ""  # So is a task, after its approval.
        yield Work(key, each, "assistant.decide_request", each.due_by, stage)


def _conversations(soon: datetime) -> Iterator[Work]:
    assigned = WITH_STAFF & ~SNOOZED & Q(assignee__isnull=False)
    for each in Conversation.objects.filter(AWAITS_REPLY | assigned, customer__trial_of=None):
        turns = list(each.entries.filter(event__in=_TURNS_OF_HAND))
        passing = next((turn for turn in reversed(turns) if turn.event == Event.PASSED_ON), None)
        if passing and passing is turns[-1] and passing.data["to"] not in (None, passing.actor_id):
            since: datetime | None = passing.at
        elif not each.waiting_since:
            continue
        elif _was_just_taken(each, turns):
            since = None
        else:
            since = each.waiting_since
        # Each wait is new work, and so it is for each colleague who is given it.
        key = f"conversation:{each.pk}:{each.waiting_since.timestamp() if each.waiting_since else ''}"
        key += f":{passing.position}" if passing else ""
        stage = _stage(since, each.due_by, soon)
        yield Work(key, each, "assistant.reply_conversation", each.due_by, stage, each.assignee_id)


def _was_just_taken(conversation: Conversation, turns: list[Entry]) -> bool:
    """Then it is news to nobody, until the customer writes again."""
    if not turns or turns[-1].actor_kind != "staff":
        return False
    return bool(conversation.assignee_id) or turns[-1].data.get("cause") == Handover.TAKEOVER


def _withdrawals(soon: datetime) -> Iterator[Work]:
    for each in Withdrawal.objects.waiting().filter(customer__trial_of=None):
        deadline = end_of(each.refund_by)
        stage = _stage(each.stated_at, deadline, soon)
        yield Work(f"withdrawal:{each.pk}", each, "assistant.decide_request", deadline, stage)


def _vouchers(soon: datetime) -> Iterator[Work]:
    for each in Voucher.objects.to_settle().filter(customer__trial_of=None, settled_at=None):
        deadline = end_of(each.settle_by)
        yield Work(
            f"voucher:{each.pk}", each, "orders.settle_voucher", deadline, _stage(None, deadline, soon)
        )
