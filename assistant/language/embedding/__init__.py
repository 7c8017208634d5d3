"""Turns texts into vectors, on this machine or through an endpoint. No Django."""

from assistant.language.embedding.local import LocalEmbedder
from assistant.language.embedding.remote import remote_embedder
from assistant.language.embedding.token_vectors import Tokens
from assistant.language.embedding.types import Embedder, EmbedderUnavailable, Encoded, Vectors
