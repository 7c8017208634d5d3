"""Turns texts into vectors, on this machine or through an endpoint. No Django."""

from assistant.embedding.local import LocalEmbedder
from assistant.embedding.remote import RemoteEmbedder, remote_embedder
from assistant.embedding.types import Embedder, EmbedderUnavailable, Vectors

__all__ = ["Embedder", "EmbedderUnavailable", "LocalEmbedder", "RemoteEmbedder", "Vectors", "remote_embedder"]
