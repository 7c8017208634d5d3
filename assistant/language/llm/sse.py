"""Reads server-sent events from bytes, however they are chunked.

Not httpx-sse: that drops a last event with no blank line after it, which is how Gemini ends, and it
cannot limit an event's size.
"""

import json
from collections.abc import Iterable, Iterator

from assistant.language.llm.types import Failure, ModelError

DONE = "[DONE]"
MAX_STREAM_BYTES = 16 * 1024 * 1024


def read_events(chunks: Iterable[bytes]) -> Iterator[str]:
    """The data of each event. Names are dropped, since every provider repeats them in the data."""
    data: list[str] = []
    plain_body: list[str] = []  # Some servers answer 200 with plain JSON, often an error.
    for line in _lines(chunks):
        if line.startswith("data:"):
            data.append(line.removeprefix("data:"))
        elif line.startswith("error:"):  # Older builds of llama.cpp
            data.append(f'{{"error":{line.removeprefix("error:")}}}')
        elif plain_body or line.startswith(("{", "[")):
            plain_body.append(line)
        if not line:
            if event := "\n".join(data).strip():
                yield event
            data = []
    if last := "\n".join(data or plain_body).strip():
        if last != DONE and not is_json(last):
            raise ModelError("The stream ended in the middle of an event.", Failure.PASSING)
        yield last


def is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _lines(chunks: Iterable[bytes]) -> Iterator[str]:
    line, size, follows_cr = bytearray(), 0, False
    for chunk in filter(None, chunks):
        size += len(chunk)
        if size > MAX_STREAM_BYTES:
            raise ModelError(f"The reply is over {MAX_STREAM_BYTES} bytes.", Failure.UNUSABLE)
        for part in (chunk.removeprefix(b"\n") if follows_cr else chunk).splitlines(keepends=True):
            line += part
            if part.endswith((b"\r", b"\n")):
                yield line.rstrip(b"\r\n").decode("utf-8-sig", "replace")
                line.clear()
        follows_cr = chunk.endswith(b"\r")
    if line:
        yield line.decode("utf-8-sig", "replace")
