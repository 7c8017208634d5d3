"""Trains the classifiers. What needs the sentence model is done in the background, never in a turn."""

import multiprocessing
import signal
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np

from assistant.language.embedding import Embedder, EmbedderUnavailable, Vectors
from assistant.language.guided.by_meaning import MeaningClassifier
from assistant.language.guided.by_spelling import SpellingClassifier
from assistant.language.guided.legible import legible
from assistant.language.guided.resources import all_examples, load
from assistant.language.guided.shop_examples import Embedded
from assistant.language.guided.vector_files import vectors_of

RETRY_SECONDS = 60
REMEMBERED_MESSAGES = 2048

_spelling: SpellingClassifier | None = None
_spelling_lock = threading.Lock()


def by_spelling() -> SpellingClassifier:
    global _spelling
    with _spelling_lock:
        _spelling = _spelling or SpellingClassifier(all_examples())
        return _spelling


def train_ahead() -> None:
    """In a child process, on another core, while this one starts. Call it before any thread runs."""
    if _spelling:
        return
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=_train_and_send, args=(ours, theirs), daemon=True)
    try:
        with theirs:
            child.start()
    except OSError:  # No process can be started, so `by_spelling` will train here.
        return

    def receive() -> None:
        global _spelling
        try:
            with ours, suppress(EOFError, OSError):  # The child died: `by_spelling` will train here.
                _spelling = ours.recv()
        finally:
            _spelling_lock.release()
        child.join()

    _spelling_lock.acquire()
    threading.Thread(target=receive, name="training", daemon=True).start()


def _train_and_send(parents: Connection, ours: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C stops the parent, and that stops this.
    parents.close()  # Or sending to a parent that was killed would wait for ever.
    with suppress(BrokenPipeError):
        ours.send(SpellingClassifier(all_examples()))


class Meanings:
    """What one process has learnt through the sentence model, shared by its turns."""

    def __init__(self, embedder: Embedder, folder: Path | None = None) -> None:
        self.embedder = embedder
        self.classifier: MeaningClassifier | None = None
        self.shop = Embedded((), np.empty(0, np.float32))  # Replaced whole, so that turns need no lock.
        self._folder = folder
        self._messages: OrderedDict[str, Vectors] = OrderedDict()
        self._thread: threading.Thread | None = None
        self._retry_at = 0.0
        self._lock, self._learning = threading.Lock(), threading.Lock()

    def catch_up(self, shop_texts: Sequence[str]) -> None:
        """Start to learn what is new, and return at once."""
        with self._lock:
            is_busy = self._thread is not None and self._thread.is_alive()
            if not (self._knows(shop_texts) or is_busy or time.monotonic() < self._retry_at):
                self._thread = threading.Thread(
                    target=self._try_to_learn, args=(shop_texts,), name="examples", daemon=True
                )
                self._thread.start()

    def learn(self, shop_texts: Sequence[str]) -> None:
        """Waits for the download too. Raises `EmbedderUnavailable`."""
        with self._learning:
            self.embedder.wait()
            if self.classifier is None:
                texts, labels = zip(*all_examples(), strict=True)
                goods = self._stored("goods", [names.split()[-1] for names in load("goods")["goods"]])
                self.classifier = MeaningClassifier(self._stored("examples", texts), labels, goods)
            if not self._knows(shop_texts):
                self.shop = Embedded(shop_texts, self._stored("shop", shop_texts))

    def embed_messages(self, texts: Sequence[str]) -> None:
        """In one batch, as half the cost of a short text is that of the call."""
        if missing := [text for text in dict.fromkeys(texts) if self.vector_of(text) is None]:
            vectors = self.embedder.embed([legible(text) for text in missing])
            with self._lock:
                self._messages.update(zip(missing, vectors, strict=True))
                while len(self._messages) > REMEMBERED_MESSAGES:
                    self._messages.popitem(last=False)

    def vector_of(self, message: str) -> Vectors | None:
        with self._lock:
            if message in self._messages:
                self._messages.move_to_end(message)
            return self._messages.get(message)

    def _knows(self, shop_texts: Sequence[str]) -> bool:
        return self.classifier is not None and set(self.shop.texts) >= set(shop_texts)

    def _try_to_learn(self, shop_texts: Sequence[str]) -> None:
        pause = RETRY_SECONDS  # Also after a bug, which must not start again with every message.
        try:
            self.learn(shop_texts)
            pause = 0
        except EmbedderUnavailable:
            pass  # The embedder has logged why.
        finally:
            self._retry_at = time.monotonic() + pause

    def _stored(self, name: str, texts: Sequence[str]) -> Vectors:
        path = self._folder / f"{name}.npz" if self._folder else None
        return vectors_of([legible(text) for text in texts], self.embedder, path)
