"""BERT's forward pass in numpy, which spares every shop a gigabyte of torch."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from assistant.language.embedding.token_vectors import Tokens
from assistant.language.embedding.types import Encoded, Vectors, unit_rows
from orders.characters import encodable

MAX_TOKENS = 128  # What the model was trained on.
MAX_CHARACTERS = 2000  # Always more than that many tokens.
BATCH_TOKENS = 1024


class Encoder:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_text())
        self.size: int = config["hidden_size"]
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._epsilon = config["layer_norm_eps"]
        self._weights = _mapped_weights(folder / "model.safetensors")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()

    def encode(self, texts: Sequence[str]) -> Iterator[Encoded]:
        for batch in _batches(map(self._tokens, texts)):
            for ids, states in zip(batch, self._states(batch), strict=True):
                yield Encoded(unit_rows(states.mean(axis=0)), Tokens.of(ids, unit_rows(states)))

    def _tokens(self, text: str) -> list[int]:
        readable = encodable(text[:MAX_CHARACTERS])
        ids = list(self._tokenizer.encode(readable).ids)
        return ids if len(ids) <= MAX_TOKENS else [*ids[: MAX_TOKENS - 1], ids[-1]]

    def _states(self, texts: list[list[int]]) -> list[Vectors]:
        """The texts lie end to end, with no padding to compute. Only attention keeps them apart."""
        ends = np.cumsum([len(ids) for ids in texts])[:-1]
        positions = np.concatenate([np.arange(len(ids)) for ids in texts])
        states = (
            self._weights["embeddings.word_embeddings.weight"][np.concatenate(texts)]
            + self._weights["embeddings.position_embeddings.weight"][positions]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._normalised("embeddings", states)
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            parts = [
                self._linear(f"{layer}.attention.self.{name}", states) for name in ("query", "key", "value")
            ]
            context = np.concatenate(list(map(self._attend, *(np.split(part, ends) for part in parts))))
            states = self._added(f"{layer}.attention.output", context, states)
            wide = _gelu(self._linear(f"{layer}.intermediate.dense", states))
            states = self._added(f"{layer}.output", wide, states)
        return np.split(states, ends)

    def _attend(self, *parts: Vectors) -> Vectors:
        query, key, value = (part.reshape(len(part), self._heads, -1).swapaxes(0, 1) for part in parts)
        scores = query @ key.swapaxes(1, 2) * (self.size // self._heads) ** -0.5
        weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
        context: Vectors = weights @ value / weights.sum(axis=-1, keepdims=True)
        return context.swapaxes(0, 1).reshape(-1, self.size)

    def _added(self, name: str, states: Vectors, residual: Vectors) -> Vectors:
        return self._normalised(name, self._linear(f"{name}.dense", states) + residual)

    def _linear(self, name: str, states: Vectors) -> Vectors:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalised(self, name: str, states: Vectors) -> Vectors:
        centred = states - states.mean(axis=-1, keepdims=True)
        scaled: Vectors = centred / np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + self._epsilon)
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(states: Vectors) -> Vectors:
    """The tanh form: numpy has no error function, and the difference is in the sixth decimal."""
    gate: Vectors = np.tanh(states * (0.7978845608 + 0.0356774081 * states * states))
    return 0.5 * states * (1 + gate)


def _batches(texts: Iterable[list[int]]) -> Iterator[list[list[int]]]:
    batch: list[list[int]] = []
    for ids in texts:
        batch.append(ids)
        if sum(map(len, batch)) >= BATCH_TOKENS:
            yield batch
            batch = []
    if batch:
        yield batch


def _mapped_weights(path: Path) -> dict[str, Vectors]:
    """Mapped, not read: processes share the pages, and most of the vocabulary is never touched."""
    file = np.asarray(np.memmap(path, mode="r"))
    start = 8 + int.from_bytes(file[:8].tobytes(), "little")
    return {
        name: file[start:][slice(*tensor["data_offsets"])].view(np.float32).reshape(tensor["shape"])
        for name, tensor in json.loads(file[8:start].tobytes()).items()
        if tensor.get("dtype") == "F32"
    }
