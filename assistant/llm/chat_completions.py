"""The Chat Completions protocol, streamed."""

import json
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from assistant.llm.rendering import as_json, as_text
from assistant.llm.sse import read_events
from assistant.llm.transport import stream_post
from assistant.llm.types import Failure, Json, Message, ModelError, Prompt, Reply, ToolCall, ToolResult, Usage

MAX_CALLS_PER_REPLY = 64


@dataclass(frozen=True)
class ChatCompletionsModel:
    name: str
    model: str
    url: str
    key: str = field(repr=False)
    writes_markdown: bool = True

    def reply(self, prompt: Prompt, *, on_text: Callable[[str], None], timeout_seconds: float) -> Reply:
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        body = {"model": self.model, "stream": True, **_request(prompt)}
        try:
            reply = read_reply(
                stream_post(f"{self.url}/chat/completions", headers, body, timeout_seconds), on_text
            )
        except ModelError as error:  # Some providers quote the key that they reject.
            message = str(error).replace(self.key, "[key]") if self.key else str(error)
            raise ModelError(message, error.failure) from None
        return replace(reply, maker=self.name)


def _request(prompt: Prompt) -> Json:
    body: Json = {"messages": [{"role": "system", "content": prompt.system}, *map(_message, prompt.messages)]}
    if prompt.tools:
        body["tools"] = [
            {
                "type": "function",
                "function": {"name": tool.name, "description": tool.description, "parameters": tool.schema},
            }
            for tool in prompt.tools
        ]
    return body


def _message(message: Message) -> Json:
    if isinstance(message, ToolResult):
        return {"role": "tool", "tool_call_id": message.call_id, "content": as_json(message.content)}
    if not isinstance(message, Reply):
        return {"role": "user", "content": as_text(message)}
    calls = [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
        for call in message.calls
    ]
    return {"role": "assistant", "content": message.text} | ({"tool_calls": calls} if calls else {})


def read_reply(chunks: Iterable[bytes], on_text: Callable[[str], None]) -> Reply:
    reader = _Reader(on_text)
    for data in read_events(chunks):
        try:
            reader.read(data)
        except (ValueError, TypeError, AttributeError, RecursionError):
            raise ModelError("The stream is not Chat Completions JSON.", Failure.UNUSABLE) from None
    return reader.whole_reply()


class _Reader:
    def __init__(self, on_text: Callable[[str], None]) -> None:
        self.on_text = on_text
        self.text = ""
        self.calls: list[Json] = []
        self.calls_by_index: dict[Any, Json] = {}
        self.usage = Usage()
        self.finish = ""

    def read(self, data: str) -> None:
        if data.strip() == "[DONE]":
            self.finish = self.finish or "done"
            return
        chunk = json.loads(data)
        if chunk.get("error"):
            raise ModelError(f"The provider reported an error: {str(chunk['error'])[:500]}", Failure.PASSING)
        if usage := chunk.get("usage"):
            self.usage = Usage(int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0))
        for choice in chunk.get("choices") or []:
            delta = choice.get("delta") or {}
            self._read_text(delta.get("content") or delta.get("refusal") or "")
            for fragment in delta.get("tool_calls") or []:
                self._read_call(fragment)
            self.finish = choice.get("finish_reason") or self.finish

    def _read_text(self, content: str | list[Json]) -> None:
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content if part.get("type") == "text")
        if content:
            self.text += content
            self.on_text(content)

    def _read_call(self, fragment: Json) -> None:
        call, call_id = self.calls_by_index.get(fragment.get("index")), fragment.get("id")
        if call is None or call_id not in (None, "", call["id"]):
            call = {"id": str(call_id or secrets.token_hex(5)[:9]), "name": "", "arguments": ""}
            self.calls_by_index[fragment.get("index")] = call
            self.calls.append(call)
        function = fragment.get("function") or {}
        arguments = function.get("arguments") or ""
        call["name"] = str(function.get("name") or call["name"])
        call["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)

    def whole_reply(self) -> Reply:
        if not self.finish:
            raise ModelError("The stream ended before the reply did.", Failure.PASSING)
        if self.finish in ("length", "content_filter", "error"):
            raise ModelError(f"The reply was cut short ({self.finish}).", Failure.UNUSABLE)
        if len(self.calls) > MAX_CALLS_PER_REPLY:
            raise ModelError(f"The reply has over {MAX_CALLS_PER_REPLY} calls.")
        return Reply(self.text, tuple(ToolCall(**call) for call in self.calls), usage=self.usage)
