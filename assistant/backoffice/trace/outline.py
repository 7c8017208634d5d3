"""Where a conversation's turns begin, which of them are on a page, and what they cost in all."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.core.paginator import Paginator
from django.db.models import BigIntegerField, Count, Max, Min, Q, Sum
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from assistant.models import (
    MODEL_CALL_EVENTS,
    MODEL_FAILURE_EVENTS,
    TOOL_CALL_EVENTS,
    Conversation,
    Entry,
    Event,
)

TURNS_A_PAGE = 10
ENTRIES_A_PAGE = 400  # A long talk with staff is all in one turn.
_HEARD = (Event.MESSAGE_RECEIVED, Event.FILE_ATTACHED)
_SUMMED = ("input_tokens", "cached_tokens", "output_tokens", "cost_micros", "latency_ms", "removed")


@dataclass(frozen=True)
class Totals:
    length: int
    first_at: datetime | None
    last_at: datetime | None
    turns: int
    model_calls: int
    failures: int
    tool_calls: int
    declined: int
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    cost_micros: int
    latency_ms: int
    removed: int
    caught: int

    @classmethod
    def of(cls, conversation: Conversation) -> "Totals":
        is_model_call, is_tool_call = Q(event__in=MODEL_CALL_EVENTS), Q(event__in=TOOL_CALL_EVENTS)
        sums = {
            key: Sum(Cast(KT(f"data__{key}"), BigIntegerField()), filter=is_model_call, default=0)
            for key in _SUMMED
        }
        found = Entry.objects.filter(chain_id=conversation.chain_key).aggregate(
            length=Count("position"),
            first_at=Min("at"),
            last_at=Max("at"),
            turns=Count("position", filter=Q(event=Event.TURN_STARTED)),
            model_calls=Count("position", filter=is_model_call),
            failures=Count("position", filter=Q(event__in=MODEL_FAILURE_EVENTS)),
            tool_calls=Count("position", filter=is_tool_call),
            declined=Count("position", filter=is_tool_call & Q(data__decision="declined")),
            caught=Count("position", filter=is_model_call & Q(data__has_key="catch")),
            **sums,
        )
        return cls(**found)


class Window:
    """The page that holds the entry at a position."""

    def __init__(self, conversation: Conversation, position: int, length: int) -> None:
        self.openings = _openings(conversation)
        starts, position = self.openings[::TURNS_A_PAGE], max(min(position, length), 1)
        self.number = bisect_right(starts, position)
        start, end = [*starts, length + 1][self.number - 1 : self.number + 1]
        self.first = position - (position - start) % ENTRIES_A_PAGE
        self.last = min(self.first + ENTRIES_A_PAGE, end) - 1
        self.is_split, self.has_next = end - start > ENTRIES_A_PAGE, self.last < length

    def turn_at(self, position: int) -> int:
        return bisect_right(self.openings, position)

    @property
    def links(self) -> list[dict[str, Any] | None]:
        """Links to the nearby pages, the first and the last. None stands for the pages between."""
        paginator = Paginator(self.openings, TURNS_A_PAGE)
        numbers = paginator.get_elided_page_range(self.number, on_each_side=1, on_ends=1)
        pages = (paginator.page(each) if isinstance(each, int) else None for each in numbers)
        return [{"page": page, "position": page[0]} if page else None for page in pages]


def _openings(conversation: Conversation) -> list[int]:
    """A turn opens with the messages just before its start, and the first with the conversation."""
    marks = conversation.entries.filter(event__in=[Event.TURN_STARTED, *_HEARD])
    openings, run_start, previous = [], 0, -1
    for position, event in marks.values_list("position", "event"):
        run_start = run_start if position == previous + 1 else position
        previous = position
        if event == Event.TURN_STARTED:
            openings.append(run_start)
            previous = -1
    return [1, *openings[1:]]
