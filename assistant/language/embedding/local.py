"""The local model: downloaded in the background when something first needs it, then loaded once."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from assistant.language.embedding.encoder import Encoder
from assistant.language.embedding.types import EmbedderUnavailable, Encoded, Vectors

logger = logging.getLogger(__name__)

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
DOWNLOAD_BYTES = 480_000_000
RETRY_SECONDS = 300


class LocalEmbedder:
    name = f"local:{REPOSITORY}"

    def __init__(self) -> None:
        self.failure = ""  # Why the last download or load failed.
        self._encoder: Encoder | None = None
        self._download: threading.Thread | None = None
        self._retry_at = 0.0
        self._lock = threading.Lock()

    @property
    def is_downloaded(self) -> bool:
        return self._encoder is not None or _folder() is not None

    @property
    def is_downloading(self) -> bool:
        return self._download is not None and self._download.is_alive()

    @property
    def percent_downloaded(self) -> int:
        """Read from the disk, since another process may be the one that downloads."""
        size = 0
        for path in (_cache() / "blobs").glob("*"):
            with suppress(OSError):  # A finished file is renamed.
                size += path.stat().st_size
        return 100 if self.is_downloaded else min(100 * size // DOWNLOAD_BYTES, 99)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Never waits for the download."""
        encoder = self._loaded()
        return np.array([each.vector for each in encoder.encode(texts)], np.float32).reshape(-1, encoder.size)

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        return list(self._loaded().encode(texts))

    def wait(self) -> None:
        with suppress(EmbedderUnavailable):
            self._loaded()
        if self._download:
            self._download.join()
        self._loaded()

    def _loaded(self) -> Encoder:
        with self._lock:
            if not self._encoder and not self.is_downloading and time.monotonic() >= self._retry_at:
                if folder := _folder():
                    self._load(folder)
                else:
                    self._download = threading.Thread(target=self._fetch, name="download", daemon=True)
                    self._download.start()
            if not self._encoder:
                raise EmbedderUnavailable(self.failure or "The sentence model is being downloaded.")
            return self._encoder

    def _load(self, folder: Path) -> None:
        try:
            self._encoder, self.failure = Encoder(folder), ""
        except Exception as error:  # The tokenizer raises nothing narrower.
            self._fail(f"The sentence model is damaged ({type(error).__name__}). Delete {_cache()}.")

    def _fetch(self) -> None:
        from huggingface_hub import hf_hub_download  # noqa: PLC0415 - slow, and needed once in a shop's life

        # Offline, it would print each retry twice. This must follow its import, which sets a level too.
        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        self.failure = ""
        logger.warning("Downloading the sentence model (%d MB) to %s", DOWNLOAD_BYTES // 10**6, _cache())
        try:
            for name in FILES:
                hf_hub_download(REPOSITORY, name)
        except Exception as error:
            cause = error.__cause__ or error  # The library reports a dead network as a missing local file.
            self._fail(f"The sentence model could not be downloaded ({type(cause).__name__}).")

    def _fail(self, cause: str) -> None:
        self.failure, self._retry_at = cause, time.monotonic() + RETRY_SECONDS
        logger.warning("%s Keywords serve alone meanwhile.", cause)


def _cache() -> Path:
    from huggingface_hub import constants  # noqa: PLC0415 - as above

    return Path(constants.HF_HUB_CACHE) / "--".join(["models", *REPOSITORY.split("/")])


def _folder() -> Path | None:
    """Asks the disk alone, so that a start never waits for the network."""
    with suppress(OSError):
        folder = _cache() / "snapshots" / (_cache() / "refs" / "main").read_text().strip()
        if all((folder / name).is_file() for name in FILES):
            return folder
    return None
