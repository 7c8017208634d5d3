"""The models that the settings name: the main one, perhaps a fallback, and the guided stand-in."""

import os
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path

from django.conf import settings

from assistant.knowledge import embedders
from assistant.language.embedding import Embedder
from assistant.language.guided import GuidedModel
from assistant.language.llm.providers import remote_model
from assistant.language.llm.types import Model, Usage
from assistant.models import Example
from assistant.tools.declaration import REGISTRY


@dataclass(frozen=True)
class Candidate:
    model: Model
    prices: tuple[Decimal, ...]  # For a million tokens: input, cached input, output.
    is_fallback: bool = False

    @property
    def is_built_in(self) -> bool:
        return isinstance(self.model, GuidedModel)

    @property
    def is_stand_in(self) -> bool:
        return self.is_fallback and self.is_built_in

    @property
    def setting(self) -> str:
        return "COMPTOIR_FALLBACK_MODEL" if self.is_fallback else "COMPTOIR_MODEL"

    def briefed(self) -> Model:
        """The guided model cannot reach the database, so it is handed the shop's examples for each call."""
        if not isinstance(self.model, GuidedModel):
            return self.model
        shops_own = (name for name, tool in REGISTRY.items() if not tool.is_built_in)
        return self.model.with_examples(Example.intents()).without_tools(shops_own)

    def cost_micros(self, usage: Usage) -> int:
        fresh = max(usage.input_tokens - usage.cached_tokens, 0)
        counts = (fresh, usage.cached_tokens, usage.output_tokens)
        return round(sum(count * price for count, price in zip(counts, self.prices, strict=True)))


def candidates() -> list[Candidate]:
    found = [Candidate(_model(settings.MODEL, settings.MODEL_URL, settings.MODEL_KEY), settings.MODEL_PRICES)]
    if settings.FALLBACK_MODEL:
        model = _model(settings.FALLBACK_MODEL, settings.FALLBACK_MODEL_URL, settings.FALLBACK_MODEL_KEY)
        found.append(Candidate(model, settings.FALLBACK_MODEL_PRICES, is_fallback=True))
    return found


def stand_in() -> Candidate | None:
    """The guided model, if it answers when the others fail."""
    is_wanted = settings.GUIDED_FALLBACK or GuidedModel.name == settings.FALLBACK_MODEL
    if not is_wanted or GuidedModel.name == settings.MODEL:
        return None
    return Candidate(_guided(embedders.local(), vector_folder()), (Decimal(0),) * 3, is_fallback=True)


def all_who_answer() -> list[Candidate]:
    """In the order in which they are asked."""
    guided = stand_in()
    return [*(each for each in candidates() if not each.is_stand_in), *([guided] if guided else [])]


def has_language_model() -> bool:
    return bool({settings.MODEL, settings.FALLBACK_MODEL} - {GuidedModel.name, ""})


def guided_model() -> GuidedModel:
    """With the shop's examples, whichever model answers its customers."""
    return _guided(embedders.local(), vector_folder()).with_examples(Example.intents())


def vector_folder() -> Path | None:
    """In production the data folder may not exist, and nothing requires it to."""
    return settings.DATA_DIR / "guided" if os.access(settings.DATA_DIR, os.W_OK) else None


def _model(name: str, url: str, key: str) -> Model:
    return (
        _guided(embedders.local(), vector_folder()) if name == GuidedModel.name else _remote(name, url, key)
    )


@cache
def _guided(embedder: Embedder | None, folder: Path | None) -> GuidedModel:
    return GuidedModel(embedder, folder)


@cache
def _remote(name: str, url: str, key: str) -> Model:
    return remote_model(name, url, key)
