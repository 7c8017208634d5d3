"""Estimates what a message costs in tokens, and cuts one that is too long."""

import json
from dataclasses import replace
from typing import Any

from assistant import Json
from assistant.language.llm.types import CustomerMessage, Fact, Message, Reply, ToolResult, once_per_message

# Each provider has its own tokenizer. Prose is nearer 4 bytes a token and JSON nearer 3, so this errs high.
BYTES_PER_TOKEN = 3
TOKENS_PER_MESSAGE = 12
CHARACTERS_PER_ITEM = 60
MOST_SKELETON_TOKENS = 1000
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def estimate(value: Any) -> int:
    text = value if isinstance(value, str) else _as_json(value)
    return -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN)


@once_per_message
def tokens_of(message: Message) -> int:
    match message:
        case CustomerMessage(value) | Fact(_, value) | ToolResult(_, _, value):
            return TOKENS_PER_MESSAGE + estimate(value)
    calls = sum(TOKENS_PER_MESSAGE + estimate(vars(call)) for call in message.calls)
    return TOKENS_PER_MESSAGE + estimate(message.text) + calls + estimate(message.echo or "")


def cut_to(message: Message, tokens: int) -> Message:
    """A model's own replies stay whole, as providers require, and so does the state of a request."""
    if isinstance(message, Reply) or tokens_of(message) <= tokens:
        return message
    if isinstance(message, CustomerMessage):
        return CustomerMessage(_shortened(message.text, tokens))
    if isinstance(message, ToolResult):
        return replace(message, content=_shortened_result(message.content, tokens))
    if message.kind == "tool_result":
        about = {key: value for key, value in message.data.items() if key != "result"}
        result = _shortened_result({"result": message.data["result"]}, tokens - estimate(about))
        return replace(message, data=about | result)
    if message.kind == "request":
        return message
    return replace(message, data=_shortened(message.data, tokens, latest=message.kind != "orders"))


def _shortened_result(content: Json, tokens: int) -> Json:
    """An outside result may be all keys, which keeping its shape would never shorten."""
    short: Json = _shortened(content, tokens)
    if estimate(short) > max(tokens, MOST_SKELETON_TOKENS):
        short = _shortened({"beginning": json.dumps(content, ensure_ascii=False)}, tokens)
    return short


def _shortened(value: Any, tokens: int, *, latest: bool = False) -> Any:
    """Keep as much of every list and text as fits, so that the result is still JSON of the same shape."""
    fits, too_many = 1, tokens
    while too_many - fits > 1:
        middle = (fits + too_many) // 2
        if TOKENS_PER_MESSAGE + estimate(_keeping(value, middle, latest)) <= tokens:
            fits = middle
        else:
            too_many = middle
    return _keeping(value, fits, latest)


def _keeping(value: Any, items: int, latest: bool) -> Any:
    characters = items * CHARACTERS_PER_ITEM
    if isinstance(value, str) and len(value) > characters:
        return f"{value[:characters]} [cut: {len(value) - characters} more characters]"
    if isinstance(value, list):
        marker = [f"[cut: {len(value) - items} more items]"] if len(value) > items else []
        kept = [_keeping(item, items, latest) for item in (value[-items:] if latest else value[:items])]
        return marker + kept if latest else kept + marker
    if isinstance(value, dict):
        return {key: _keeping(item, items, latest) for key, item in value.items()}
    return value
