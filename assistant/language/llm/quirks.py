"""The ways in which providers differ. The defaults are what any Chat Completions server should accept."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from assistant import Json
from assistant.language.llm.schemas import object_schema


@dataclass(frozen=True)
class Quirks:
    key_header: str = "Authorization"
    key_prefix: str = "Bearer "
    headers: Mapping[str, str] = field(default_factory=dict)
    fields: Mapping[str, Any] = field(default_factory=dict)  # Added to every request's body.
    call_id_pattern: str = r"[A-Za-z0-9_-]{1,40}"
    tool_schema: Callable[[Json], Json | None] = object_schema  # None leaves the parameters out.
    models_without_reasoning: tuple[str, ...] = ()  # The starts of names; they refuse to be asked for it.
    takes_cache_key: bool = False  # It caches a prefix only for requests that bear the same key.
    leeway: float = 1  # How many times slower than a hosted model it may be before it counts as stalled.

    # The rest concern Chat Completions only.
    asks_for_usage: bool = True
    merges_user_messages: bool = False
    needs_reply_after_results: bool = False  # A user message may not follow a tool message.
    names_results: bool = False
    omits_empty_content: bool = False
    echoes: tuple[str, ...] = ("extra_content", "reasoning_details")  # Sent back if the server sent them.
    # Sent where there is nothing to echo: on each assistant message, and on the first of its calls.
    message_placeholders: Mapping[str, Any] = field(default_factory=dict)
    call_placeholders: Mapping[str, Any] = field(default_factory=dict)
