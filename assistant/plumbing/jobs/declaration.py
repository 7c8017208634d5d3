from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

Work = Callable[[str], timedelta | None]
Chore = TypeVar("Chore", bound=Callable[[], object])


class TryAgain(Exception):
    """A failure that may pass. Staff read the message, so it holds no secret."""

    def __init__(self, message: str, *, after: timedelta | None = None) -> None:
        super().__init__(message)
        self.after = after


class GiveUp(Exception):
    """A failure that only a person can mend. Staff read the message."""


@dataclass(frozen=True)
class Kind:
    work: Work
    most_attempts: int
    on_give_up: Callable[[str, str], None] | None


KINDS: dict[str, Kind] = {}
CHORES: list[Callable[[], object]] = []


def job(
    kind: str, *, most_attempts: int = 30, on_give_up: Callable[[str, str], None] | None = None
) -> Callable[[Work], Work]:
    """Declare `work(subject)`, which must be safe to run twice. It returns a delay to be run again.

    The default attempts span about a day. `on_give_up(subject, error)` is called after the last.
    """

    def register(work: Work) -> Work:
        KINDS[kind] = Kind(work, most_attempts, on_give_up)
        return work

    return register


def chore(work: Chore) -> Chore:
    """Declare quick work for each round of upkeep. A chore with much to do enqueues a job."""
    CHORES.append(work)
    return work
