"""Saves, corrects and deletes notes. Each version is an entry in the customer's own chain."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from assistant import audit
from assistant.knowledge.memory.comparison import Relation, relation
from assistant.knowledge.memory.sensitive import is_sensitive
from assistant.knowledge.memory.switch import check_memory_on
from assistant.models import Entry, Event, Note
from orders.actions.customers import lock_customer
from orders.actors import Actor
from orders.models import Customer

MAX_NOTE_CHARACTERS = 300
MAX_NOTES = 50


class NoteNotFound(Exception):
    pass


class TooManyNotes(Exception):
    pass


class SensitiveNote(Exception):
    pass


@dataclass(frozen=True)
class Saved:
    note: Note
    is_new: bool = True
    replaced: tuple[Entry, ...] = ()  # The last versions of the notes that it took the place of.


def notes_of(customer: Customer | int) -> QuerySet[Note]:
    return Note.objects.filter(customer=customer).select_related("version__payload")


def was_theirs(customer: Customer, note_id: int) -> bool:
    saves = Entry.objects.filter(chain=audit.customer_chain(customer.pk), event=Event.NOTE_SAVED)
    return saves.filter(data__note=note_id).exists()


def check_keepable(customer: Customer, text: str) -> None:
    check_memory_on(customer)
    if is_sensitive(text):
        raise SensitiveNote


@transaction.atomic
def save_note(
    customer: Customer, text: str, *, message_id: int | None, actor: Actor, replaces: int | None = None
) -> Saved:
    """Save a note in place of those that it repeats or contradicts, unless one of them already says it."""
    lock_customer(customer.pk)
    check_keepable(customer, text)
    text = " ".join(text.split())
    relations = {note: relation(note.text, text) for note in notes_of(customer)}
    if replaces and all(note.pk != replaces for note in relations):
        raise NoteNotFound
    outdated = [
        note
        for note, found in relations.items()
        if found in (Relation.MERGED, Relation.CONTRADICTED) or note.pk == replaces
    ]
    known = next((note for note, found in relations.items() if found == Relation.KNOWN), None)
    if known and not outdated:
        return Saved(known, is_new=False)
    outdated += [note for note in relations if note not in outdated and note.text == text]
    if not outdated and len(relations) >= MAX_NOTES:
        raise TooManyNotes
    note = Note.objects.create(customer=customer, source_id=message_id)
    versions = tuple(each.version for each in outdated if each.version)
    _add_version(note, Event.NOTE_SAVED, text, actor, replaced=[version.pk for version in versions])
    for each in outdated:
        _delete(each, Event.NOTE_REPLACED, actor)
    return Saved(note, replaced=versions)


@transaction.atomic
def take_back(customer: Customer, version_id: int, *, actor: Actor) -> list[Note]:
    """Delete a note that is still as it was saved, and return those that it had replaced, restored."""
    lock_customer(customer.pk)
    note = notes_of(customer).filter(version_id=version_id).first()
    if not note or not note.version:
        raise NoteNotFound
    versions = Entry.objects.filter(pk__in=note.version.data.get("replaced", []), payload__isnull=False)
    _delete(note, Event.NOTE_DELETED, actor)
    return [_restore(customer, each, actor) for each in versions.select_related("payload").order_by("id")]


@transaction.atomic
def correct_note(customer: Customer, note_id: int, text: str, *, actor: Actor) -> None:
    note = _lock_note(customer, note_id)
    if is_sensitive(text):
        raise SensitiveNote
    _add_version(note, Event.NOTE_CORRECTED, " ".join(text.split()), actor)


@transaction.atomic
def delete_note(customer: Customer, note_id: int, *, actor: Actor) -> Entry | None:
    """Return its last version. Versions stay in the trail, since past model calls were shown them."""
    note = _lock_note(customer, note_id)
    _delete(note, Event.NOTE_DELETED, actor)
    return note.version


@transaction.atomic
def bring_back(customer: Customer, version_id: int, *, actor: Actor) -> Note:
    """Restore a deleted note, unless a newer one says it all."""
    lock_customer(customer.pk)
    version = Entry.objects.filter(pk=version_id, customer=customer, payload__isnull=False).first()
    if not version:
        raise NoteNotFound
    standing = list(notes_of(customer))
    for note in standing:
        if relation(note.text, version.text) == Relation.KNOWN:
            return note
    if len(standing) >= MAX_NOTES:
        raise TooManyNotes
    return _restore(customer, version, actor)


@transaction.atomic
def delete_all_notes(customer: Customer, *, actor: Actor) -> None:
    lock_customer(customer.pk)
    for note in Note.objects.filter(customer=customer):
        _delete(note, Event.NOTE_DELETED, actor)


def _restore(customer: Customer, version: Entry, actor: Actor) -> Note:
    note = Note.objects.create(
        pk=version.data["note"], customer=customer, source_id=version.data["message"], version=version
    )
    _record(note, Event.NOTE_RESTORED, actor)
    return note


def _delete(note: Note, event: Event, actor: Actor) -> None:
    _record(note, event, actor)
    note.delete()


def _lock_note(customer: Customer, note_id: int) -> Note:
    lock_customer(customer.pk)
    if note := Note.objects.filter(customer=customer, pk=note_id).first():
        return note
    raise NoteNotFound


def _add_version(note: Note, event: Event, text: str, actor: Actor, **ids: list[int]) -> None:
    note.version = _record(note, event, actor, text, **ids)
    note.save(update_fields=["version"])


def _record(note: Note, event: Event, actor: Actor, text: str = "", **ids: list[int]) -> Entry:
    return audit.record(
        audit.customer_chain(note.customer_id),
        event,
        actor=actor,
        customer_id=note.customer_id,
        data={"note": note.pk, "message": note.source_id, **ids},
        content={"text": text} if text else None,
    )
