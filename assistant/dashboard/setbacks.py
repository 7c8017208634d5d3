"""Follows one episode for where it failed: a dead end, "not solved", or "this did not answer"."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from assistant.dashboard.reading import Row
from assistant.dashboard.signs import CITES_HELP, COURTESY, OBJECTION
from assistant.models import Handover, Miss, Setback

LEFT_AFTER = timedelta(minutes=5)  # Whoever writes again later takes their dead end off the list.

_BREAKDOWNS = (Handover.MODEL_FAILED, Handover.STEP_LIMIT, Handover.CRASHED)
_MISSES = frozenset(Miss.values)


@dataclass(frozen=True)
class Spot:
    """A turn that a failure points to."""

    at: datetime
    position: int
    reply_id: int
    question_id: int | None  # None unless the reply tells that this very message went unanswered.
    miss: str = ""


@dataclass
class Setbacks:
    message_id: int | None = None
    latest: Spot | None = None  # The last answer, or else the first of the misses that have followed it.
    objected: Spot | None = None
    unsolved: Spot | None = None
    has_objected: bool = False  # To `latest`. What the assistant says to that is no answer.
    has_verdict: bool = False  # On `latest`.

    def hear(self, message: Row, sign: str) -> None:
        self.message_id, self.has_objected = message.id, sign == OBJECTION
        if self.has_objected and self.latest and not self.objected:
            self.objected = replace(self.latest, at=message.at)

    def answer(self, reply: Row, sign: str = "") -> None:
        """With words or a card, by the assistant or by staff."""
        if sign == COURTESY or self.has_objected:
            self.has_verdict |= self.has_objected
            return
        miss = sign if sign in _MISSES else ""
        if not (miss and self.latest and self.latest.miss):
            question_id = self.message_id if miss or sign == CITES_HELP else None
            self.latest = Spot(reply.at, reply.position, reply.id, question_id, miss)
        self.has_verdict = False

    def hand_off(self, row: Row) -> None:
        self.has_objected = False
        if row.data.get("cause") in _BREAKDOWNS:
            self.answer(row, Miss.MODEL_FAILED)

    def judge(self, row: Row, *, is_solved: bool) -> None:
        """A "solved" that follows at once mends a slip. After another answer, the first one still failed."""
        spot = replace(self.latest, at=row.at) if self.latest else Spot(row.at, row.position, row.id, None)
        if not is_solved:
            self.unsolved = self.unsolved or spot
        elif self.unsolved and self.unsolved.position == spot.position:
            self.unsolved = None
        self.has_verdict = True

    @property
    def dead_end(self) -> Spot | None:
        """If the customer has left. One that they named themselves is listed under their own word."""
        return self.latest if self.latest and self.latest.miss and not self.has_verdict else None

    def by_cause(self, *, has_left: bool) -> dict[str, Spot]:
        found = {
            Setback.Cause.DEAD_END: self.dead_end if has_left else None,
            Setback.Cause.NOT_SOLVED: self.unsolved,
            Setback.Cause.NOT_ANSWERED: self.objected,
        }
        return {cause.value: spot for cause, spot in found.items() if spot}
