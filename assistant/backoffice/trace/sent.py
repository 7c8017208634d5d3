"""A rebuilt context, laid out for a reader."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from assistant.backoffice.trace.figures import readable
from assistant.harness.context import part_of
from assistant.harness.sizes import tokens_of
from assistant.language.llm.types import CustomerMessage, Fact, Message, ToolCall, ToolResult
from assistant.models.log import ActorKind


@dataclass(frozen=True)
class ShownMessage:
    part: str
    tokens: int
    role: str
    name: str = ""
    text: str = ""
    data: str = ""
    calls: tuple[ToolCall, ...] = ()
    echo: str = ""


def shown_message(message: Message) -> ShownMessage:
    size = part_of(message), tokens_of(message)
    match message:
        case CustomerMessage(text):
            return ShownMessage(*size, str(ActorKind.CUSTOMER.label), text=text)
        case Fact(kind, data):
            return ShownMessage(*size, _("Record from the shop's system"), kind, data=_laid_out(data))
        case ToolResult(_id, name, content):
            return ShownMessage(*size, _("Tool result"), name, data=_laid_out(content))
    role, echo = str(ActorKind.ASSISTANT.label), readable(message.echo or "")
    return ShownMessage(*size, role, text=message.text, calls=message.calls, echo=echo)


def _laid_out(data: dict[str, object]) -> str:
    """A field a line: fully indented, one order would fill the screen."""
    return "\n".join(f"{readable(key)}: {readable(value, indent=None)}" for key, value in data.items())
