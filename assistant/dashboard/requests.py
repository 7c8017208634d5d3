"""Counts the requests that were carried out, how long they took to decide, and those that went wrong."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from assistant.dashboard.reading import Row
from assistant.dashboard.tally import Tally
from assistant.dashboard.waits import rounded_milliseconds
from assistant.models import Entry, Event, Request
from orders.actions.bulk import among

_DECISIONS = (Event.REQUEST_CONFIRMED, Event.REQUEST_APPROVED, Event.REQUEST_REDUCED, Event.REQUEST_REFUSED)
_ENDS = (*_DECISIONS, Event.REQUEST_CARRIED_OUT, Event.REQUEST_FOUND_DONE)
_MISHAPS: dict[str, str] = {
    Event.REQUEST_FAILED: "write_failed",
    Event.REQUEST_LEFT_IN_DOUBT: "outcome_unknown",
}

Step = tuple[int, str, datetime, str]  # An entry's id, event, time and kind of actor.


def count_carried_out(rows: Sequence[Row], tally: Tally) -> None:
    """Those of the kinds that have a line on the dashboard."""
    for row in rows:
        is_done = row.event in _ENDS and row.data.get("state") == Request.State.COMPLETED
        is_undone = row.event == Event.REQUEST_LEFT_TO_STAFF and row.data.get("cause") == "reopened"
        if (is_done or is_undone) and "counts_as" in row.data and not row.data.get("is_copy"):
            at, sign = (_when_marked_done(row), -1) if is_undone else (row.at, 1)
            line = (row.data["counts_as"], row.data.get("currency", ""))
            tally.add(at, "done", *line, count=sign)
            tally.add(at, "done_cents", *line, count=sign * row.data.get("amount_cents", 0))


def _when_marked_done(reopening: Row) -> datetime:
    marks = Entry.objects.filter(request_id=reopening.request_id, event=Event.REQUEST_FOUND_DONE)
    return marks.filter(pk__lt=reopening.id).latest("pk").at


def count_requests(rows: Sequence[Row], tally: Tally) -> None:
    """A change is logged in each conversation that shows the card, so only a request's first one counts."""
    rows = [row for row in rows if row.request_id and (row.event in _DECISIONS or row.event in _MISHAPS)]
    rows = [row for row in rows if row.data.get("cause") != "unasked"]  # Nobody waited for those.
    ids = {row.request_id for row in rows}
    steps, asked_at = _steps_of(ids), _message_times(ids)
    for row in rows:
        own, kinds = steps[row.request_id], _DECISIONS if row.event in _DECISIONS else [row.event]
        if row.id != min(pk for pk, event, *_rest in own if event in kinds):
            continue
        if row.event in _MISHAPS:
            tally.add(row.at, "fault", "error", _MISHAPS[row.event], row.data.get("tool", ""))
        elif row.request_id in asked_at or min(own)[3] != "staff":  # Or staff made it, and nobody waited.
            wait = row.at - (asked_at.get(row.request_id) or min(at for _pk, _event, at, _actor in own))
            who = "staff" if row.actor_kind == "staff" else "assistant"
            tally.add(row.at, "decision", who, rounded_milliseconds(wait))


def _steps_of(ids: set[UUID | None]) -> dict[UUID | None, list[Step]]:
    steps = defaultdict(list)
    entries = Entry.objects.filter(request_id__in=ids)
    for request_id, pk, event, at, actor in entries.values_list(
        "request_id", "pk", "event", "at", "actor_kind"
    ):
        steps[request_id].append((pk, event, at, actor))
    return steps


def _message_times(ids: set[UUID | None]) -> dict[UUID | None, datetime | None]:
    requests = Request.objects.filter(pk__in=ids).values_list("pk", "message_id")
    messages = {pk: message_id for pk, message_id in requests if message_id}
    times = dict(Entry.objects.filter(among("id", messages.values())).values_list("pk", "at"))
    return {pk: times.get(message_id) for pk, message_id in messages.items()}
