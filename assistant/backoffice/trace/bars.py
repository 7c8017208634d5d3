"""A model call's context by part, against its budget."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import pgettext_lazy

from assistant.harness.context import PARTS
from assistant.models import Entry

PART_LABELS = {
    "system": pgettext_lazy("part of the context", "System"),
    "tools": pgettext_lazy("part of the context", "Tools"),
    "notes": pgettext_lazy("part of the context", "Notes"),
    "history": pgettext_lazy("part of the context", "History"),
    "results": pgettext_lazy("part of the context", "Results"),
}


@dataclass(frozen=True)
class Segment:
    part: str
    label: str
    tokens: int
    x: str  # Both are percentages, as text, so that no locale puts a comma in them.
    width: str


@dataclass(frozen=True)
class Bar:
    parts: dict[str, int]
    budget_tokens: int

    @classmethod
    def of(cls, model_call: Entry) -> "Bar":
        return cls(model_call.data["parts"], model_call.data["budget_tokens"])

    @property
    def tokens(self) -> int:
        return sum(self.parts.values())

    @property
    def is_over(self) -> bool:
        return self.tokens > self.budget_tokens

    @property
    def budget_x(self) -> str:
        return self._share(self.budget_tokens)

    @property
    def segments(self) -> Iterator[Segment]:
        before = 0
        for part in PARTS:
            if tokens := self.parts.get(part, 0):
                yield Segment(part, str(PART_LABELS[part]), tokens, self._share(before), self._share(tokens))
                before += tokens

    def _share(self, tokens: int) -> str:
        return f"{tokens / max(self.tokens, self.budget_tokens):.2%}"
