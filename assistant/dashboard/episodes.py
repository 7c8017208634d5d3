"""Works out from a conversation's log how it ended, who had it, and how long its first replies took.

A chat can be taken up again for ever. So that a new matter does not rewrite an old month, a message after a
long silence begins a new episode, which the dashboard counts as a conversation.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import zip_longest
from uuid import UUID

from assistant.dashboard.reading import Row
from assistant.dashboard.setbacks import LEFT_AFTER, Setbacks, Spot
from assistant.dashboard.signs import is_an_answer
from assistant.dashboard.tally import ASSISTANT, NOBODY, agent_figure, name_of
from assistant.dashboard.waits import rounded_milliseconds
from assistant.models import Event, Outcome, Request

SILENCE = timedelta(hours=24)
COMING_BACK = timedelta(days=7)
AFTERTHOUGHT = timedelta(hours=1)  # Thanks that follow "solved" are no coming back.

_MESSAGES = (Event.MESSAGE_RECEIVED, Event.FILE_ATTACHED)
_FOR_STAFF = (Event.REQUEST_ESCALATED, Event.REQUEST_LEFT_IN_DOUBT, Event.REQUEST_LEFT_TO_STAFF)
_REQUEST_STEPS = (
    *_FOR_STAFF,
    Event.REQUEST_CONFIRMED,
    Event.REQUEST_APPROVED,
    Event.REQUEST_REDUCED,
    Event.REQUEST_REFUSED,
    Event.REQUEST_CANCELLED,
    Event.REQUEST_CARRIED_OUT,
    Event.REQUEST_FAILED,
    Event.REQUEST_FOUND_DONE,
)
_TO_STAFF, _FROM_STAFF = (Event.HANDED_OFF, Event.REOPENED), (Event.HANDED_BACK, Event.CLOSED)
# Anything else, such as a snooze, a tag, a card that expires or a parcel that arrives, breaks no silence.
EVENTS = frozenset(
    {
        *_MESSAGES,
        *_REQUEST_STEPS,
        *_TO_STAFF,
        *_FROM_STAFF,
        Event.MODEL_REPLIED,
        Event.TOOL_CALLED,
        Event.STAFF_REPLIED,
        Event.FILE_SENT,
        Event.TAKEN_BACK,
        Event.OUTCOME_GIVEN,
        Event.GUEST_VERIFIED,
    }
)
_WAITING = (Request.State.AWAITING_APPROVAL, Request.State.UNDER_WAY)
_DECIDED = (Request.State.COMPLETED, Request.State.REFUSED)


@dataclass
class Story:
    """One episode, as far as it has been told."""

    first: Row
    last_message_at: datetime
    active_at: datetime
    is_with_staff: bool = False
    was_with_staff: bool = False
    replier: int | None = None  # The last member of staff who answered.
    actor: int | None = None  # The last who closed it, or settled one of its requests.
    closer: int | None = None  # While it stays closed.
    needed_staff: bool = False  # For a request.
    has_come_back: bool = False
    verdict: bool | None = None  # The customer's own word on whether it is solved, until they write again.
    last_word: tuple[str, str] | None = None  # Their latest verdict all the same, and whose it was on.
    unanswered_since: datetime | None = None
    staff_owe_since: datetime | None = None
    first_replies: dict[str, timedelta] = field(default_factory=dict)
    first_replier: int | None = None
    request_states: dict[UUID | None, str] = field(default_factory=dict)
    setbacks: Setbacks = field(default_factory=Setbacks)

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
        if self.setbacks.dead_end and not self.is_with_staff and now < self.active_at + LEFT_AFTER:
            return self.active_at + LEFT_AFTER
        is_timed = self.outcome(now) == Outcome.OPEN and not self._has_request(_WAITING)
        return self.active_at + SILENCE if is_timed else None

    def failures(self, now: datetime) -> dict[str, Spot]:
        return self.setbacks.by_cause(has_left=not self.is_with_staff and now >= self.active_at + LEFT_AFTER)

    @property
    def holder(self) -> str:
        """Whose conversation it is. An assignment alone makes it nobody's: it says who should answer."""
        if staff_id := self.replier or self.actor:
            return str(staff_id)
        return NOBODY if self.was_with_staff or self.needed_staff else ASSISTANT

    def is_resolved_alone(self, now: datetime) -> bool:
        """The customer's word or a granted request shows it. Silence does not."""
        outcome = self.outcome(now)
        is_granted = outcome == Outcome.DECIDED and not self.failures(now)
        return self.holder == ASSISTANT and (outcome == Outcome.SOLVED or is_granted)

    def figures(self) -> list[str]:
        """Those that count in the totals, and under its topic."""
        names = [name_of("reply", who, rounded_milliseconds(w)) for who, w in self.first_replies.items()]
        if self.last_word:
            names.append(name_of("verdict", self.last_word[0]))
        return [*names, "solved_with_staff"] if self.was_with_staff and self.verdict else names

    def agents_figures(self) -> list[str]:
        names = [agent_figure(self.holder, "conversations")]
        if (wait := self.first_replies.get("staff")) is not None:
            names.append(agent_figure(self.first_replier, "reply", "staff", rounded_milliseconds(wait)))
        if self.last_word:
            names.append(agent_figure(self.last_word[1], "verdict", self.last_word[0]))
        return [*names, agent_figure(self.closer, "closed")] if self.closer else names

    def add(self, row: Row, following: Row | None, sign: str) -> None:
        match row.event:
            case Event.MESSAGE_RECEIVED | Event.FILE_ATTACHED:
                self._hear(row, sign)
            case _ if _is_staffs_answer(row):
                self._answer_as_staff(row)
            case Event.MODEL_REPLIED if is_an_answer(row, following):
                if not self.was_with_staff:
                    self.first_replies.setdefault("assistant", row.at - self.first.at)
                self.unanswered_since = None
                self.setbacks.answer(row, sign)
            case Event.HANDED_OFF | Event.REOPENED:
                self._pass_to_staff(row)
            case Event.HANDED_BACK | Event.CLOSED:
                self.is_with_staff = False
                if row.event == Event.CLOSED and row.actor_kind == "staff":
                    self.closer = self.actor = row.actor_id
            case Event.OUTCOME_GIVEN:
                self.verdict = bool(row.data.get("is_solved"))
                self.last_word = "solved" if self.verdict else "unsolved", self.holder
                self.setbacks.judge(row, is_solved=self.verdict)
            case event if event in _REQUEST_STEPS:
                self._follow_request(row)
        self.active_at = row.at

    def _hear(self, row: Row, sign: str) -> None:
        self.has_come_back |= row.at - self.active_at >= (AFTERTHOUGHT if self.verdict else SILENCE)
        self.last_message_at, self.verdict = row.at, None
        self.unanswered_since = self.unanswered_since or row.at
        if self.is_with_staff:
            self.staff_owe_since = self.staff_owe_since or row.at
        if row.event == Event.MESSAGE_RECEIVED:
            self.setbacks.hear(row, sign)

    def _pass_to_staff(self, row: Row) -> None:
        """A reopening undoes a close, so a wait that the close cut short goes on."""
        if row.event == Event.REOPENED:
            self.staff_owe_since = self.staff_owe_since or self.unanswered_since
        else:  # Nobody is waiting for staff who step in by themselves, unless a message is unanswered.
            self.staff_owe_since = self.unanswered_since if row.actor_kind == "staff" else row.at
        self.is_with_staff = self.was_with_staff = True
        self.verdict = self.closer = None
        self.setbacks.hand_off(row)

    def _answer_as_staff(self, row: Row) -> None:
        if self.is_with_staff and self.staff_owe_since and "staff" not in self.first_replies:
            self.first_replies["staff"], self.first_replier = row.at - self.staff_owe_since, row.actor_id
        self.unanswered_since, self.replier, self.setbacks.has_objected = None, row.actor_id, False
        self.setbacks.answer(row)

    def _follow_request(self, row: Row) -> None:
        self.request_states[row.request_id] = row.data.get("state", "")
        self.needed_staff |= row.event in _FOR_STAFF or "task_cause" in row.data
        if row.actor_kind == "staff":
            self.actor = row.actor_id
        elif row.event in (Event.REQUEST_CONFIRMED, Event.REQUEST_ESCALATED):  # The card was their way out.
            self.setbacks.answer(row)

    def _has_request(self, states: Sequence[str]) -> bool:
        return any(state in states for state in self.request_states.values())


