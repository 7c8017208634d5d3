"""Commands, run as `comptoir NAME`."""
