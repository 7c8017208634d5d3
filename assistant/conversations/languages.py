"""Which language a conversation is in: the one that its customer writes, or else their browser's."""

import re

from django.utils import translation

from assistant.language.guided.language import detect
from assistant.language.words import words
from assistant.models import Conversation, Event

SENTENCE_WORDS = 3
MESSAGES_READ = 20
_QUOTED = re.compile(r'"[^"]*"|«[^»]*»|“[^”]*”')
# A name, an address or a title has none of these.
_SPOKEN = re.compile(
    r"i|my|me|you|is|are|was|it|can|where|what|how|why|please|english|je|j|mon|ma|mes|moi|vous|est|sont|pas|ou"
    r"|comment|quand|pourquoi|svp|francais"
)


def follow_language(conversation: Conversation, text: str, of_the_browser: str) -> None:
    """Call once the message is in the log. Changes a locked conversation, and leaves it to be saved."""
    own_words = _QUOTED.sub(" ", text)
    found = detect(own_words)
    if found and found != conversation.written_language and not _is_only_borrowed(own_words, conversation):
        conversation.written_language = found
    conversation.language = conversation.written_language or of_the_browser or conversation.language


def answer_in_language_of(conversation: Conversation | None) -> None:
    """For the rest of this HTTP request, errors included, if the customer has written in one."""
    if conversation and conversation.written_language:
        translation.activate(conversation.written_language)


def _is_only_borrowed(text: str, conversation: Conversation) -> bool:
    """Once they have written a sentence, "ok merci", an address or a title is no change of language."""
    if not conversation.first_message_id:
        return False
    spoken = conversation.entries.filter(event__in=(Event.MESSAGE_RECEIVED, Event.MODEL_REPLIED))
    earlier = list(spoken.reverse()[1:MESSAGES_READ])
    if any(text in each.content.get("choices", []) for each in earlier[:1]):
        return True
    typed = (each.text for each in earlier if each.event == Event.MESSAGE_RECEIVED)
    is_settled = conversation.written_language and any(len(words(each)) >= SENTENCE_WORDS for each in typed)
    is_a_sentence = len(said := words(text)) >= SENTENCE_WORDS and any(map(_SPOKEN.fullmatch, said))
    return bool(is_settled) and not is_a_sentence
