"""The operators' read-only view of the log."""
