"""Reads a Chat Completions stream, in any of the forms that servers give it."""

from typing import Any

from assistant import Json
from assistant.language.llm.failures import stream_error
from assistant.language.llm.reply_stream import PartialCall, Reader, token_count
from assistant.language.llm.sse import is_json
from assistant.language.llm.stalls import Stage
from assistant.language.llm.think_tags import ThinkTags
from assistant.language.llm.types import Usage

_STREAMED_DETAILS = ("text", "summary", "data")


class ChatReader(Reader):
    def __init__(self, echoes: tuple[str, ...] = ()) -> None:
        super().__init__()
        self._echoes = echoes
        self._think_tags = ThinkTags()
        self._calls_by_index: dict[Any, PartialCall] = {}
        self._details: dict[Any, Json] = {}

    def read_event(self, event: Json) -> None:
        if usage := event.get("usage") or (event.get("x_groq") or {}).get("usage"):
            prompt = token_count(usage, "prompt_tokens")
            # Gemini counts thinking only in the total.
            output = max(token_count(usage, "completion_tokens"), token_count(usage, "total_tokens") - prompt)
            cached = token_count(usage, "prompt_tokens_details", "cached_tokens")
            self.usage = Usage(prompt, output, cached or token_count(usage, "prompt_cache_hit_tokens"))
        if event.get("error") or event.get("object") == "error":
            raise stream_error(event)
        for choice in event.get("choices") or []:
            if choice.get("error"):
                raise stream_error(choice)
            self._read_delta(choice.get("delta") or choice.get("message") or {})
            self.finish(choice.get("finish_reason"))

    def read_done(self) -> None:
        self.is_over = True

    def conclude(self) -> None:
        self._add(*self._think_tags.rest())

    def echo(self) -> Json | None:
        extras = [call.extra_content for call in self.calls]
        found = {
            "reasoning_content": self.reasoning,
            "reasoning_details": list(self._details.values()),
            "extra_content": extras if any(extras) else None,
        }
        return {key: found[key] for key in self._echoes if found[key]} or None

    def add_content(self, piece: str) -> None:
        """What the model wrote, less its reasoning."""
        self.add_text(piece)

    def _add(self, reasoning: str, content: str) -> None:
        self.add_reasoning(reasoning)
        self.progress.add(Stage.WRITING, content)
        self.add_content(content)

    def _read_delta(self, delta: Json) -> None:
        self.add_reasoning(delta.get("reasoning_content") or delta.get("reasoning") or "")
        for detail in delta.get("reasoning_details") or []:
            self._read_detail(detail)
        content = delta.get("content") or delta.get("refusal") or ""
        if isinstance(content, list):  # Mistral
            self.add_reasoning("".join(_text_of(part.get("thinking") or "") for part in content))
        self._add(*self._think_tags.split(_text_of(content)))
        for fragment in delta.get("tool_calls") or []:
            self._read_call(fragment)

    def _read_detail(self, fragment: Json) -> None:
        detail = self._details.setdefault((fragment.get("index"), fragment.get("type")), {})
        for key, value in fragment.items():
            if key in _STREAMED_DETAILS:
                detail[key] = detail.get(key, "") + (value or "")
                self.progress.add(Stage.REASONING, value or "")
            elif not detail.get(key):
                detail[key] = value

    def _read_call(self, fragment: Json) -> None:
        index, function = fragment.get("index"), fragment.get("function") or {}
        call_id, name = str(fragment.get("id") or ""), str(function.get("name") or "")
        call = self._calls_by_index.get(index)
        if call is None or _starts_another(call, call_id, name, function.get("arguments")):
            call = self.add_call(PartialCall())
        self._calls_by_index[index] = self._calls_by_index[None] = call
        new_name, known = "" if call.name else name, len(call.arguments)
        call.id, call.name = call.id or call_id, call.name or name
        call.extra_content = fragment.get("extra_content") or call.extra_content
        call.extend(function.get("arguments"))
        self.progress.add(Stage.WRITING, new_name + call.arguments[known:])


def _starts_another(call: PartialCall, call_id: str, name: str, arguments: Any) -> bool:
    if call_id and call.id:
        return call_id != call.id
    # Gemini may give neither index nor id, while others repeat the name on every fragment.
    return bool(name and call.name and (name != call.name or (arguments and is_json(call.arguments))))


def _text_of(content: str | list[Json]) -> str:
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part.get("type") == "text")
