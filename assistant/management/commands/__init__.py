"""One module for each command, which is its name."""
