"""What the chat says of notes, and which of them can still be undone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from assistant.models import Conversation, Entry, Event, Note

NOTE_EVENTS = (Event.NOTE_SHOWN, Event.NOTE_UNDONE)


@dataclass(frozen=True)
class Undo:
    position: int
    is_possible: bool


def note_notice(entry: Entry) -> str:
    if entry.event == Event.NOTE_SHOWN:
        first, others = _("Note saved: “%(note)s”"), _("It replaces: “%(note)s”")
    else:
        first, others = _("Note removed: “%(note)s”"), _("Note restored: “%(note)s”")
    earlier = entry.content.get("replaced") or entry.content.get("restored", [])
    return "\n".join([first % {"note": entry.text}, *(others % {"note": text} for text in earlier)])


def undos_in(conversation: Conversation, entries: Iterable[Entry]) -> dict[int, Undo]:
    """By position. A note that has since been replaced, corrected or deleted cannot be undone."""
    shown = [entry for entry in entries if entry.event == Event.NOTE_SHOWN]
    if not shown:
        return {}
    standing = set(Note.objects.filter(customer=conversation.customer_id).values_list("version", flat=True))
    return {entry.position: Undo(entry.position, entry.data["version"] in standing) for entry in shown}


def changed_undos(conversation: Conversation, news: Sequence[Entry]) -> list[Undo]:
    """The buttons that are on the page already, if the news may have changed them."""
    if not any(entry.event in NOTE_EVENTS or entry.data.get("tool") == "forget" for entry in news):
        return []
    earlier = conversation.entries.filter(event=Event.NOTE_SHOWN, position__lt=news[0].position)
    return list(undos_in(conversation, earlier).values())
