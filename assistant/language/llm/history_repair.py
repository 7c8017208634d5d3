"""Makes a history fit to send, whichever models wrote it and however badly.

Each message is mended from those before it alone, so a prefix stays the same and providers can cache it.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import replace

from assistant import Json
from assistant.language.llm.rendering import as_json, as_speech
from assistant.language.llm.types import (
    CustomerMessage,
    Fact,
    Message,
    Reply,
    ToolCall,
    ToolResult,
    once_per_message,
)
from assistant.language.llm.unicode import well_formed, well_formed_json

_TOOL_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")
_NO_RESULT = {"error": "not_run", "message": "This call has no result."}
_NO_NEWS = Fact("continue", {})


def sendable(messages: Iterable[Message], *, maker: str, call_id_pattern: str) -> list[Message]:
    """Every call is legal and answered at once, no message is blank, and only `maker` has echoes."""
    history = _History(maker, re.compile(call_id_pattern))
    for message in messages:
        history.add(message)
    history.prepare_for_reply()
    return history.messages


class _History:
    def __init__(self, maker: str, call_id_pattern: re.Pattern[str]) -> None:
        self.messages: list[Message] = []
        self._maker = maker
        self._call_id_pattern = call_id_pattern
        self._used_ids: set[str] = set()
        self._unanswered: list[tuple[str, ToolCall]] = []  # The stored id, and the call as it is sent.

    def add(self, message: Message) -> None:
        if isinstance(message, ToolResult):
            self._add_result(message)
        elif isinstance(message, Reply):
            self._add_reply(message)
        else:
            self._close_calls()
            is_blank = isinstance(message, CustomerMessage) and not well_formed(message.text).strip()
            self.messages.append(Fact("blank_message", {}) if is_blank else message)

    def prepare_for_reply(self) -> None:
        """A reply may neither open the conversation nor follow another."""
        self._close_calls()
        if not self.messages or isinstance(self.messages[-1], Reply):
            self.messages.append(_NO_NEWS)

    def _add_reply(self, reply: Reply) -> None:
        sent = _tidied(reply)
        if not sent.text and not sent.calls:
            return
        self.prepare_for_reply()
        calls = tuple(map(self._with_legal_id, sent.calls))
        self._unanswered = [(stored.id, call) for stored, call in zip(reply.calls, calls, strict=True)]
        echo = reply.echo if reply.maker == self._maker else None
        self.messages.append(sent if calls == sent.calls and not echo else Reply(sent.text, calls, echo=echo))

    def _add_result(self, result: ToolResult) -> None:
        for position, (stored_id, call) in enumerate(self._unanswered):
            if stored_id == result.call_id:
                del self._unanswered[position]
                if (call.id, call.name) != (result.call_id, result.name):
                    result = ToolResult(call.id, call.name, result.content)
                self.messages.append(result)
                return
        self.add(result_as_fact(result))

    def _close_calls(self) -> None:
        while self._unanswered:
            _, call = self._unanswered.pop(0)
            self.messages.append(ToolResult(call.id, call.name, _NO_RESULT))

    def _with_legal_id(self, call: ToolCall) -> ToolCall:
        call_id, number = call.id, len(self._used_ids)
        while call_id in self._used_ids or not self._call_id_pattern.fullmatch(call_id):
            # Nine alphanumerics, which Mistral demands and the rest accept.
            call_id, number = hashlib.sha256(f"{number}:{call.id!a}".encode()).hexdigest()[:9], number + 1
        self._used_ids.add(call_id)
        return call if call_id == call.id else replace(call, id=call_id)


@once_per_message
def _tidied(reply: Reply) -> Reply:
    def legal(call: ToolCall) -> ToolCall:
        name = call.name if _TOOL_NAME.fullmatch(call.name) else "unknown_tool"
        return ToolCall(call.id, name, as_json(_arguments(call.arguments)))

    return Reply(as_speech(reply.text).strip(), tuple(map(legal, reply.calls)))


def result_as_fact(result: ToolResult) -> Fact:
    return Fact("tool_result", {"tool": result.name, "result": result.content})


def _arguments(written: str) -> Json:
    """Servers parse old arguments and fail on bad ones. The call's result says what was wrong."""
    try:
        arguments = well_formed_json(json.loads(written))
    except (ValueError, RecursionError):
        return {}
    return arguments if isinstance(arguments, dict) else {}


def in_written_order(layout: list[Json], parts: dict[str, list[Json]]) -> list[Json]:
    """Puts a reply's text and calls, given by type, back among its reasoning blocks.

    The layout holds reasoning whole, and only a slot for each other part, since text may since have changed.
    """
    waiting = {kind: list(items) for kind, items in parts.items()}
    ordered = []
    for slot in layout:
        if slot["type"] not in waiting:
            ordered.append(slot)
        elif waiting[slot["type"]]:
            ordered.append(slot | waiting[slot["type"]].pop(0))
    return ordered + [item for items in waiting.values() for item in items]
