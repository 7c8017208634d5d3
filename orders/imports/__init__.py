"""Brings orders in from files: bytes become text, text rows, rows records, and records are saved."""
