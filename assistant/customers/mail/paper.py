"""What every letter is made of. Plain text, so that nobody's words become markup."""

from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from django.conf import settings
from django.utils.translation import gettext as _

from assistant.customers.identity.links import link_back
from assistant.models import Conversation


@dataclass(frozen=True)
class Letter:
    subject: str
    paragraphs: list[str]
    pdf: tuple[str, bytes] | None = None


def can_link() -> bool:
    """The demo's links are bare paths, which its page of mail completes with its own address."""
    return bool(settings.PUBLIC_URL or settings.DEMO)


def way_back(conversation: Conversation | None, place: UUID | None = None) -> str:
    if conversation is None or not can_link():
        return ""
    lead = _("Open your conversation. This link is personal, so please do not forward this mail:")
    return f"{lead}\n{link_back(conversation, place)}"


def listing(rows: Iterable[tuple[str, str]]) -> str:
    """Further lines of a value are indented, so that typed text cannot pass for a row of ours."""
    lines = []
    for label, value in rows:
        is_punctuated = label.rstrip().endswith(tuple("?!.:…"))
        pattern = "%(label)s %(value)s" if is_punctuated else _("%(label)s: %(value)s")
        lines.append(pattern % {"label": label, "value": value})
    return "\n".join("\n    ".join(line.splitlines()) for line in lines)


def quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())
