"""Changing where an order goes, before it ships. It moves no money, but it can send goods to a thief."""

from assistant.request_kinds.addresses import kind  # Importing registers it.
