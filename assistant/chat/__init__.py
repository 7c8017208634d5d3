"""The door for customers: the chat and its widget, their notes, their vouchers and their data."""
