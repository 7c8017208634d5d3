"""Walks the log in order of time, along an index, and counts its steps.

The database is told only which index to follow. The other conditions are a column of the answer, never a
WHERE, so that no combination of them can make it read on in search of a match.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import BooleanField, ExpressionWrapper, F, Field, Func, Q, QuerySet, Value
from django.db.models.lookups import GreaterThan, LessThan

from assistant.audit.finding.filters import WHOLE_LOG, Filters
from assistant.audit.finding.text_matching import mentions
from assistant.models import Entry

FIRST_BATCH = 100
BATCH = 1000
STEPS = 2000  # For one page, along an index that has already narrowed the log.
STEPS_IN_WHOLE_LOG = 10_000
STEPS_WHEN_ASKED = 50_000
CHARACTERS_PER_STEP = 1000  # A long text counts as several steps.


class Step(NamedTuple):
    at: datetime
    entry_id: int
    is_match: bool
    characters: int


@dataclass(frozen=True)
class Found:
    entries: list[Entry]
    last: Step | None  # Where to go on from. None at the start of the log.
    gave_up_after: int = 0  # The entries read, if that was as many as allowed and did not fill the page.


class Walk:
    def __init__(self, filters: Filters, *, is_backward: bool = True) -> None:
        self._paths, self._period, self._words = filters.paths, filters.period, filters.words
        self._condition, self._is_backward = filters.condition, is_backward

    def page(self, size: int, *, after: Entry | None = None, is_patient: bool = False) -> Found:
        room = STEPS_WHEN_ASKED if is_patient else STEPS_IN_WHOLE_LOG if self._paths is WHOLE_LOG else STEPS
        matches: list[Step] = []
        last = None
        for read, step in enumerate(self.steps((after.at, after.pk) if after else None)):
            if len(matches) == size and (step.is_match or room <= 0):
                return Found(entries_at(matches), last)
            if room <= 0:
                return Found(entries_at(matches), last, gave_up_after=read)
            room -= 1 + step.characters // CHARACTERS_PER_STEP
            last = step
            if step.is_match:
                matches.append(step)
        return Found(entries_at(matches), None)

    def steps(self, after: tuple[datetime, int] | None = None) -> Iterator[Step]:
        """The entries of every path, merged in order of time. No query stays open between two steps."""
        walks = [self._along(path, after) for path in self._paths]
        merged = heapq.merge(*walks, key=itemgetter(0, 1), reverse=self._is_backward)
        return (next(same) for _id, same in groupby(merged, itemgetter(1)))

    def _along(self, path: Q, after: tuple[datetime, int] | None) -> Iterator[Step]:
        size = FIRST_BATCH
        while True:
            rows = list(self._rows(path, after)[:size])
            yield from map(self._step, rows)
            if len(rows) < size:
                return
            after, size = rows[-1][:2], min(4 * size, BATCH)

    def _rows(self, path: Q, after: tuple[datetime, int] | None) -> QuerySet[Entry, Any]:
        entries = Entry.objects.filter(path, self._period)
        if after:
            beyond = LessThan if self._is_backward else GreaterThan
            entries = entries.filter(beyond(_pair(F("at"), F("id")), _pair(*map(Value, after))))
        passes = ExpressionWrapper(self._condition, BooleanField()) if self._condition else Value(True)
        texts = ("payload__text", "customer__name", "customer__email") if self._words else ()
        order = ("-at", "-id") if self._is_backward else ("at", "id")
        return entries.order_by(*order).values_list("at", "id", passes, *texts)

    def _step(self, row: tuple[Any, ...]) -> Step:
        at, entry_id, passes, *texts = row
        if not (passes and self._words):
            return Step(at, entry_id, bool(passes), 0)
        payload, *labels = (text or "" for text in texts)
        return Step(at, entry_id, mentions(self._words, payload, *labels), len(payload))


def entries_at(steps: list[Step]) -> list[Entry]:
    entries = Entry.objects.select_related("customer__trial_of", "payload")
    by_id = entries.in_bulk([step.entry_id for step in steps])
    return [by_id[step.entry_id] for step in steps]


def _pair(*values: Any) -> Func:
    return Func(*values, function="", output_field=Field())
