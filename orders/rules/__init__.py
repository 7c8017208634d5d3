"""Pure rules for a return: whether it can be granted, what it is worth, and how it is settled."""
