"""A customer's rights over their data: a copy of it, its erasure, and limits on how long it is kept."""
