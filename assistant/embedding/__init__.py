"""Turns texts into vectors, on this machine or through an endpoint. No Django."""

from assistant.embedding.local import LocalEmbedder
from assistant.embedding.remote import RemoteEmbedder, remote_embedder
from assistant.embedding.tokens import Tokens
from assistant.embedding.types import Embedder, EmbedderUnavailable, Encoded, Vectors

__all__ = [
    "Embedder",
    "EmbedderUnavailable",
    "Encoded",
    "LocalEmbedder",
    "RemoteEmbedder",
    "Tokens",
    "Vectors",
    "remote_embedder",
]
