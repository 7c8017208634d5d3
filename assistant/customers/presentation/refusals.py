"""The HTTP status of each refusal that a customer can meet, in the chat and in the API alike."""

from assistant import gate
from assistant.conversations.attachments.reading import FileRefused, FileTooLarge
from assistant.conversations.handover import HandoverConflict
from assistant.conversations.outcomes import TooEarly
from assistant.plumbing.typed_text import InvalidText, TextTooLong

STATUSES: dict[type[Exception], int] = {  # A subclass comes before its base.
    gate.Conflict: 409,
    HandoverConflict: 409,
    TooEarly: 409,
    TextTooLong: 413,
    FileTooLarge: 413,
    InvalidText: 422,
    FileRefused: 422,
    gate.InvalidChoice: 422,
}
