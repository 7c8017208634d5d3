"""Runs the turns and jobs that are due, and restarts those that were cut short."""
