import hashlib

from django.db import transaction
from django.utils import timezone

from assistant.actions.conversations import append, lock_conversation, save_and_schedule
from assistant.actions.texts import checked_text
from assistant.models import Conversation, Entry, Event
from orders.actors import Actor

MAX_MESSAGE_CHARACTERS = 4000
MAX_CLIENT_ID_CHARACTERS = 200


@transaction.atomic
def post_message(
    conversation: Conversation, text: str, *, actor: Actor, client_id: str = "", language: str = ""
) -> Entry:
    """Store a customer's message, once per `client_id`. From here on it gets an answer or a handoff."""
    text = checked_text(text, MAX_MESSAGE_CHARACTERS)
    conversation = lock_conversation(conversation)
    key = hashlib.sha256(client_id.encode(errors="surrogatepass")).hexdigest() if client_id else ""
    if key and (stored := conversation.entries.filter(idempotency_key=key).first()):
        return stored

    content = {"text": text, "client_id": client_id}
    entry = append(conversation, Event.MESSAGE_RECEIVED, actor=actor, idempotency_key=key, content=content)
    conversation.first_message_id = conversation.first_message_id or entry.pk
    conversation.last_message_position = entry.position
    conversation.language = language or conversation.language
    conversation.active_at = entry.at
    if conversation.is_with_staff:
        conversation.waiting_since = conversation.waiting_since or timezone.now()
    save_and_schedule(conversation)
    return entry
