"""Runs the turns that are due, one per conversation at a time, and restarts those that were cut short."""
