"""Agent Skills: procedures that a model loads when it needs one. They are text, never code."""
