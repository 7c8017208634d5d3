"""The interface that every model implements: messages and tools in, text or tool calls out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import wraps
from typing import Protocol, TypeVar

from assistant import Json

PATIENCE_SECONDS = 15.0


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
    input_tokens: int = 0  # All of them, cached or not.
    output_tokens: int = 0  # Reasoning included.
    cached_tokens: int = 0


@dataclass(frozen=True)
class Reply:
    """A whole answer from a model. One that broke off is a `ModelError`, never a `Reply`."""

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    choices: tuple[str, ...] = ()  # Shown as buttons; a click sends the label as a message.
    reasoning: str = ""
    usage: Usage = Usage()
    maker: str = ""  # The name of the model that wrote it.
    echo: Json | None = None  # Reasoning blocks and signatures, which go back to their maker only.
    request_digest: str = field(default="", compare=False, repr=False)  # Of the HTTP body that it answers.
    # The "order_number", and perhaps a "reason", of a return whose items the customer is asked to tick.
    picker: Json | None = field(default=None, repr=False)  # Stored digests are made from the repr.

    @property
    def is_empty(self) -> bool:
        return not self.text.strip() and not self.calls


Message = CustomerMessage | Fact | Reply | ToolResult
_Kind = TypeVar("_Kind", bound=Message)
_Value = TypeVar("_Value")


def once_per_message(work: Callable[[_Kind], _Value], variant: str = "") -> Callable[[_Kind], _Value]:
    """Keeps the result on the message, which never changes, and which every later call sends again."""
    name = f"_{work.__name__}{variant}"

    @wraps(work)
    def kept(message: _Kind) -> _Value:
        known: dict[str, _Value] = message.__dict__
        if name not in known:
            known[name] = work(message)
        return known[name]

    return kept


@dataclass(frozen=True)
class Prompt:
    system: str
    tools: tuple[ToolSpec, ...]
    messages: tuple[Message, ...]
    must_answer: bool = False  # It may call none of the tools, which earlier calls still name.


class Failure(StrEnum):
    PASSING = "passing"  # Overload, a rate limit, a stream that broke: worth another try.
    UNREACHABLE = "unreachable"  # No connection, or no answer in time: worth another try too.
    UNUSABLE = "unusable"  # Empty, cut at the token limit, or malformed: worth one more.
    OVERFLOW = "overflow"  # Too long a prompt: worth a try with less.
    KEY_REJECTED = "key_rejected"
    NO_CREDIT = "no_credit"
    NOT_FOUND = "not_found"  # No such model, or no such address.
    REJECTED = "rejected"  # Anything else that the same request would meet again.


class ModelError(Exception):
    """The model gave no whole answer. The message is for operators, and never holds the key."""

    def __init__(
        self,
        message: str,
        failure: Failure = Failure.REJECTED,
        *,
        retry_after_seconds: float | None = None,
        usage: Usage | None = None,
    ) -> None:
        super().__init__(message)
        self.failure = failure
        self.retry_after_seconds = retry_after_seconds
        self.usage = usage  # A reply that breaks off is still billed.


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def writes_markdown(self) -> bool: ...

    def reply(
        self,
        prompt: Prompt,
        *,
        on_text: Callable[[str], None],
        timeout_seconds: float,
        patience_seconds: float = PATIENCE_SECONDS,
    ) -> Reply:
        """Answer within the timeout, passing each new piece of text to `on_text` as it comes.

        The patience is how long an answer may stand still before the call is dropped as stalled.
        """
