"""Acting on several rows of the inbox at once, and undoing it."""
