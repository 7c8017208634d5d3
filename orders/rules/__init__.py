"""Pure rules for a return: whether it can be granted, and what it is worth."""
