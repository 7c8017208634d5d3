"""Counts time as the team does: only while it is open, in the shop's time zone."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta

from django.utils import timezone

from assistant.models import Rules
from orders.rules.eligibility import public_holidays

Spans = list[list[str]]  # As [["09:00", "12:30"], ["14:00", "24:00"]]: in order, and apart.

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
HOLIDAY = "holiday"  # Its hours replace those of a weekday that would have been open.
DEFAULT_HOURS: dict[str, Spans] = {day: [["09:00", "17:00"]] for day in WEEKDAYS[:5]}
DAYS_AHEAD = 400


class Schedule:
    def __init__(self, rules: Rules) -> None:
        self.hours: dict[str, Spans] = rules.opening_hours or DEFAULT_HOURS
        self._closures: list[list[str]] = rules.closed_days  # The first and last day of each.
        self._country = rules.country

    def after(self, start: datetime, opening_time: timedelta) -> datetime | None:
        """When the team will have been there that long. None if that is more than a year away, or never."""
        for day in _days_from(timezone.localdate(start)):
            for span in self.spans_on(day):
                opens, closes = max(start, _moment(day, span[0])), _moment(day, span[1])
                if opening_time <= closes - opens:
                    return opens.astimezone(UTC) + opening_time
                opening_time -= max(closes - opens, timedelta())
        return None

    def back_at(self, now: datetime) -> datetime | None:
        """When the team next comes in. None while it is there, and if it has no hours to come back to."""
        for day in _days_from(timezone.localdate(now)):
            for opens, closes in self.spans_on(day):
                if now < _moment(day, closes):
                    return _moment(day, opens) if now < _moment(day, opens) else None
        return None

    def spans_on(self, day: date) -> Spans:
        usual = self._usual_spans(day)
        if not usual or any(first <= day.isoformat() <= last for first, last in self._closures):
            return []
        return self.hours.get(HOLIDAY, []) if day in public_holidays(self._country, day.year) else usual

    def closing_on(self, day: date) -> datetime | None:
        spans = self.spans_on(day)
        return _moment(day, spans[-1][1]) if spans else None

    def days_off(self, first: date) -> Iterator[date]:
        """Those that are closed although their weekday is not."""
        return (day for day in _days_from(first) if self._usual_spans(day) and not self.spans_on(day))

    def _usual_spans(self, day: date) -> Spans:
        return self.hours.get(WEEKDAYS[day.weekday()], [])


def _days_from(first: date) -> Iterator[date]:
    return (first + timedelta(days=count) for count in range(DAYS_AHEAD))


def _moment(day: date, clock: str) -> datetime:
    """In UTC, where a difference is right on the day that the clocks change."""
    midnight = datetime.combine(day, time(), timezone.get_default_timezone())
    return (midnight + timedelta(hours=int(clock[:2]), minutes=int(clock[3:]))).astimezone(UTC)
