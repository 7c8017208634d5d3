"""Anthropic's Messages protocol."""

import json
from itertools import groupby
from typing import ClassVar

from assistant import Json
from assistant.language.llm.failures import stream_error
from assistant.language.llm.history_repair import in_written_order
from assistant.language.llm.remote import RemoteModel
from assistant.language.llm.rendering import as_text
from assistant.language.llm.reply_stream import PartialCall, Reader, token_count
from assistant.language.llm.stalls import Stage
from assistant.language.llm.types import Message, Reply, ToolResult, ToolSpec, Usage

_CACHED = {"cache_control": {"type": "ephemeral"}}
_THINKING = ("thinking", "redacted_thinking")


class AnthropicModel(RemoteModel):
    path = "/messages"
    no_tool: ClassVar[Json | str] = {"type": "none"}

    def reader(self) -> Reader:
        return AnthropicReader()

    def conversation(self, system: str, tools: tuple[ToolSpec, ...], messages: list[Message]) -> Json:
        # One breakpoint after the prefix that all conversations share; the top-level one follows the history.
        body: Json = {**_CACHED}
        if tools:
            body["tools"] = [self._tool(tool) for tool in tools]
        if system.strip():
            body["system"] = [{"type": "text", "text": system, **_CACHED}]
        body["messages"] = [
            {"role": role, "content": [block for message in group for block in _blocks(message)]}
            for role, group in groupby(
                messages, lambda each: "assistant" if isinstance(each, Reply) else "user"
            )
        ]
        return body

    def _tool(self, tool: ToolSpec) -> Json:
        schema = self.quirks.tool_schema(tool.schema)
        return {"name": tool.name, "description": tool.description, "input_schema": schema}


def _blocks(message: Message) -> list[Json]:
    if isinstance(message, Reply):
        texts = [{"type": "text", "text": message.text}] if message.text else []
        calls = [
            {"type": "tool_use", "id": call.id, "name": call.name, "input": json.loads(call.arguments)}
            for call in message.calls
        ]
        return in_written_order((message.echo or {}).get("layout", []), {"text": texts, "tool_use": calls})
    if isinstance(message, ToolResult):
        result = {"type": "tool_result", "tool_use_id": message.call_id, "content": as_text(message)}
        return [result | {"is_error": True} if message.is_error else result]
    return [{"type": "text", "text": as_text(message)}]


class AnthropicReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._blocks: dict[int, Json] = {}
        self._calls_by_index: dict[int, PartialCall] = {}
        self._counters: Json = {}

    def read_event(self, event: Json) -> None:
        match event.get("type"):
            case "message_start":
                self._read_usage(event["message"].get("usage"))
            case "content_block_start":
                self._start_block(event["index"], event["content_block"])
            case "content_block_delta":
                self._extend_block(event["index"], event["delta"])
            case "message_delta":
                self._read_usage(event.get("usage"))
                self.finish(event["delta"].get("stop_reason"))
            case "message_stop":
                self.is_over = True
            case kind if kind == "error" or event.get("error"):
                raise stream_error(event)

    def conclude(self) -> None:
        for index, call in self._calls_by_index.items():
            if not call.arguments:  # Gateways may give the whole input at the start of the block.
                call.extend(self._blocks[index].get("input"))

    def echo(self) -> Json | None:
        layout = [
            block if block["type"] in _THINKING else {"type": block["type"]}
            for block in self._blocks.values()
            if block["type"] in ("text", "tool_use", "redacted_thinking")
            or (block["type"] == "thinking" and block.get("signature"))  # Without one it would be refused.
        ]
        return {"layout": layout} if any(slot["type"] in _THINKING for slot in layout) else None

    def _start_block(self, index: int, block: Json) -> None:
        self._blocks[index] = block
        self.progress.stage = Stage.REASONING if block["type"] in _THINKING else Stage.WRITING
        match block["type"]:
            case "text":
                self.add_text(block.get("text") or "")
            case "thinking":
                self.add_reasoning(block.get("thinking") or "")
            case "tool_use":
                call = PartialCall(block.get("id") or "", block.get("name") or "")
                self._calls_by_index[index] = self.add_call(call)

    def _extend_block(self, index: int, delta: Json) -> None:
        block = self._blocks[index]
        self.progress.add(Stage.WRITING, delta.get("text") or delta.get("partial_json") or "")
        match delta["type"]:
            case "text_delta":
                self.add_text(delta["text"])
            case "input_json_delta" if index in self._calls_by_index:
                self._calls_by_index[index].extend(delta["partial_json"])
            case "thinking_delta":
                self.add_reasoning(delta["thinking"])
                block["thinking"] = (block.get("thinking") or "") + delta["thinking"]
            case "signature_delta":
                block["signature"] = delta["signature"]

    def _read_usage(self, usage: Json | None) -> None:
        if not usage:
            return
        self._counters |= {key: value for key, value in usage.items() if value}  # They are cumulative.
        fresh, written, cached, output = (
            token_count(self._counters, f"{kind}_tokens")
            for kind in ("input", "cache_creation_input", "cache_read_input", "output")
        )
        self.usage = Usage(fresh + written + cached, output, cached)
