"""Goodwill: a refund or a credit for no units, which only staff can make."""

from assistant.request_kinds.goodwill import kind  # Importing registers it.
