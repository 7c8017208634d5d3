import hashlib

from django.db import transaction

from assistant.conversations.guests import without_codes
from assistant.conversations.languages import follow_language
from assistant.conversations.log import append, lock_to_write_in, save_and_schedule, start_waiting
from assistant.conversations.snoozes import end_snooze
from assistant.models import Conversation, Entry, Event
from assistant.plumbing import limits
from assistant.plumbing.typed_text import checked_text
from orders.actors import SYSTEM, Actor

MAX_MESSAGE_CHARACTERS = 4000
MAX_CLIENT_ID_CHARACTERS = 200


def idempotency_key(conversation: Conversation, client_id: str) -> str:
    """A salted digest, since the id is outside text and the key is kept for good."""
    salted = conversation.salt + client_id
    return hashlib.sha256(salted.encode(errors="surrogatepass")).hexdigest() if client_id else ""


@transaction.atomic
def post_message(
    conversation: Conversation,
    text: str,
    *,
    actor: Actor,
    client_id: str = "",
    language: str = "",
    address: str = "",
    is_for_staff: bool = False,
    is_editing: bool = False,  # The page holds changes to a card, which have no price yet.
) -> Entry:
    """Store a customer's message, once per `client_id`. From here on it gets an answer or a handoff."""
    text = checked_text(text, MAX_MESSAGE_CHARACTERS)
    conversation = lock_to_write_in(conversation)
    key = idempotency_key(conversation, client_id)
    if key and (stored := conversation.entries.filter(idempotency_key=key).first()):
        return stored
    limits.count_message(conversation.owner, address)
    if conversation.customer_id is None:
        limits.count_guest_message(address)
        text = without_codes(text, conversation)

    content = {"text": text, "client_id": client_id, **({"is_editing": True} if is_editing else {})}
    entry = append(conversation, Event.MESSAGE_RECEIVED, actor=actor, idempotency_key=key, content=content)
    follow_language(conversation, text, language)
    conversation.seen_position = entry.position  # Whoever writes has the conversation before them.
    await_answer(conversation, entry, address=address, is_for_staff=is_for_staff)
    return entry


def await_answer(conversation: Conversation, entry: Entry, *, address: str, is_for_staff: bool) -> None:
    """The customer has added this to a locked conversation, which opens it again if it was closed.

    What `is_for_staff` is never left for the assistant to answer, even once staff hand the conversation back.
    """
    conversation.first_message_id = conversation.first_message_id or entry.pk
    conversation.last_message_position = entry.position
    if is_for_staff:
        conversation.answered_position = entry.position
    conversation.active_at, conversation.network = entry.at, limits.network_key(address)
    conversation.closed_at = conversation.is_solved = None
    if conversation.is_snoozed:
        end_snooze(conversation, "customer", actor=SYSTEM)
    if conversation.is_with_staff:
        conversation.woken_at = None
        start_waiting(conversation)
    save_and_schedule(conversation)
