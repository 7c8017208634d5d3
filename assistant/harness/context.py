"""What the model is shown: a pure function of the log, and of the versions that each call records."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

from assistant.harness.history import History, without_echoes
from assistant.harness.prompts import Preamble
from assistant.harness.sizes import cut_to, tokens_of
from assistant.llm.types import Fact, Json, Message, Prompt
from assistant.memory.recall import Recall


@dataclass(frozen=True)
class Context:
    preamble: Preamble
    notes: Recall
    history: History
    message_tokens: int = 0  # Longer messages are cut to this; 0 cuts none.

    @cached_property
    def recipe(self) -> Json:
        """With the log up to a call, all that it takes to rebuild what that call was sent."""
        parts = {
            "prompt": self.preamble.digest,
            **self.notes.recipe,
            "message_tokens": self.message_tokens,
        }
        prefix = hashlib.sha256(repr([parts, self.history.summary_position]).encode()).hexdigest()[:16]
        return parts | {"prefix": prefix}

    @cached_property
    def prompt(self) -> Prompt:
        notes = self.notes.record
        messages = [*([Fact("notes", notes)] if notes else []), *self.history.messages]
        if self.recipe["prefix"] != self.history.prefix:  # Reasoning is bound to what came before it.
            messages = without_echoes(messages)
        return Prompt(self.preamble.system, self.preamble.tools, tuple(map(self.cut, messages)))

    @cached_property
    def tokens(self) -> int:
        return self.preamble.tokens + sum(map(tokens_of, self.prompt.messages))

    def cut(self, message: Message) -> Message:
        return cut_to(message, self.message_tokens) if self.message_tokens else message

    def anew(self, message_tokens: int) -> "Context":
        """Also after the history has changed, since what is computed here is kept."""
        return replace(self, message_tokens=message_tokens)
