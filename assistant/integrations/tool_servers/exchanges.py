"""What is asked of a server and what comes back, in types that need no SDK."""

from dataclasses import dataclass, field
from typing import Any

from assistant import Json
from assistant.integrations.tool_servers.definitions import ListedTool
from assistant.models import ServerFailure


@dataclass(frozen=True)
class Endpoint:
    address: str
    token: str = field(default="", repr=False)


@dataclass(frozen=True)
class Program:
    name: str
    command: tuple[str, ...]
    environment: tuple[tuple[str, str], ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Call:
    name: str
    fingerprint: str  # It is sent only if the server still lists the tool with this one.
    arguments: Json


@dataclass(frozen=True)
class Answer:
    is_error: bool
    structured: Any
    text: str
    other_content: tuple[str, ...]  # The kinds of what is not text.


class ServerError(Exception):
    def __init__(self, failure: ServerFailure, detail: str = "", *, may_have_run: bool = False) -> None:
        super().__init__(failure.value)
        self.failure, self.detail, self.may_have_run = failure, detail, may_have_run


class ToolChanged(Exception):
    """The call was not sent."""

    def __init__(self, listing: list[ListedTool]) -> None:
        super().__init__()
        self.listing = listing
