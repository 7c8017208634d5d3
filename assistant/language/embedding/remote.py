"""Any endpoint that speaks OpenAI's `/embeddings`."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from urllib.parse import urlsplit

import numpy as np

from assistant.language.embedding.types import EmbedderUnavailable, Encoded, Vectors, unit_rows
from assistant.language.llm.providers import PROVIDERS
from assistant.language.llm.quirks import Quirks
from assistant.language.llm.transport import encoded, post
from assistant.language.llm.types import ModelError

BATCH_TEXTS = 32
QUERY_SECONDS = 5  # A customer is waiting, and keywords can answer alone.
BATCH_SECONDS = 45
MAX_CHARACTERS = 2000
MAX_DIMENSIONS = 4000  # The most that pgvector indexes.
MAX_CHUNKS = 10_000
WITHOUT_EMBEDDINGS = ("anthropic", "deepseek", "groq", "prompted")


@dataclass(frozen=True)
class RemoteEmbedder:
    provider: str
    model: str
    url: str
    key: str = field(repr=False)
    quirks: Quirks = field(repr=False, hash=False)

    @property
    def name(self) -> str:
        """The name includes the host, since two servers may give one name to different models."""
        return f"{self.provider}:{self.model}@{urlsplit(self.url).netloc.rpartition('@')[2]}"

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._in_batches(texts, QUERY_SECONDS)

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        """A question comes as two texts. More are passages to index, which no customer waits for."""
        seconds = QUERY_SECONDS if len(texts) <= 2 else BATCH_SECONDS
        return [Encoded(vector) for vector in self._in_batches(texts, seconds)]

    def wait(self) -> None:
        pass

    def _in_batches(self, texts: Sequence[str], seconds: float) -> Vectors:
        batches = [
            self._ask(texts[start : start + BATCH_TEXTS], seconds)
            for start in range(0, len(texts), BATCH_TEXTS)
        ]
        if len({batch.shape[1] for batch in batches}) > 1:
            raise EmbedderUnavailable("The endpoint's vectors differ in size.")
        return unit_rows(np.concatenate(batches)) if batches else np.empty((0, 0), dtype=np.float32)

    def _ask(self, texts: Sequence[str], seconds: float) -> Vectors:
        headers = {self.quirks.key_header: self.quirks.key_prefix + self.key} if self.key else {}
        body = {"model": self.model, "input": [text[:MAX_CHARACTERS].strip() or "?" for text in texts]}
        deadline = time.monotonic() + seconds
        try:
            with post(f"{self.url}/embeddings", headers, encoded(body), deadline) as chunks:
                return _vectors(b"".join(islice(chunks, MAX_CHUNKS)), len(texts))
        except ModelError as error:
            cause = str(error).replace(self.key, "[key]") if self.key else str(error)
            raise EmbedderUnavailable(cause[:600]) from None


def _vectors(body: bytes, count: int) -> Vectors:
    try:
        rows = sorted(json.loads(body)["data"], key=lambda row: row.get("index", 0))
        vectors = np.array([row["embedding"] for row in rows], dtype=np.float32)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise EmbedderUnavailable("The endpoint's answer is not a list of embeddings.") from None
    if vectors.ndim != 2 or len(vectors) != count or not np.isfinite(vectors).all() or not vectors.size:
        raise EmbedderUnavailable(f"The endpoint did not give {count} vectors of numbers.")
    if vectors.shape[1] > MAX_DIMENSIONS:
        raise EmbedderUnavailable(f"Vectors may have {MAX_DIMENSIONS} dimensions, not {vectors.shape[1]}.")
    return vectors


def remote_embedder(name: str, url: str, key: str) -> RemoteEmbedder:
    prefix, _, model = name.partition(":")
    known = [each for each in PROVIDERS if each not in WITHOUT_EMBEDDINGS]
    if prefix not in known or not model.strip():
        raise ValueError(f"use local, off, or provider:name with one of {', '.join(known)}; not {name!r}.")
    provider = PROVIDERS[prefix]
    if not (url := url or provider.default_url):
        raise ValueError(f"{prefix}: also needs COMPTOIR_EMBEDDER_URL, such as {provider.example_url}.")
    if not (key.isascii() and key.strip().isprintable()):
        raise ValueError("COMPTOIR_EMBEDDER_KEY holds a character that no key has; copy it again.")
    return RemoteEmbedder(prefix, model, url.rstrip("/"), key.strip(), provider.quirks)
