"""The embedder that the settings name."""

from django.conf import settings

from assistant.language.embedding import Embedder, LocalEmbedder, remote_embedder

LOCAL = LocalEmbedder()


def configured() -> Embedder | None:
    if settings.EMBEDDER in ("local", "off"):
        return local()
    return remote_embedder(settings.EMBEDDER, settings.EMBEDDER_URL, settings.EMBEDDER_KEY)


def local() -> LocalEmbedder | None:
    """The guided model's thresholds hold for this one only, so it uses no other."""
    return None if settings.EMBEDDER == "off" else LOCAL
