"""Writes outside text so that a model reads it as data, and never as the frame of the conversation."""

import json
import re

from assistant import Json
from assistant.language.llm.types import CustomerMessage, Fact, ToolResult, once_per_message
from assistant.language.llm.unicode import well_formed

# Tokenizers match these exactly, so letter case counts: a size "<S>" or a "[think]" is ordinary text.
_TAGS = (
    r"s|bos|eos|eop|sop|pad|unk|think|tools|tool_(?:calls?|responses?|results?)|function_calls?"
    r"|arg_(?:key|value)|(?:start|end)_(?:of_\w+|function_\w+)|(?:function|parameter)(?:=[\w.-]*)?"
    r"|(?:seed|minimax):\w+|(?:SPECIAL|extra_id)_\d+|(?:BOS|EOS)_TOKEN"
)
_BRACKETED = (
    r"INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_(?:CALLS|RESULTS|CONTENT)|ARGS|CALL_ID|THINK"
    r"|MODEL_SETTINGS|PREFIX|MIDDLE|SUFFIX|IMG(?:_BREAK|_END)?|[gs]MASK"
)
_TOKEN_START = re.compile(
    rf"""
      <(?=[|｜][^\s<‹>]{{1,80}}>)  # <|im_start|>, <|turn>, and DeepSeek's fullwidth bars
    | <(?=/?[|｜]\w+[|｜])         # DeepSeek's tags with attributes
    | <(?=\w{{1,40}}[|｜]>)        # <turn|>
    | <(?=/?(?:{_TAGS})>)
    | <(?=</?SYS>>)
    | \[(?=/?(?:{_BRACKETED})\])
    """,
    re.VERBOSE,
)
_LOOKALIKES = {"<": "‹", "[": "⟦"}  # Not the fullwidth forms, which a tokenizer may normalise back.
_RECORD_TAG = re.compile(r"<(?=\s*+/?\s*+record)", re.IGNORECASE)


def neutralised(text: str) -> str:
    """The text with the first character of each chat-template token changed to one that looks like it."""
    return _TOKEN_START.sub(lambda start: _LOOKALIKES[start[0]], well_formed(text))


def as_json(data: Json) -> str:
    # With "<" escaped, no text inside can close the record around it.
    return neutralised(json.dumps(data, ensure_ascii=False, separators=(",", ":"))).replace("<", "\\u003c")


@once_per_message
def as_text(message: CustomerMessage | Fact | ToolResult) -> str:
    if isinstance(message, ToolResult):
        return as_json(message.content)
    if isinstance(message, Fact):
        return f'<record kind="{message.kind}">{as_json(message.data)}</record>'
    return as_speech(message.text)


def as_speech(text: str) -> str:
    """What a customer or a model said. Neither can type a record."""
    return _RECORD_TAG.sub("‹", neutralised(text))
