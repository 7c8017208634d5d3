"""What every protocol's stream has in common: it builds up a reply, which is whole or is nothing."""

import codecs
import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from assistant import Json
from assistant.language.llm.failures import finish_failure
from assistant.language.llm.sse import DONE, read_events
from assistant.language.llm.stalls import Progress, Stage, Stalled
from assistant.language.llm.types import Failure, ModelError, Reply, ToolCall, Usage
from assistant.language.llm.unicode import well_formed, well_formed_json

MAX_CALLS_PER_REPLY = 64
MAX_REASON_CHARACTERS = 200
MAX_TOKEN_COUNT = 10**8


@dataclass
class PartialCall:
    id: str = ""
    name: str = ""
    arguments: str = ""
    extra_content: Json | None = None

    def extend(self, arguments: Any) -> None:
        if arguments is not None:  # Some builds of llama.cpp send an object.
            self.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)

    def whole(self) -> ToolCall:
        arguments = well_formed(self.arguments)
        call_id = well_formed(self.id) or secrets.token_hex(5)[:9]
        return ToolCall(call_id, well_formed(self.name), arguments if arguments.strip() else "{}")


class Reader(ABC):
    """Reads one stream. Its attributes hold what has come so far, even if the reply then breaks off."""

    def __init__(self) -> None:
        self.text = ""
        self.reasoning = ""
        self.calls: list[PartialCall] = []
        self.usage: Usage | None = None
        self.finish_reason = ""
        self.is_over = False  # The protocol's last event has come.
        self.progress = Progress()
        self._shown = 0
        # It holds back half a surrogate pair, whose other half may be in the next event.
        self._decoder = codecs.getincrementaldecoder("utf-16-le")("replace")

    @abstractmethod
    def read_event(self, event: Json) -> None: ...

    @abstractmethod
    def echo(self) -> Json | None:
        """What the provider wants back with this reply."""

    def read_done(self) -> None:  # noqa: B027
        """Only Chat Completions gives `[DONE]` a meaning."""

    def conclude(self) -> None:  # noqa: B027
        """Settle whatever was held back, now that the reply is known to be whole."""

    def read(self, chunks: Iterable[bytes]) -> Iterator[str]:
        """Yields each new piece of text. If it ends without raising, `reply` is whole."""
        for data in read_events(self._until_stalled(chunks)):
            with _expecting_the_protocol():
                if data == DONE:
                    self.read_done()
                else:
                    self._read_events(json.loads(data))
            yield from self._unshown()
            if self.is_over:
                break
        if not self.finish_reason and not self.is_over:
            raise ModelError("The stream ended before the reply did.", Failure.PASSING)
        if failure := finish_failure(self.finish_reason):
            raise ModelError(f"The reply was cut short ({self.finish_reason}).", failure)
        with _expecting_the_protocol():
            self.conclude()
        yield from self._unshown()

    def reply(self, maker: str) -> Reply:
        with _expecting_the_protocol():
            reply = Reply(
                text=self.text,
                calls=tuple(call.whole() for call in self.calls),
                reasoning=well_formed(self.reasoning),
                usage=self.usage or Usage(),
                maker=maker,
                echo=well_formed_json(self.echo()),
            )
        if reply.is_empty:
            raise ModelError("The model returned neither text nor a call.", Failure.UNUSABLE)
        return reply

    def add_text(self, piece: str) -> None:
        self.text += self._decoder.decode(piece.encode("utf-16-le", "surrogatepass")).replace("\0", "")

    def add_reasoning(self, piece: str) -> None:
        self.reasoning += piece
        self.progress.add(Stage.REASONING, piece)

    def add_call(self, call: PartialCall) -> PartialCall:
        if len(self.calls) == MAX_CALLS_PER_REPLY:
            raise ModelError(f"The reply has over {MAX_CALLS_PER_REPLY} calls.", Failure.UNUSABLE)
        self.calls.append(call)
        return call

    def finish(self, reason: Any) -> None:
        if reason and not finish_failure(self.finish_reason):  # A later "stop" mends nothing.
            self.finish_reason = str(reason)[:MAX_REASON_CHARACTERS]

    def _until_stalled(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        try:
            for chunk in chunks:  # noqa: UP028 (`yield from` would close them, and lose the connection)
                yield chunk
        except Stalled:
            if not self.finish_reason:  # Or else only the stream's last event is missing.
                raise

    def _read_events(self, parsed: Any) -> None:
        for event in parsed if isinstance(parsed, list) else [parsed]:  # Gemini's errors come in arrays.
            self.read_event(event)

    def _unshown(self) -> Iterator[str]:
        piece, self._shown = self.text[self._shown :], len(self.text)
        if piece:
            yield piece


def token_count(usage: Any, *path: str) -> int:
    """Zero for what is absent or absurd: a reply is not lost over its bill."""
    for key in path:
        usage = usage.get(key) if isinstance(usage, dict) else None
    return int(usage) if isinstance(usage, int | float) and 0 <= usage <= MAX_TOKEN_COUNT else 0


@contextmanager
def _expecting_the_protocol() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
        raise ModelError("The stream does not follow the provider's protocol.", Failure.UNUSABLE) from None
