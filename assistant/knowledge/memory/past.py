"""Reads what was said from the log itself. No copy is kept, so what is erased there is gone here."""

import json
from collections.abc import Sequence
from datetime import datetime

from django.db.models import Q, QuerySet

from assistant.knowledge.memory.forgotten import Forgotten, forgotten_notes
from assistant.knowledge.memory.notes import notes_of
from assistant.knowledge.memory.passages import Passage
from assistant.knowledge.memory.relevance import is_about_memory
from assistant.knowledge.memory.switch import past_pauses
from assistant.knowledge.memory.vocabulary import tokens
from assistant.language.sentences import whole_sentences
from assistant.models import Attachment, Conversation, Entry, Event
from orders.models import Customer

MAX_SEARCHED_MESSAGES = 10_000
MAX_SEARCHED_CHARACTERS = 3_000_000
MESSAGES_BEHIND_A_NOTE = 10
OUTSIDE_TEXTS_READ = 30
_ROLES: dict[str, str] = {
    Event.MESSAGE_RECEIVED: "customer",
    Event.MODEL_REPLIED: "assistant",
    Event.STAFF_REPLIED: "staff",
}


def earlier_messages(customer: Customer, current: Conversation | None) -> list[Passage]:
    """What the customer wrote or was shown, latest first, except while memory was off."""
    said = Q(event__in=list(_ROLES), payload__isnull=False)
    entries = _entries_of(customer).filter(said | Q(event=Event.TAKEN_BACK))
    if current:
        entries = entries.exclude(chain_id=current.chain_key)
    columns = ("id", "chain_id", "position", "at", "event", "data__positions", "payload__text")
    rows = entries.order_by("-id").values_list(*columns)[:MAX_SEARCHED_MESSAGES]
    messages, room, pauses = [], MAX_SEARCHED_CHARACTERS, past_pauses(customer)
    taken_back = set[tuple[str, int]]()
    for entry_id, chain_key, position, at, event, taken, payload in rows.iterator(500):
        taken_back.update((chain_key, each) for each in taken or ())
        if event == Event.TAKEN_BACK or (chain_key, position) in taken_back:
            continue
        if (room := room - len(payload)) < 0:
            break
        # A reply's payload also holds its calls and its reasoning, which the customer never saw.
        if (text := json.loads(payload).get("text")) and not _is_in_a_pause(at, pauses):
            messages.append(Passage(chain_key, at, _ROLES[event], text, entry_id))
    return messages


def _entries_of(customer: Customer) -> QuerySet[Entry]:
    begun_as_guest = [each.chain_key for each in customer.conversations.filter(guest__isnull=False)]
    return Entry.objects.filter(Q(customer=customer) | Q(chain_id__in=begun_as_guest))


class Redaction:
    """Takes deleted notes out of earlier messages. It reads only those that a search is about to return."""

    def __init__(self, customer: Customer, messages: Sequence[Passage]) -> None:
        self._forgotten = forgotten_notes(customer)
        self._standing = [note.text for note in notes_of(customer)] if self._forgotten else []
        self._conversations: dict[str, list[Passage]] = {}
        for message in reversed(messages):
            self._conversations.setdefault(message.conversation, []).append(message)
        notices = _entries_of(customer).filter(
            event=Event.NOTE_SHOWN, data__note__in=[each.note_id for each in self._forgotten]
        )
        # The messages in answer to which such a note was saved or deleted.
        self._occasions = {
            asked.entry_id
            for chain_key, entry_id in notices.values_list("chain_id", "id")
            if (asked := self._asked_before(chain_key, entry_id))
        }

    def __call__(self, message: Passage) -> str:
        """What may be recalled of a message, which may be nothing."""
        # A customer who says it again after the deletion means it. Staff and the model may only be repeating
        # it, if their conversation began before.
        since = message if message.role == "customer" else self._conversations[message.conversation][0]
        notes = [each for each in self._forgotten if since.entry_id < each.removal.pk]
        if not notes:
            return message.text
        if message.role == "assistant" and self._answers_about_a_note(message):
            return ""  # A model echoes a note in words of its own, so its whole answer goes.
        is_loose = message.role != "customer" or message.entry_id in self._occasions
        kept = _without(notes, message.text, message.entry_id, self._standing, is_loose=is_loose)
        if all(kept):
            return message.text
        return " ".join(each or "[…]" for each in kept) if any(kept) else ""

    def _answers_about_a_note(self, reply: Passage) -> bool:
        asked = self._asked_before(reply.conversation, reply.entry_id)
        if not asked:
            return False
        return asked.entry_id in self._occasions or is_about_memory(asked.text) or self(asked) != asked.text

    def _asked_before(self, chain_key: str, entry_id: int) -> Passage | None:
        earlier = reversed(self._conversations.get(chain_key, []))
        return next((each for each in earlier if each.role == "customer" and each.entry_id < entry_id), None)


