"""A model, two customers and staff act in any order, and separate books say what must come of it."""
