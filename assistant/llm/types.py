"""The interface that every model implements: messages and tools in, text or tool calls out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

Json = dict[str, Any]


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    schema: Json


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # As the model wrote it: only the gate decides whether this is JSON.


@dataclass(frozen=True)
class CustomerMessage:
    text: str


@dataclass(frozen=True)
class Fact:
    """Something the harness tells the model from its records, such as the date or a staff decision."""

    kind: str
    data: Json


@dataclass(frozen=True)
class ToolResult:
    call_id: str
    name: str
    content: Json

    @property
    def is_error(self) -> bool:
        return "error" in self.content


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True)
class Reply:
    """A whole answer from a model. One that broke off is a `ModelError`, never a `Reply`."""

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    choices: tuple[str, ...] = ()  # Shown as buttons; a click sends the label as a message.
    reasoning: str = ""
    usage: Usage = Usage()

    @property
    def is_empty(self) -> bool:
        return not self.text.strip() and not self.calls


Message = CustomerMessage | Fact | Reply | ToolResult


@dataclass(frozen=True)
class Prompt:
    system: str
    tools: tuple[ToolSpec, ...]
    messages: tuple[Message, ...]


class ModelError(Exception):
    """The model gave no whole answer. The message is for operators, and never holds the key."""

    def __init__(self, message: str, *, retryable: bool = False) -> None:
        super().__init__(message)
        self.retryable = retryable


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def writes_markdown(self) -> bool: ...

    def reply(self, prompt: Prompt, *, on_text: Callable[[str], None], timeout_seconds: float) -> Reply:
        """Answer within the timeout, passing each new piece of text to `on_text` as it comes."""
