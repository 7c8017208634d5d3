"""Every write to the shop's records. Each is announced, with its actor, inside its transaction."""
