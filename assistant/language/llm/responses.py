"""OpenAI's Responses protocol, which its current models need for tools. Nothing is stored with OpenAI."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from threading import Event

from assistant import Json
from assistant.language.llm.failures import stream_error
from assistant.language.llm.history_repair import in_written_order
from assistant.language.llm.remote import RemoteModel
from assistant.language.llm.rendering import as_text
from assistant.language.llm.reply_stream import PartialCall, Reader, token_count
from assistant.language.llm.stalls import Stage
from assistant.language.llm.types import (
    Failure,
    Message,
    ModelError,
    Prompt,
    Reply,
    ToolResult,
    ToolSpec,
    Usage,
)

_REFUSES_INCLUDE = re.compile(
    r"encrypted.{0,30}(?:not |un)supported|(?:not support|unsupported).{0,40}encrypted"
    r"|reasoning\.encrypted_content|['\"`]include(?:\[\d+\])?['\"`]"
    r"|(?:param\w*|argument\w*|supplied):? include\b",
    re.IGNORECASE,
)
# Sealed under another key or in another region, or looked up in the store by a gateway.
_REFUSES_AN_ITEM = re.compile(r"encrypted[ _]content|\brs_\w|type 'reasoning'", re.IGNORECASE)


@dataclass(frozen=True)
class ResponsesModel(RemoteModel):
    path = "/responses"

    # The name of a fine-tuned model, or of a deployment on Azure, does not tell whether it reasons.
    has_refused_include: Event = field(default_factory=Event, repr=False, compare=False)

    def request_body(self, prompt: Prompt) -> Json:
        body = super().request_body(prompt)
        if self.has_refused_include.is_set():
            return _without_reasoning(body)
        return body | {"input": _replayable(body["input"])}

    def possible_bodies(self, prompt: Prompt) -> Iterator[Json]:
        yield from super().possible_bodies(prompt)
        yield _without_reasoning(self.request_body(prompt))

    def exchange(self, request: Json, send: Callable[[Json], Reply]) -> Reply:
        try:
            return send(request)
        except ModelError as error:
            refuses_include = _REFUSES_INCLUDE.search(str(error))
            is_about_reasoning = refuses_include or _REFUSES_AN_ITEM.search(str(error))
            is_a_refusal = error.failure in (Failure.REJECTED, Failure.NOT_FOUND)
            if not (is_a_refusal and is_about_reasoning) or request == _without_reasoning(request):
                raise
        if refuses_include:
            self.has_refused_include.set()
        return send(_without_reasoning(request))

    def reader(self) -> Reader:
        return ResponsesReader()

    def conversation(self, system: str, tools: tuple[ToolSpec, ...], messages: list[Message]) -> Json:
        body: Json = {"store": False, "instructions": system}
        if not self.model.startswith(self.quirks.models_without_reasoning):
            body["include"] = ["reasoning.encrypted_content"]
        if tools:
            body["tools"] = [self._tool(tool) for tool in tools]
        return body | {"input": [item for message in messages for item in _items(message)]}

    def _tool(self, tool: ToolSpec) -> Json:
        return {
            "type": "function",
            "name": tool.name,
            "description": tool.description,
            "parameters": self.quirks.tool_schema(tool.schema),
            "strict": False,  # Strict, the default here, makes every optional argument required.
        }


def _without_reasoning(body: Json) -> Json:
    items = [item for item in body["input"] if item["type"] != "reasoning"]
    return {key: value for key, value in body.items() if key != "include"} | {"input": items}


def _replayable(items: list[Json]) -> list[Json]:
    """A reasoning item is refused without its id, or without the text or call that it led to."""
    kept: list[Json] = []
    leads_to_output = False
    for item in reversed(items):
        if item["type"] != "reasoning":
            leads_to_output = item["type"] == "function_call" or item.get("role") == "assistant"
        if item["type"] != "reasoning" or (leads_to_output and "id" in item):
            kept.append(item)
    return kept[::-1]


def _items(message: Message) -> list[Json]:
    if isinstance(message, Reply):
        texts = [{"type": "message", "role": "assistant", "content": message.text}] if message.text else []
        calls = [
            {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments}
            for call in message.calls
        ]
        layout = (message.echo or {}).get("layout", [])
        return in_written_order(layout, {"message": texts, "function_call": calls})
    if isinstance(message, ToolResult):
        output = as_text(message)
        return [{"type": "function_call_output", "call_id": message.call_id, "output": output}]
    return [{"type": "message", "role": "user", "content": as_text(message)}]


class ResponsesReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._layout: list[Json] = []
        self._message_start = 0  # Where in the text the message now being written begins.

    def read_event(self, event: Json) -> None:
        match event.get("type"):
            case "response.output_text.delta" | "response.refusal.delta":
                self._add_words(event["delta"])
            case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta":
                self.add_reasoning(event["delta"])
            case "response.function_call_arguments.delta":
                self.progress.add(Stage.WRITING, event["delta"])
            case "response.output_item.added":
                is_reasoning = event["item"]["type"] == "reasoning"
                self.progress.stage = Stage.REASONING if is_reasoning else Stage.WRITING
            case "response.output_item.done":
                self._read_item(event["item"])
            case "response.completed" | "response.incomplete" | "response.failed" as kind:
                self._read_end(kind.removeprefix("response."), event["response"])
            case kind if kind == "error" or event.get("error"):
                raise stream_error(event)

    def echo(self) -> Json | None:
        is_needed = any(slot.keys() != {"type"} for slot in self._layout)
        return {"layout": self._layout} if is_needed else None

    def _add_words(self, words: str) -> None:
        self.progress.add(Stage.WRITING, words)
        follows_another_message = words and self.text and len(self.text) == self._message_start
        self.add_text("\n\n" + words if follows_another_message else words)

    def _read_item(self, item: Json) -> None:
        # Only reasoning must be replayed with its id. Another would be looked up in a store that is off.
        match item["type"]:
            case "reasoning" if item.get("encrypted_content") and item.get("id"):
                kept = {"summary": item.get("summary") or [], "encrypted_content": item["encrypted_content"]}
                self._layout.append({"type": "reasoning", "id": item["id"], **kept})
            case "function_call":
                call = self.add_call(PartialCall(item.get("call_id") or "", item.get("name") or ""))
                call.extend(item.get("arguments"))
                self._layout.append({"type": "function_call"})
            case "message":
                self._end_message(item)

    def _end_message(self, item: Json) -> None:
        if len(self.text) == self._message_start:  # It came without deltas.
            parts = item.get("content") or []
            self._add_words("".join(part.get("text") or part.get("refusal") or "" for part in parts))
        self._message_start = len(self.text)
        self._layout.append({"type": "message"} | ({"phase": item["phase"]} if item.get("phase") else {}))

    def _read_end(self, outcome: str, response: Json) -> None:
        if usage := response.get("usage"):
            cached = token_count(usage, "input_tokens_details", "cached_tokens")
            self.usage = Usage(
                token_count(usage, "input_tokens"), token_count(usage, "output_tokens"), cached
            )
        if response.get("error"):
            raise stream_error(response)
        self.finish((response.get("incomplete_details") or {}).get("reason"))
        self.finish(outcome)
        self.is_over = True
