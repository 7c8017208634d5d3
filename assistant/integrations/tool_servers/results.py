"""A server's answer as the model gets it: data, of a bounded size."""

import json
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from assistant import Json
from assistant.integrations.tool_servers.exchanges import Answer
from orders.characters import storable

MAX_CHARACTERS = 20_000
MAX_ERROR_CHARACTERS = 1000


def content_of(answer: Answer) -> Json:
    result = _rewritten(answer.text if answer.structured is None else answer.structured, storable)
    if isinstance(result, dict) and result.keys() == {"result"}:  # As the SDK wraps a text or a list.
        result = result["result"]
    text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
    content = {"result": result if len(text) <= MAX_CHARACTERS else _cut(text, MAX_CHARACTERS)}
    return content | ({"not_shown": sorted(set(answer.other_content))} if answer.other_content else {})


def error_of(answer: Answer) -> str:
    text = answer.text or json.dumps(answer.structured or "", ensure_ascii=False).strip('"')
    return _cut(storable(text), MAX_ERROR_CHARACTERS)


def without_secrets(answer: Answer, secrets: Iterable[str]) -> Answer:
    """Servers do echo what they were sent."""

    def hidden(text: str) -> str:
        for secret in filter(None, secrets):
            text = text.replace(secret, "…")
        return text

    return replace(answer, text=hidden(answer.text), structured=_rewritten(answer.structured, hidden))


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]} [cut: {len(text) - limit} more characters]"


def _rewritten(value: Any, rewrite: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return rewrite(value)
    if isinstance(value, list):
        return [_rewritten(item, rewrite) for item in value]
    if isinstance(value, dict):
        return {rewrite(key): _rewritten(item, rewrite) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value
