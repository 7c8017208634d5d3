"""Which language a conversation is in: the one that its customer writes, or else their browser's."""

from assistant.guided.language import detect
from assistant.models import Conversation, Event
from assistant.words import words

SENTENCE_WORDS = 3


def follow_language(conversation: Conversation, text: str, of_the_browser: str) -> None:
    """Changes a locked conversation, and leaves it to be saved."""
    found = detect(text)
    if found and found != conversation.written_language and not _is_only_borrowed(text, conversation):
        conversation.written_language = found
    conversation.language = conversation.written_language or of_the_browser or conversation.language


def _is_only_borrowed(text: str, conversation: Conversation) -> bool:
    """An "ok merci", or a product's title that we have just offered, is no change of language."""
    if not conversation.first_message_id:
        return False
    if conversation.written_language and len(words(text)) < SENTENCE_WORDS:
        return True
    asked = conversation.entries.filter(event=Event.MODEL_REPLIED).last()
    return bool(asked and (text in asked.text or text in asked.content.get("choices", [])))
