"""Works out from a conversation's log how it ended, and how long its first replies took.

A chat can be taken up again for ever. So that a new matter does not rewrite an old month, a message after a
long silence begins a new episode, which the dashboard counts as a conversation.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import zip_longest
from uuid import UUID

from assistant.dashboard.reading import Row
from assistant.dashboard.tally import name_of
from assistant.dashboard.waits import rounded_milliseconds
from assistant.models import Catch, Event, Handover, Outcome, Request

SILENCE = timedelta(hours=24)
COMING_BACK = timedelta(days=7)
AFTERTHOUGHT = timedelta(hours=1)  # Thanks that follow "solved" are no coming back.

_MESSAGES = (Event.MESSAGE_RECEIVED, Event.FILE_ATTACHED)
_REQUEST_STEPS = (
    Event.REQUEST_CONFIRMED,
    Event.REQUEST_ESCALATED,
    Event.REQUEST_APPROVED,
    Event.REQUEST_REDUCED,
    Event.REQUEST_REFUSED,
    Event.REQUEST_CANCELLED,
    Event.REQUEST_CARRIED_OUT,
    Event.REQUEST_FAILED,
    Event.REQUEST_LEFT_IN_DOUBT,
    Event.REQUEST_FOUND_DONE,
)
# Anything else, such as a card that expires or a parcel that arrives, breaks no silence.
EVENTS = frozenset(
    {
        *_MESSAGES,
        *_REQUEST_STEPS,
        Event.MODEL_REPLIED,
        Event.TOOL_CALLED,
        Event.STAFF_REPLIED,
        Event.HANDED_OFF,
        Event.HANDED_BACK,
        Event.CLOSED,
        Event.OUTCOME_GIVEN,
        Event.GUEST_VERIFIED,
    }
)
_WAITING = (Request.State.AWAITING_APPROVAL, Request.State.UNDER_WAY)
_DECIDED = (Request.State.COMPLETED, Request.State.REFUSED)


@dataclass
class Story:
    """One episode, as far as it has been told."""

    began_at: datetime
    last_message_at: datetime
    active_at: datetime
    is_with_staff: bool = False
    was_with_staff: bool = False
    has_come_back: bool = False
    verdict: bool | None = None  # The customer's own word on whether it is solved.
    unanswered_since: datetime | None = None
    staff_owe_since: datetime | None = None
    first_replies: dict[str, timedelta] = field(default_factory=dict)
    request_states: dict[UUID | None, str] = field(default_factory=dict)

    def outcome(self, now: datetime) -> Outcome:
        """The first that fits. A coming back in another conversation is for the caller to find."""
        if self.was_with_staff:
            return Outcome.HANDED_OFF
        if self.has_come_back:
            return Outcome.CAME_BACK
        if self.verdict is not None:
            return Outcome.SOLVED if self.verdict else Outcome.UNSOLVED
        if self._has_request(_WAITING) or now < self.active_at + SILENCE:
            return Outcome.OPEN
        return Outcome.DECIDED if self._has_request(_DECIDED) else Outcome.ABANDONED

    def open_until(self, now: datetime) -> datetime | None:
        is_timed = self.outcome(now) == Outcome.OPEN and not self._has_request(_WAITING)
        return self.active_at + SILENCE if is_timed else None

    @property
    def figures(self) -> list[str]:
        names = [name_of("reply", who, rounded_milliseconds(w)) for who, w in self.first_replies.items()]
        return [*names, "solved_with_staff"] if self.was_with_staff and self.verdict else names

    def add(self, row: Row, following: Row | None) -> None:
        match row.event:
            case Event.MESSAGE_RECEIVED | Event.FILE_ATTACHED:
                self._hear(row.at)
            case Event.MODEL_REPLIED if _is_an_answer(row, following):
                if not self.was_with_staff:
                    self.first_replies.setdefault("assistant", row.at - self.began_at)
                self.unanswered_since = None
            case Event.STAFF_REPLIED | Event.TOOL_CALLED if row.actor_kind == "staff":  # Words, or a card.
                if self.staff_owe_since:
                    self.first_replies.setdefault("staff", row.at - self.staff_owe_since)
                self.unanswered_since = None
            case Event.HANDED_OFF:
                self.is_with_staff = self.was_with_staff = True
                is_takeover = row.data.get("cause") == Handover.TAKEOVER
                self.staff_owe_since = self.unanswered_since if is_takeover else row.at
                self.verdict = None
            case Event.HANDED_BACK | Event.CLOSED:
                self.is_with_staff, self.staff_owe_since = False, None
            case Event.OUTCOME_GIVEN:
                self.verdict = row.data.get("is_solved")
            case event if event in _REQUEST_STEPS:
                self.request_states[row.request_id] = row.data.get("state", "")
        self.active_at = row.at

    def _hear(self, at: datetime) -> None:
        self.has_come_back |= at - self.active_at >= (AFTERTHOUGHT if self.verdict else SILENCE)
        self.last_message_at, self.verdict = at, None
        self.unanswered_since = self.unanswered_since or at
        if self.is_with_staff:
            self.staff_owe_since = self.staff_owe_since or at

    def _has_request(self, states: Sequence[str]) -> bool:
        return any(state in states for state in self.request_states.values())


def stories_in(rows: Sequence[Row]) -> list[Story]:
    """`rows` are one conversation's `EVENTS`, in order. Nothing counts before the customer has written."""
    stories: list[Story] = []
    is_with_staff = False
    for row, following in zip_longest(rows, rows[1:]):
        if row.event in _MESSAGES and (not stories or row.at - stories[-1].active_at > COMING_BACK):
            stories.append(Story(row.at, row.at, row.at, is_with_staff, is_with_staff))
        if row.event in (Event.HANDED_OFF, Event.HANDED_BACK, Event.CLOSED):
            is_with_staff = row.event == Event.HANDED_OFF
        if stories:
            _story_of(row, stories).add(row, following)
    return stories


def _story_of(row: Row, stories: list[Story]) -> Story:
    """A decision, however late, belongs to the episode that has been waiting for it."""
    if row.request_id and row.event in _REQUEST_STEPS:
        return next((each for each in stories if row.request_id in each.request_states), stories[-1])
    return stories[-1]


def _is_an_answer(reply: Row, following: Row | None) -> bool:
    """`tools` leaves out invented names, and early entries lack it: the call that follows tells then."""
    is_call = following and (following.event, following.actor_kind) == (Event.TOOL_CALLED, "assistant")
    return not (reply.data.get("tools") or is_call or reply.data.get("catch") == Catch.WITHHELD)
