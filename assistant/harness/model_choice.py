"""The models that the settings name: the main one, and perhaps a fallback."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from django.conf import settings

from assistant.guided import GuidedModel
from assistant.llm.providers import remote_model
from assistant.llm.types import Model, Usage


@dataclass(frozen=True)
class Candidate:
    model: Model
    prices: tuple[Decimal, ...]  # For a million tokens: input, cached input, output.
    is_fallback: bool = False

    @property
    def is_built_in(self) -> bool:
        return isinstance(self.model, GuidedModel)

    @property
    def setting(self) -> str:
        return "COMPTOIR_FALLBACK_MODEL" if self.is_fallback else "COMPTOIR_MODEL"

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


@cache
def _model(name: str, url: str, key: str) -> Model:
    return GuidedModel() if name == GuidedModel.name else remote_model(name, url, key)
