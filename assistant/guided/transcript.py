"""Reads the end of a prompt as exchanges: what the customer wrote, the tools called, and the answer."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from assistant.guided.utterance import Utterance
from assistant.guided.wording import recognise
from assistant.llm.types import CustomerMessage, Fact, Json, Message, Reply, ToolCall, ToolResult

ERASED = "[erased]"
# How far back to look. The first bounds a long conversation, the second one of long messages.
MAX_MESSAGES = 100
MAX_CHARACTERS = 8000


@dataclass(frozen=True)
class Outcome:
    tool: str
    arguments: Json
    content: Json


@dataclass
class Exchange:
    texts: list[str] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    answer: str = ""
    steps: int = 0

    @property
    def text(self) -> str:
        return "\n".join(self.texts)[-MAX_CHARACTERS:]

    @cached_property
    def phrases(self) -> frozenset[str]:
        return recognise(self.answer)


class Transcript:
    def __init__(self, messages: Sequence[Message]) -> None:
        self.notes: list[Json] = []
        self.turn: Json = {}
        self.requests: dict[object, Json] = {}  # By id, the most recently changed last.
        self.exchanges = [Exchange()]
        self.has_answered = any(isinstance(message, Reply) and message.text for message in messages)
        self._calls: dict[str, ToolCall] = {}
        start = _start(messages)
        for index, message in enumerate(messages):
            if index >= start or isinstance(message, Fact):
                self._read(message)
        if self.current.answer:
            self.exchanges.append(Exchange())

    @property
    def current(self) -> Exchange:
        return self.exchanges[-1]

    @property
    def previous(self) -> Exchange:
        return self.exchanges[-2] if len(self.exchanges) > 1 else Exchange()

    def outcomes(self, tool: str) -> list[Outcome]:
        """The successful calls of a tool, newest first."""
        every = (outcome for exchange in self.exchanges for outcome in exchange.outcomes)
        return [outcome for outcome in every if outcome.tool == tool and "error" not in outcome.content][::-1]

    def titles(self) -> list[str]:
        """The product titles of the latest lookup and of the latest list of orders."""
        lines = [line for each in self.outcomes("lookup_order")[:1] for line in each.content.get("lines", [])]
        for listing in self.outcomes("list_orders")[:1]:
            lines += [item for order in listing.content.get("orders", []) for item in order["items"]]
        return list(dict.fromkeys(line["title"] for line in lines))

    def open_proposals(self) -> list[Outcome]:
        """The calls whose cards still wait for the customer, newest first."""
        return [
            outcome
            for outcome in self.outcomes("create_return_voucher")
            if self.requests.get(outcome.content.get("request_id"), outcome.content).get("state")
            == "proposed"
        ]

    def _read(self, message: Message) -> None:
        match message:
            case CustomerMessage(text):
                if self.current.steps:
                    self.exchanges.append(Exchange())
                if text != ERASED:
                    self.current.texts.append(text)
            case Reply(text, calls):
                self.current.steps += 1
                self.current.answer = "" if calls else text
                self._calls |= {call.id: call for call in calls}
            case ToolResult(call_id, name, content) if call_id in self._calls:
                content = {"error": "erased"} if content.get("erased") else content
                self.current.outcomes.append(Outcome(name, _arguments(self._calls[call_id]), content))
            case Fact(kind, data):
                self._read_fact(kind, data)

    def _read_fact(self, kind: str, data: Json) -> None:
        if kind == "notes":
            self.notes = [note for note in data.get("notes") or [] if note.get("text") not in (None, ERASED)]
        elif kind == "turn":
            self.turn = data
        elif kind == "request" and "request_id" in data:
            self.requests.pop(data["request_id"], None)
            self.requests[data["request_id"]] = data
            self._drop_card_answer(data)
        elif kind == "handed_back":
            # What was written meanwhile was for staff, and no earlier question still stands.
            if not self.current.steps:
                self.exchanges.pop()
            self.exchanges += [Exchange(), Exchange()]

    def _drop_card_answer(self, request: Json) -> None:
        """Code has already acted on a "yes" or a remedy that moved a request on."""
        if self.current.texts and not self.current.steps and request.get("state") != "proposed":
            said = Utterance(self.current.texts[-1])
            if said.is_only("agreement") or said.is_only("refusal") or said.is_only("remedy"):
                self.current.texts.pop()


def _start(messages: Sequence[Message]) -> int:
    """The index of the oldest message worth reading."""
    characters = 0
    for index in reversed(range(max(0, len(messages) - MAX_MESSAGES), len(messages))):
        if isinstance(message := messages[index], CustomerMessage):
            if characters and characters + len(message.text) > MAX_CHARACTERS:
                return index + 1
            characters += len(message.text)
    return max(0, len(messages) - MAX_MESSAGES)


def _arguments(call: ToolCall) -> Json:
    try:
        arguments = json.loads(call.arguments)
    except ValueError:
        return {}
    return arguments if isinstance(arguments, dict) else {}
