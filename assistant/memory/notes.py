from django.db import transaction
from django.db.models import QuerySet

from assistant import audit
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


def notes_of(customer: Customer) -> QuerySet[Note]:
    return Note.objects.filter(customer=customer).select_related("version__payload")


@transaction.atomic
def save_note(customer: Customer, text: str, *, message_id: int | None, actor: Actor) -> Note:
    """Saying the same thing again keeps the one note."""
    lock_customer(customer.pk)
    text, notes = " ".join(text.split()), list(notes_of(customer))
    if same := next((note for note in notes if note.text.casefold() == text.casefold()), None):
        return same
    if len(notes) >= MAX_NOTES:
        raise TooManyNotes
    note = Note.objects.create(customer=customer, source_id=message_id)
    _add_version(note, Event.NOTE_SAVED, text, actor)
    return note


@transaction.atomic
def correct_note(customer: Customer, note_id: int, text: str, *, actor: Actor) -> None:
    _add_version(_lock_note(customer, note_id), Event.NOTE_CORRECTED, " ".join(text.split()), actor)


@transaction.atomic
def delete_note(customer: Customer, note_id: int, *, actor: Actor) -> None:
    """It opens no more conversations. Its versions stay in the trail, as what past calls were shown."""
    note = _lock_note(customer, note_id)
    _record(note, Event.NOTE_DELETED, actor)
    note.delete()


def _lock_note(customer: Customer, note_id: int) -> Note:
    lock_customer(customer.pk)
    if note := Note.objects.filter(customer=customer, pk=note_id).first():
        return note
    raise NoteNotFound


def _add_version(note: Note, event: Event, text: str, actor: Actor) -> None:
    note.version = _record(note, event, actor, text)
    note.save(update_fields=["version"])


def _record(note: Note, event: Event, actor: Actor, text: str = "") -> Entry:
    return audit.record(
        audit.customer_chain(note.customer_id),
        event,
        actor=actor,
        customer_id=note.customer_id,
        data={"note": note.pk, "message": note.source_id},
        content={"text": text} if text else None,
    )
