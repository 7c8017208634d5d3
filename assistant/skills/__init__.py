"""Agent Skills: procedures, the shop's or built in, which a model loads when it needs one. They are text, never code."""
