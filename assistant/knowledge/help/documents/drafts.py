from dataclasses import dataclass

from django.utils.translation import gettext as _

from assistant.knowledge.help import limits


class Unreadable(Exception):
    """Nothing of this file is imported. The message is for its sender."""


def too_long() -> Unreadable:
    message = _("Its %(field)s has more than %(limit)s characters.")
    return Unreadable(message % {"field": _("text"), "limit": limits.BODY_CHARACTERS})


@dataclass(frozen=True)
class Draft:
    """What a file says of one article. The importer works out what is blank."""

    title: str = ""
    body: str = ""
    key: str = ""
    language: str = ""
    row: int | None = None  # In a file that holds many.
    fault: str = ""
    is_published: bool = True
    unread_columns: tuple[str, ...] = ()  # Those that hold text.
