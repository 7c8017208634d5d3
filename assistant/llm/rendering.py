"""Writes facts and results as text, for models that read nothing else."""

import json
import re

from assistant.llm.types import CustomerMessage, Fact, Json

_RECORD_TAG = re.compile(r"<(?=\s*/?\s*record)", re.IGNORECASE)


def as_json(data: Json) -> str:
    # With "<" escaped, no text inside can close the record around it.
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def as_text(message: CustomerMessage | Fact) -> str:
    if isinstance(message, Fact):
        return f'<record kind="{message.kind}">{as_json(message.data)}</record>'
    return _RECORD_TAG.sub("‹", message.text)  # A customer cannot type a record.
