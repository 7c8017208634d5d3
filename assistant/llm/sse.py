"""Reads server-sent events from bytes, however they are chunked.

Not httpx-sse: that drops a last event with no blank line after it, which is how Gemini ends, and it
cannot limit an event's size.
"""

import re
from collections.abc import Iterable, Iterator

from assistant.llm.types import ModelError

MAX_STREAM_BYTES = 16 * 1024 * 1024
_LINE_END = re.compile(rb"\r\n|\n|\r(?=.)", re.DOTALL)  # A last CR waits, in case an LF follows.


def read_events(chunks: Iterable[bytes]) -> Iterator[str]:
    """The data of each event. Names are dropped, since every provider repeats them in the data."""
    data: list[str] = []
    for line in _lines(chunks):
        if line.startswith("data:"):
            data.append(line[5:].removeprefix(" "))
        elif not line and data:
            yield "\n".join(data)
            data = []
    if data:
        yield "\n".join(data)


def _lines(chunks: Iterable[bytes]) -> Iterator[str]:
    rest, size = b"", 0
    for chunk in chunks:
        size += len(chunk)
        if size > MAX_STREAM_BYTES:
            raise ModelError(f"The reply is over {MAX_STREAM_BYTES} bytes.")
        *lines, rest = _LINE_END.split(rest + chunk)
        yield from (line.decode("utf-8-sig", "replace") for line in lines)
    yield rest.removesuffix(b"\r").decode("utf-8-sig", "replace")
