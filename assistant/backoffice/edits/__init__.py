"""Keeps a page that was opened earlier from overwriting what has changed since."""
