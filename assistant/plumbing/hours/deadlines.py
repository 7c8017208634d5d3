from datetime import date, datetime, time, timedelta

from django.utils import timezone

from assistant.models import Request, Rules
from assistant.plumbing.hours.schedule import Schedule
from orders.rules.settlement import legal_deadline

LEAST_TIME_FOR_A_TASK = timedelta(minutes=15)
HOURS_BEFORE_SHIPPING = 1  # Of opening.


def reply_deadline(asked_at: datetime, rules: Rules) -> datetime | None:
    """None if the team is never there: then nothing is promised."""
    return Schedule(rules).after(_next_quarter(asked_at), timedelta(hours=rules.reply_within_hours))


def team_back_at(rules: Rules) -> datetime | None:
    """None unless the team is away at this moment."""
    return Schedule(rules).back_at(timezone.now())


def decision_deadline(request: Request, rules: Rules) -> datetime | None:
    """The law's time to refund or replace runs on while the shop is closed."""
    promised = reply_deadline(request.confirmed_at or request.proposed_at, rules)
    if not request.remedy:
        return promised
    legal = end_of(legal_deadline(request.remedy, timezone.localdate(request.asked_at), None))
    return min(promised or legal, legal)


def deadline_before_shipping(request: Request, rules: Rules) -> datetime:
    assert request.order
    return _before_it_ships(request.order.ordered_on, timezone.now(), rules)


def urgent_before_shipping(ordered_on: date | None, asked_at: datetime, rules: Rules) -> datetime:
    """Staff's own deadline for a change to an order, be it a conversation, a decision or a task."""
    due = urgent_deadline(asked_at, HOURS_BEFORE_SHIPPING, rules)
    return min(due, _before_it_ships(ordered_on, asked_at, rules)) if ordered_on else due


def _before_it_ships(ordered_on: date, asked_at: datetime, rules: Rules) -> datetime:
    """The eve of the day by which the order ships, or at once if that has passed. A reply's, if sooner."""
    eve = end_of(rules.delivery_terms.ship_by(ordered_on) - timedelta(days=1))
    due = max(eve, _next_quarter(asked_at + LEAST_TIME_FOR_A_TASK))
    return min(due, reply_deadline(asked_at, rules) or due)


def urgent_deadline(asked_at: datetime, hours: int, rules: Rules) -> datetime:
    """So many opening hours, and at most half of a reply's. By the clock, if the team is never there."""
    start, allowed = _next_quarter(asked_at), timedelta(hours=min(hours, rules.reply_within_hours / 2))
    return Schedule(rules).after(start, allowed) or start + allowed


def end_of(day: date) -> datetime:
    return datetime.combine(day, time(23, 59), timezone.get_default_timezone())


def written(deadline: datetime) -> str:
    """For a model: on the shop's clock, with its offset."""
    return timezone.localtime(deadline).isoformat(timespec="minutes")


def _next_quarter(moment: datetime) -> datetime:
    """Nobody promises "by 10:07"."""
    past = timedelta(minutes=moment.minute, seconds=moment.second, microseconds=moment.microsecond)
    return moment + -past % timedelta(minutes=15)
