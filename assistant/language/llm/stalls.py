"""Tells a model that is at work from a call that hangs or drips. Only what the model writes counts."""

from dataclasses import dataclass
from enum import StrEnum

from assistant.language.llm.types import PATIENCE_SECONDS, Failure, ModelError

SLOWEST_CHARACTERS_PER_SECOND = 4  # About one token.


class Stage(StrEnum):
    WAITING = "waiting to start"
    REASONING = "reasoning"
    WRITING = "writing"


# In multiples of the patience. Many models reason in silence: some say so first, and others say nothing.
_ROOM = {Stage.WAITING: 2, Stage.REASONING: 4, Stage.WRITING: 1}


class Stalled(ModelError):
    def __init__(self, stage: Stage, seconds: float) -> None:
        message = f"The model stalled: next to nothing came in {seconds:.3g} s while it was {stage}."
        super().__init__(message, Failure.PASSING)


@dataclass
class Progress:
    """How far a reply has come. Keep-alives, empty deltas and white space take it no further."""

    stage: Stage = Stage.WAITING
    characters: int = 0

    def add(self, stage: Stage, piece: str) -> None:
        if characters := len(piece.strip()):
            self.stage, self.characters = stage, self.characters + characters


class Pace:
    """Gives a reply some time to come a few words further, and as much again each time that it has."""

    def __init__(self, progress: Progress, patience_seconds: float, leeway: float = 1) -> None:
        self._progress = progress
        self._seconds = patience_seconds * leeway
        self._stride = SLOWEST_CHARACTERS_PER_SECOND * min(patience_seconds, PATIENCE_SECONDS) / leeway
        self._stage, self._characters, self._waited_seconds = progress.stage, progress.characters, 0.0

    def stall_after(self, seconds: float) -> Stalled | None:
        """Call it as time passes, with the seconds since the last call."""
        stage, characters = self._progress.stage, self._progress.characters
        if stage != self._stage or characters >= self._characters + self._stride:
            self._stage, self._characters, self._waited_seconds = stage, characters, 0.0
        else:
            self._waited_seconds += seconds
        room = self._seconds * _ROOM[stage]
        return Stalled(stage, room) if self._waited_seconds >= room else None