def stories_in(rows: Sequence[Row], signs: Mapping[int, str]) -> list[Story]:
    """`rows` are one conversation's `EVENTS`, in order. What staff begin counts once the customer writes."""
    stories: list[Story] = []
    is_with_staff, opening = False, None
    taken_back = {each for row in rows if row.event == Event.TAKEN_BACK for each in row.data["positions"]}
    rows = [row for row in rows if row.position not in taken_back]  # A slip was no reply.
    for row, following in zip_longest(rows, rows[1:]):
        if row.event in _MESSAGES and (not stories or row.at - stories[-1].active_at > COMING_BACK):
            stories.append(Story(row, row.at, row.at, is_with_staff, is_with_staff))
            if opening and (is_with_staff or row.at - opening.at <= COMING_BACK):
                stories[-1].replier = opening.actor_id
        if row.event in (*_TO_STAFF, *_FROM_STAFF):
            is_with_staff = row.event in _TO_STAFF
        if _is_staffs_answer(row):
            opening = row
        if story := _story_of(row, stories):
            story.add(row, following, signs.get(row.position, ""))
    return stories


def _story_of(row: Row, stories: list[Story]) -> Story | None:
    """A decision, however late, belongs to the episode that has been waiting for it.

    What staff start in an episode that is long over is in none, or it would rewrite that episode's month.
    """
    waiting = next((each for each in stories if row.request_id in each.request_states), None)
    if waiting and row.request_id and row.event in _REQUEST_STEPS:
        return waiting
    if not stories:
        return None
    is_over = not stories[-1].is_with_staff and row.at - stories[-1].active_at > COMING_BACK
    is_its_own = row.event in (Event.OUTCOME_GIVEN, Event.MODEL_REPLIED)
    return stories[-1] if is_its_own or not is_over else None


def _is_staffs_answer(row: Row) -> bool:
    """Words, a file or a card. A call that was declined tells the customer nothing."""
    is_a_card = row.event == Event.TOOL_CALLED and row.data.get("decision") == "proposed"
    return row.actor_kind == "staff" and (is_a_card or row.event in (Event.STAFF_REPLIED, Event.FILE_SENT))
