"""A model behind an HTTP endpoint: one request, and a whole reply or a `ModelError`."""

import hashlib
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import ClassVar

from assistant import Json
from assistant.language.llm.history_repair import sendable
from assistant.language.llm.quirks import Quirks
from assistant.language.llm.reply_stream import Reader
from assistant.language.llm.schemas import explained
from assistant.language.llm.stalls import Pace
from assistant.language.llm.transport import encoded, post
from assistant.language.llm.types import PATIENCE_SECONDS, Message, ModelError, Prompt, Reply, ToolSpec
from assistant.language.llm.unicode import well_formed

MAX_MESSAGE_CHARACTERS = 600


def request_digest(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()


def _cache_key(prompt: Prompt) -> str:
    """Names the prefix that the shop's conversations share, which says nothing of any customer."""
    prefix = ascii([prompt.system, [tool.name for tool in prompt.tools]])
    return f"comptoir-{request_digest(prefix.encode())[:24]}"


@dataclass(frozen=True)
class RemoteModel(ABC):
    path: ClassVar[str]
    no_tool: ClassVar[Json | str] = "none"

    name: str
    model: str
    url: str
    key: str = field(repr=False)
    quirks: Quirks = field(default_factory=Quirks, repr=False, hash=False)
    writes_markdown: bool = True

    @abstractmethod
    def reader(self) -> Reader: ...

    @abstractmethod
    def conversation(self, system: str, tools: tuple[ToolSpec, ...], messages: list[Message]) -> Json:
        """The protocol's own part of the request."""

    def request_body(self, prompt: Prompt) -> Json:
        """What `reply` sends for this prompt."""
        tools = tuple(map(self.explained_tool, prompt.tools))
        body = self.plain_body(replace(prompt, tools=tools))
        return body | ({"prompt_cache_key": _cache_key(prompt)} if self.quirks.takes_cache_key else {})

    def possible_bodies(self, prompt: Prompt) -> Iterator[Json]:
        """For the trace: the usual one, then the plain one, since some stored digests are of that."""
        yield self.request_body(prompt)
        yield self.plain_body(prompt)

    def explained_tool(self, tool: ToolSpec) -> ToolSpec:
        return explained(tool, self.quirks.tool_schema)

    def plain_body(self, prompt: Prompt) -> Json:
        messages = sendable(prompt.messages, maker=self.name, call_id_pattern=self.quirks.call_id_pattern)
        conversation = self.conversation(prompt.system, prompt.tools, messages)
        if prompt.must_answer and "tools" in conversation:
            conversation["tool_choice"] = self.no_tool
        return {"model": self.model, "stream": True, **self.quirks.fields, **conversation}

    def reply(
        self,
        prompt: Prompt,
        *,
        on_text: Callable[[str], None],
        timeout_seconds: float,
        patience_seconds: float = PATIENCE_SECONDS,
    ) -> Reply:
        deadline = time.monotonic() + timeout_seconds
        send = partial(self._send, on_text=on_text, deadline=deadline, patience_seconds=patience_seconds)
        return self.exchange(self.request_body(prompt), send)

    def exchange(self, request: Json, send: Callable[[Json], Reply]) -> Reply:
        """A protocol may answer a refusal with another request."""
        return send(request)

    def _send(
        self, request: Json, on_text: Callable[[str], None], deadline: float, patience_seconds: float
    ) -> Reply:
        reader, body = self.reader(), encoded(request)
        pace = Pace(reader.progress, patience_seconds, self.quirks.leeway)
        # A generator, so that nothing that `on_text` raises is taken for the provider's fault.
        with closing(self._stream(body, reader, deadline, pace)) as pieces:
            for piece in pieces:
                on_text(piece)
        with self._reporting(reader):
            return replace(reader.reply(self.name), request_digest=request_digest(body))

    def _stream(self, body: bytes, reader: Reader, deadline: float, pace: Pace) -> Generator[str, None, None]:
        credentials = {self.quirks.key_header: self.quirks.key_prefix + self.key} if self.key else {}
        headers = {**self.quirks.headers, **credentials}
        with self._reporting(reader), post(self.url + self.path, headers, body, deadline, pace) as chunks:
            yield from reader.read(chunks)

    @contextmanager
    def _reporting(self, reader: Reader) -> Iterator[None]:
        try:
            yield
        except ModelError as error:
            message = well_formed(str(error))
            if self.key:  # Some providers quote the key that they reject.
                message = message.replace(self.key, "[key]")
            error.args, error.usage = (message[:MAX_MESSAGE_CHARACTERS],), reader.usage
            raise error from None
