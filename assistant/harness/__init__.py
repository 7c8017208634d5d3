"""Runs one turn: builds the model's context from the log, and sends what it asks for to the gate."""
