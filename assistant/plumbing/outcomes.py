"""How a call that changes something outside can end."""

from dataclasses import dataclass
from enum import Enum, auto

from assistant import Json


class Verdict(Enum):
    DONE = auto()
    NOT_DONE = auto()  # Nothing changed, and trying again will not help.
    NOT_SENT = auto()  # Nothing changed, and trying again may help.
    UNKNOWN = auto()  # All or part of it may have been done, so code never tries again.


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    content: Json