def _without(
    notes: Sequence[Forgotten], text: str, entry_id: int, standing: Sequence[str], *, is_loose: bool = False
) -> list[str]:
    """The sentences of a message, with an empty one in the place of each that would bring a note back."""

    def tells(sentence: str) -> bool:
        if any(entry_id == note.source_id and sentence in note.sentences for note in notes):
            return True
        found = tokens(sentence)
        is_told = any(note.is_hinted_at(found) if is_loose else note.is_repeated(found) for note in notes)
        return is_told and not any(sentence in note for note in standing)

    return ["" if notes and tells(each) else each for each in whole_sentences(text)]


def quotable(note: str, customer: Customer, conversation: Conversation, last_id: int) -> dict[int, list[str]]:
    """The sentences that a note may quote, by the id of the customer's message, oldest first."""
    messages = conversation.entries.filter(
        event=Event.MESSAGE_RECEIVED, pk__lte=last_id, payload__isnull=False
    )
    pauses, forgotten, said = past_pauses(customer), forgotten_notes(customer), {}
    for message in list(messages.reverse()[:MESSAGES_BEHIND_A_NOTE])[::-1]:
        notes = [each for each in forgotten if message.pk < each.removal.pk]
        if message.pk == last_id:
            notes = [each for each in notes if not each.made_room_for(note, message.pk)]
        if not _is_in_a_pause(message.at, pauses):
            said[message.pk] = _without(notes, message.text, message.pk, ())
    return said


def _is_in_a_pause(at: datetime, pauses: list[tuple[datetime, datetime]]) -> bool:
    return any(start <= at <= end for start, end in pauses)


def read_by_model(conversation: Conversation) -> list[str]:
    """The latest texts that reached the model other than by the customer's typing."""
    entries = conversation.entries.filter(event__in=(Event.TOOL_CALLED, Event.STAFF_REPLIED))
    # Only the notes' own tools are left out, since they answer with ids. Any other may bring outside text.
    harmless = entries.filter(data__tool__in=("remember", "forget")).values("pk")
    latest = entries.exclude(pk__in=harmless).reverse()[:OUTSIDE_TEXTS_READ]
    texts = [each.content.get("result", each.text) for each in latest]
    requests = conversation.entries.exclude(request_id=None).exclude(digest="").reverse()
    texts += [each.content["result"] for each in requests[:OUTSIDE_TEXTS_READ] if "result" in each.content]
    turns = conversation.entries.filter(event=Event.TURN_STARTED).exclude(digest="").reverse()
    for news in (each.content for each in turns[:OUTSIDE_TEXTS_READ]):
        texts += news.get("shop", {}).get("notice", {}).values()
        orders = news.get("orders", {}).get("orders", [])
        texts += [line["title"] for order in orders for line in order["lines"]]
    pdfs = conversation.entries.filter(event=Event.FILE_ATTACHED, data__kind=Attachment.Kind.PDF)
    files = [f"{each.text}\n{each.content.get('pdf_text', '')}" for each in pdfs]
    return [json.dumps(text, ensure_ascii=False) for text in texts] + files
