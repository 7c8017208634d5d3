"""Writes a Chat Completions request, within what the provider's quirks allow."""

from collections.abc import Iterable

from assistant import Json
from assistant.language.llm.chat_stream import ChatReader
from assistant.language.llm.remote import RemoteModel
from assistant.language.llm.rendering import as_text, neutralised
from assistant.language.llm.types import Message, Reply, ToolCall, ToolResult, ToolSpec, once_per_message

_INTERRUPTED = Reply("…")


class ChatCompletionsModel(RemoteModel):
    path = "/chat/completions"

    def reader(self) -> ChatReader:
        return ChatReader(self.quirks.echoes)

    def conversation(self, system: str, tools: tuple[ToolSpec, ...], messages: list[Message]) -> Json:
        turns = [{"role": "system", "content": system}] if system else []
        written = map(once_per_message(self._message, variant=self.name), messages)
        body: Json = {"messages": turns + self._in_allowed_order(written)}
        if tools:
            body["tools"] = [self._tool(tool) for tool in tools]
        if self.quirks.asks_for_usage:
            body["stream_options"] = {"include_usage": True}
        return body

    def _tool(self, tool: ToolSpec) -> Json:
        function: Json = {"name": tool.name, "description": tool.description}
        if schema := self.quirks.tool_schema(tool.schema):
            function["parameters"] = schema
        return {"type": "function", "function": function}

    def _in_allowed_order(self, turns: Iterable[Json]) -> list[Json]:
        if not (self.quirks.merges_user_messages or self.quirks.needs_reply_after_results):
            return list(turns)
        ordered: list[Json] = []
        for turn in turns:
            roles = (ordered[-1]["role"] if ordered else None, turn["role"])
            if roles == ("user", "user") and self.quirks.merges_user_messages:
                ordered[-1] = turn | {"content": ordered[-1]["content"] + "\n\n" + turn["content"]}
            elif roles == ("tool", "user") and self.quirks.needs_reply_after_results:
                ordered += [self._reply(_INTERRUPTED), turn]
            else:
                ordered.append(turn)
        return ordered

    def _message(self, message: Message) -> Json:
        if isinstance(message, Reply):
            return self._reply(message)
        if isinstance(message, ToolResult):
            result = {"role": "tool", "tool_call_id": message.call_id, "content": as_text(message)}
            return result | ({"name": message.name} if self.quirks.names_results else {})
        return {"role": "user", "content": as_text(message)}

    def _reply(self, reply: Reply) -> Json:
        echo = reply.echo or {}
        turn: Json = {"role": "assistant", "content": reply.text, **self.quirks.message_placeholders}
        if not reply.text and self.quirks.omits_empty_content:
            del turn["content"]
        if reasoning := echo.get("reasoning_content"):
            turn["reasoning_content"] = neutralised(reasoning)
        if details := echo.get("reasoning_details"):
            turn["reasoning_details"] = details  # Signed, so sent untouched.
        if reply.calls:
            turn["tool_calls"] = self._calls(reply.calls, echo.get("extra_content") or [])
        return turn

    def _calls(self, calls: tuple[ToolCall, ...], extras: list[Json | None]) -> list[Json]:
        written: list[Json] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            for call in calls
        ]
        written[0] |= self.quirks.call_placeholders
        for call, extra in zip(written, extras, strict=False):
            if extra:
                call["extra_content"] = extra
        return written
