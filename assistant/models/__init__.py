"""The assistant's tables, a module a subject. Write to them through actions only."""

from assistant.models.conversations import Conversation, Handover
from assistant.models.log import ERASED, Chain, Entry, Event, Payload
from assistant.models.notes import Note
from assistant.models.prompts import PromptVersion
from assistant.models.requests import Request, ReviewReason
from assistant.models.rules import Permission, Rules

__all__ = [
    "ERASED",
    "Chain",
    "Conversation",
    "Entry",
    "Event",
    "Handover",
    "Note",
    "Payload",
    "Permission",
    "PromptVersion",
    "Request",
    "ReviewReason",
    "Rules",
]
