"""The loop that runs a turn, with its context and guards, and the runtime that starts due turns."""
