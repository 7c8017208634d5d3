"""Nudges open chats. Nothing here is the truth: a page that misses a nudge catches up from the log."""

from assistant.plumbing.live.listeners import CHANGED, DRAFT, dismiss_listeners, listen
from assistant.plumbing.live.publishing import (
    announce_change,
    dismiss_conversation,
    dismiss_visit,
    publish_draft,
)
from assistant.plumbing.live.relay import start_subscriber
