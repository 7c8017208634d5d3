"""Returns: their terms, the ticks on their cards, their vouchers, receipts and letters, and settling."""

from assistant.request_kinds.returns import kind, letters  # Importing registers them.
