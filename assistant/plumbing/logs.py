"""Logs as JSON lines. They name the conversation, and never hold what anyone wrote."""

import json
import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from django.db import OperationalError

_conversation = ContextVar[str | None]("conversation", default=None)


@contextmanager
def about(conversation_id: object) -> Iterator[None]:
    token = _conversation.set(str(conversation_id) if conversation_id else None)
    try:
        yield
    finally:
        _conversation.reset(token)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            # Django's own line about a failed request quotes its path, which can hold a voucher's code.
            "message": "A request failed" if record.name == "django.request" else record.getMessage(),
            "conversation_id": _conversation.get(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[1]:
            line["exception"] = _describe(record.exc_info[1])
        return json.dumps({name: value for name, value in line.items() if value is not None})


def _describe(error: BaseException) -> dict[str, Any]:
    """Its type and place. Its message is left out, since that often quotes the value at fault."""
    frames = traceback.extract_tb(error.__traceback__)
    described = {
        "type": f"{type(error).__module__}.{type(error).__qualname__}",
        "stack": [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames],
    }
    if isinstance(error, OperationalError):  # The first line is about the server, not about a row.
        described["message"] = str(error).partition("\n")[0]
    return described
