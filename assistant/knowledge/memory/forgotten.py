"""What a deleted note said, so that earlier messages can be read without it. The log itself never changes."""

from dataclasses import dataclass

from assistant import audit
from assistant.knowledge.memory.comparison import says_it_all
from assistant.knowledge.memory.vocabulary import Token, clauses, content, shared, tokens
from assistant.language.sentences import whole_sentences
from assistant.models import Entry, Event
from orders.models import Customer

_VERSIONS = (Event.NOTE_SAVED, Event.NOTE_CORRECTED)
_CHANGES = (*_VERSIONS, Event.NOTE_DELETED, Event.NOTE_REPLACED, Event.NOTE_RESTORED)
# Two allergies are two facts, and so are two things said about delivery.
_GENERAL = ("topic", "attribute", "ailment", "person")


@dataclass(frozen=True)
class Forgotten:
    note_id: int
    text: str
    removal: Entry
    source_id: int | None
    sentences: frozenset[str]  # The sentences of the source message that the note came from.
    facts: tuple[list[Token], ...]  # The clauses of the note, and of those sentences.

    def made_room_for(self, note: str, message_id: int) -> bool:
        """Whether the assistant deleted it only to save another note, from a later message."""
        is_the_same = says_it_all(self.text, note)
        return self.removal.actor_kind == "assistant" and self.source_id != message_id and not is_the_same

    def is_hinted_at(self, sentence: list[Token]) -> bool:
        return any(shared(_particular(fact), sentence) for fact in self.facts)

    def is_repeated(self, sentence: list[Token]) -> bool:
        """Stricter than a hint: "my blue vase" does not repeat "I prefer blue wrapping"."""
        for fact in self.facts:
            found = shared(_particular(fact), sentence)
            if found and (len(found) == len(_particular(fact)) or len(shared(fact, sentence)) > 1):
                return True
        return False


def forgotten_notes(customer: Customer) -> list[Forgotten]:
    """The note versions that were deleted or corrected, and the older notes that they had replaced."""
    trail = Entry.objects.filter(chain_id=audit.customer_chain(customer.pk), event__in=_CHANGES)
    changes = list(trail.select_related("payload").order_by("id"))
    latest = {change.data["note"]: change for change in changes}
    removals: dict[int, Entry] = {}
    corrections: dict[int, Entry] = {}
    gone = []
    for version in reversed([change for change in changes if change.event in _VERSIONS]):
        last = latest[version.data["note"]]
        if last.event == Event.NOTE_DELETED:
            removals[version.pk] = last
        elif last.event != Event.NOTE_REPLACED:
            removals.pop(version.pk, None)  # It was restored.
        if removal := removals.get(version.pk) or corrections.get(version.data["note"]):
            gone.append((version, removal))
            removals |= dict.fromkeys(version.data.get("replaced", []), removal)
        if version.event == Event.NOTE_CORRECTED:
            corrections[version.data["note"]] = version
    source_ids = [version.data["message"] for version, _removal in gone if version.data["message"]]
    sources = Entry.objects.filter(payload__isnull=False).select_related("payload").in_bulk(source_ids)
    return [_forgotten(version, removal, sources.get(version.data["message"])) for version, removal in gone]


def _forgotten(version: Entry, removal: Entry, source: Entry | None) -> Forgotten:
    text, said = "" if version.is_erased else version.text, whole_sentences(source.text) if source else []
    # Find the note's sentences in its source: by quotation, else by shared words, else take them all.
    words = _particular(content(tokens(text)))
    sentences = (
        [each for each in said if each in text]
        or [each for each in said if shared(words, tokens(each))]
        or said
    )
    parts = (content(clause) for each in {text, *sentences} for _joint, clause in clauses(tokens(each)))
    return Forgotten(
        version.data["note"],
        text,
        removal,
        version.data["message"],
        frozenset(sentences),
        tuple(filter(None, parts)),
    )


def _particular(fact: list[Token]) -> list[Token]:
    return [token for token in fact if token.kind not in _GENERAL] or fact
