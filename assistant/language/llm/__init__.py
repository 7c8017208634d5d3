"""What a model is sent and what it answers, and the protocols that carry both. No Django."""
