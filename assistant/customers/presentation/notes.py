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
    if entry.data.get("deleted"):
        return _("Note deleted: “%(note)s”") % {"note": entry.text}
    if "deletion" in entry.data:
        return _("Note restored: “%(note)s”") % {"note": entry.text}
    if entry.event == Event.NOTE_SHOWN:
        first, others = _("Note saved: “%(note)s”"), _("It replaces: “%(note)s”")
    else:
        first, others = _("Note removed: “%(note)s”"), _("Note restored: “%(note)s”")
    earlier = entry.content.get("replaced") or entry.content.get("restored", [])
    return "\n".join([first % {"note": entry.text}, *(others % {"note": text} for text in earlier)])


def undos_in(conversation: Conversation, entries: Iterable[Entry]) -> dict[int, Undo]:
    """By position. A save can be undone while its note stands unchanged, and a deletion once."""
    shown = [entry for entry in entries if entry.event == Event.NOTE_SHOWN]
    if not shown:
        return {}
    standing = set(Note.objects.filter(customer=conversation.customer_id).values_list("version", flat=True))
    possible = {entry.position: entry.data["version"] in standing for entry in shown}
    if deletions := [entry for entry in shown if entry.data.get("deleted")]:
        undone = {each.data.get("deletion") for each in conversation.entries.filter(event=Event.NOTE_UNDONE)}
        possible |= {each.position: each.position not in undone and not each.is_erased for each in deletions}
    return {position: Undo(position, is_possible) for position, is_possible in possible.items()}


def changed_undos(conversation: Conversation, news: Sequence[Entry]) -> list[Undo]:
    """The buttons that are on the page already, if the news may have changed them."""
    if not any(entry.event in NOTE_EVENTS for entry in news):
        return []
    earlier = conversation.entries.filter(event=Event.NOTE_SHOWN, position__lt=news[0].position)
    return list(undos_in(conversation, earlier).values())
