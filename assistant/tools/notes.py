from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.conversations.notes import show_deletion, show_note
from assistant.knowledge import embedders
from assistant.knowledge.memory import notes, past
from assistant.knowledge.memory.quotations import quotation_for
from assistant.knowledge.memory.switch import MemoryIsOff, check_memory_on
from assistant.models import Permission
from assistant.tools.declaration import Caller, Refusal, Terms, text_schema, tool

_NOTE_ID = {"type": "integer", "minimum": 1, "maximum": 2**53}
MEMORY_OFF = (
    "memory_off",
    'The customer has turned memory off. They can turn it on under "What we remember".',
)
_NOT_SAID = (
    "not_from_customer",
    "Nothing was saved: no sentence of the customer's says this. If one does, call again with a copy of it. "
    "What was said while memory was off, or before its note was deleted, must be said again.",
)
_TOO_LONG = (
    "sentence_too_long",
    f"Nothing was saved: a note is a whole sentence of up to {notes.MAX_NOTE_CHARACTERS} characters. "
    "Ask the customer to say it in a shorter one.",
)
_REFUSALS: dict[type[Exception], tuple[str, str]] = {
    MemoryIsOff: MEMORY_OFF,
    notes.SensitiveNote: (
        "sensitive",
        "Card numbers, bank details, passwords and medical conditions are not kept. Say so.",
    ),
    notes.TooManyNotes: ("too_many_notes", f"There are {notes.MAX_NOTES} notes; forget one first."),
    notes.NoteNotFound: ("note_not_found", "The customer has no note with this id."),
}


def _assess(caller: Caller, note: str, replaces: int | None = None) -> Terms:
    """If the shop has notes confirmed first, one that would be refused gets no card."""
    with _refusing():
        _source(caller, note)
    return Terms(identity=[note, replaces])


@tool(
    "Keep a lasting preference or fact that the customer stated. No medical conditions.",
    permission=Permission.WRITE,
    parameters={
        "note": text_schema("Their sentence, copied.", notes.MAX_NOTE_CHARACTERS),
        "replaces": _NOTE_ID | {"description": "An outdated note."},
    },
    optional=["replaces"],
    label=_("Making a note"),
    assess=_assess,
)
def remember(caller: Caller, note: str, replaces: int | None = None) -> Json:
    with _refusing():
        source_id, sentence = _source(caller, note)
        saved = notes.save_note(
            caller.customer, sentence, message_id=source_id, actor=caller.actor, replaces=replaces
        )
    if saved.is_new and caller.conversation:
        show_note(caller.conversation, saved, actor=caller.actor)
    replaced = [version.data["note"] for version in saved.replaced]
    news = {"replaced": replaced, "text": saved.note.text != note and saved.note.text}
    return {"note_id": saved.note.pk} | {key: value for key, value in news.items() if value}


def _assess_deletion(caller: Caller, note_id: int) -> Terms:
    with _refusing():
        check_memory_on(caller.customer)
    return Terms(identity={"note_id": note_id})


@tool(
    "Delete a wrong or unwanted note.",
    permission=Permission.WRITE,
    parameters={"note_id": _NOTE_ID},
    label=_("Deleting a note"),
    assess=_assess_deletion,
)
def forget(caller: Caller, note_id: int) -> Json:
    with _refusing():
        check_memory_on(caller.customer)
        version = notes.delete_note(caller.customer, note_id, actor=caller.actor)
    if version and caller.conversation:
        show_deletion(caller.conversation, version, actor=caller.actor)
    return {"forgotten": True}


def _source(caller: Caller, note: str) -> tuple[int, str]:
    """The id of the customer's message that a note comes from, and the whole sentence that says it."""
    notes.check_keepable(caller.customer, note)
    if not caller.conversation or not caller.message_id:
        raise Refusal(*_NOT_SAID)
    said = past.quotable(note, caller.customer, caller.conversation, caller.message_id)
    # A stored request has passed already, and what was read since then had no part in it.
    outside = [] if caller.request else past.read_by_model(caller.conversation)
    known = [caller.customer.name, *(each.text for each in notes.notes_of(caller.customer))]
    quotation = quotation_for(note, list(said.values()), outside, known, embedders.local())
    if not quotation:
        raise Refusal(*_NOT_SAID)
    if len(quotation.text) > notes.MAX_NOTE_CHARACTERS:
        raise Refusal(*_TOO_LONG)
    notes.check_keepable(caller.customer, quotation.text)
    return list(said)[quotation.message], quotation.text


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except tuple(_REFUSALS) as error:
        raise Refusal(*_REFUSALS[type(error)]) from None
