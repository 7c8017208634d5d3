"""What the model is shown: a pure function of the log, and of the versions that each call records."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

from assistant import Json
from assistant.harness.history import LAST_STEP, History, without_echoes
from assistant.harness.prompts import Preamble
from assistant.harness.sizes import cut_to, estimate, tokens_of
from assistant.knowledge.memory.recall import Recall
from assistant.language.llm.types import Fact, Message, Prompt, ToolResult, once_per_message

PARTS = ("system", "tools", "notes", "history", "results")


@once_per_message
def part_of(message: Message) -> str:
    match message:
        case Fact("notes", _):
            return "notes"
        case ToolResult() | Fact("tool_result", _):
            return "results"
    return "history"


@dataclass(frozen=True)
class Context:
    preamble: Preamble
    notes: Recall
    history: History
    message_tokens: int = 0  # Longer messages are cut to this; 0 cuts none.
    is_last_step: bool = False

    @cached_property
    def recipe(self) -> Json:
        """With the log up to a call, all that it takes to rebuild what that call was sent."""
        parts = {
            "prompt": self.preamble.digest,
            **self.notes.recipe,
            "message_tokens": self.message_tokens,
        }
        prefix = hashlib.sha256(repr([parts, self.history.summary_position]).encode()).hexdigest()[:16]
        return parts | {"prefix": prefix} | ({"is_last_step": True} if self.is_last_step else {})

    @cached_property
    def prompt(self) -> Prompt:
        notes = self.notes.record
        messages = [*([Fact("notes", notes)] if notes else []), *self.history.messages]
        if self.recipe["prefix"] != self.history.prefix:  # Reasoning is bound to what came before it.
            messages = without_echoes(messages)
        shown = (*map(self.cut, messages), *([LAST_STEP] if self.is_last_step else []))
        return Prompt(self.preamble.system, self.preamble.tools, shown, must_answer=self.is_last_step)

    @cached_property
    def parts(self) -> dict[str, int]:
        """In estimated tokens."""
        system = estimate(self.preamble.system)
        parts = dict.fromkeys(PARTS, 0) | {"system": system, "tools": self.preamble.tokens - system}
        for message in self.prompt.messages:
            parts[part_of(message)] += tokens_of(message)
        return parts

    @property
    def tokens(self) -> int:
        return sum(self.parts.values())

    @property
    def digest(self) -> str:
        return hashlib.sha256(ascii([self.preamble.digest, self.prompt.messages]).encode()).hexdigest()

    def salted(self, digest: str) -> str:
        """With the salts of its notes and files: they can be erased before the call that keeps the digest."""
        salts = "".join(each.payload.salt for each in self.notes.versions if not each.is_erased)
        salts += "".join(each.file_salts for each in self.history.exchanges)
        return hashlib.sha256(f"{salts}{digest}".encode()).hexdigest() if salts else digest

    @property
    def is_cut(self) -> bool:
        return any(self.cut(message) is not message for message in self.history.messages)

    def cut(self, message: Message) -> Message:
        return cut_to(message, self.message_tokens) if self.message_tokens else message

    def anew(self, message_tokens: int) -> "Context":
        """Also after the history has changed, since what is computed here is kept."""
        return replace(self, message_tokens=message_tokens)
