"""Who did something. Every write names its actor, by id only, for the audit trail."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Actor:
    kind: Literal["customer", "staff", "assistant", "system"]
    id: int | None = None


ASSISTANT = Actor("assistant")
SYSTEM = Actor("system")
