"""Shows in a conversation that a note was saved or deleted, and undoes it."""

from django.db import transaction

from assistant import Json
from assistant.conversations.log import append, lock_conversation
from assistant.knowledge.memory.notes import NoteNotFound, Saved, bring_back, take_back
from assistant.models import Conversation, Entry, Event
from orders.actors import Actor


def show_note(conversation: Conversation, saved: Saved, *, actor: Actor) -> None:
    """Call in the transaction that saved it."""
    data = {"note": saved.note.pk, "version": saved.note.version_id}
    content = {"text": saved.note.text, "replaced": [version.text for version in saved.replaced]}
    append(lock_conversation(conversation), Event.NOTE_SHOWN, actor=actor, data=data, content=content)


def show_deletion(conversation: Conversation, version: Entry, *, actor: Actor) -> None:
    """Call in the transaction that deleted the note."""
    data = {"note": version.data["note"], "version": version.pk, "deleted": True}
    content = {"text": version.text}
    append(lock_conversation(conversation), Event.NOTE_SHOWN, actor=actor, data=data, content=content)


@transaction.atomic
def undo_note(conversation: Conversation, position: int, *, actor: Actor) -> None:
    """Undo what the notice at this position tells of. Doing so again changes nothing."""
    conversation, key = lock_conversation(conversation), f"undo:{position}"
    if conversation.entries.filter(idempotency_key=key).exists():
        return
    shown = conversation.entries.filter(position=position, event=Event.NOTE_SHOWN).first()
    if not shown or not conversation.customer:
        raise NoteNotFound
    data: Json
    content: Json
    if shown.data.get("deleted"):
        note = bring_back(conversation.customer, shown.data["version"], actor=actor)
        data, content = {"note": note.pk, "deletion": position}, {"text": note.text}
    else:
        restored = take_back(conversation.customer, shown.data["version"], actor=actor)
        data = {"note": shown.data["note"], "restored": [note.pk for note in restored]}
        content = {"text": shown.text, "restored": [note.text for note in restored]}
    append(conversation, Event.NOTE_UNDONE, actor=actor, idempotency_key=key, data=data, content=content)
