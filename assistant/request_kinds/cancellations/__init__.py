"""Cancelling a whole order before it ships: what goes back, and what to do in the shop."""

from assistant.request_kinds.cancellations import kind  # Importing registers it.
