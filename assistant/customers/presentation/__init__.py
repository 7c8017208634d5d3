"""Turns records into what people read. The chat, the API and the admin all show the same facts."""
