"""What the model is shown: a pure function of the log and of the note versions."""

from collections.abc import Iterable, Sequence

from assistant.llm.types import CustomerMessage, Fact, Json, Message, Reply, ToolCall, ToolResult
from assistant.models import Entry, Event
from orders.money import plain_amount

_NOT_RUN = {"error": "not_run", "message": "The turn was interrupted before this call ran."}


class History:
    """Folds entries into messages, one at a time, so that a running turn reads each entry once."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.messages: list[Message] = []
        self.unanswered: list[ToolCall] = []
        # What arrives during a turn waits for the next, so nothing comes between a call and its result.
        self._waiting: list[Message] = []
        self._turn_start = 0
        for entry in entries:
            self.add(entry)

    @property
    def this_turn(self) -> list[Message]:
        return self.messages[self._turn_start :]

    def add(self, entry: Entry) -> None:
        if entry.event == Event.TURN_STARTED:
            self._start_turn(entry)
        elif entry.event == Event.MODEL_REPLIED:
            reply = _reply(entry)
            self.messages.append(reply)
            self.unanswered = list(reply.calls)
        elif entry.event == Event.TOOL_CALLED and self.unanswered:
            self._answer(entry.content.get("result", {"erased": True}))
        elif message := _news(entry):
            self._waiting.append(message)

    def _start_turn(self, entry: Entry) -> None:
        while self.unanswered:
            self._answer(_NOT_RUN)
        today = Fact("turn", {"date": entry.data["date"], "language": entry.data["language"]})
        self._turn_start = len(self.messages)
        self.messages += [today, *self._waiting]
        self._waiting = []

    def _answer(self, content: Json) -> None:
        call = self.unanswered.pop(0)
        self.messages.append(ToolResult(call.id, call.name, content))


def with_notes(note_versions: Sequence[Entry], messages: Sequence[Message]) -> tuple[Message, ...]:
    notes = [{"id": version.data["note"], "text": version.text} for version in note_versions]
    return (Fact("notes", {"notes": notes}), *messages) if notes else tuple(messages)


def _reply(entry: Entry) -> Reply:
    return Reply(
        text=entry.text,
        calls=tuple(ToolCall(**call) for call in entry.content.get("calls", [])),
        choices=tuple(entry.content.get("choices", [])),
    )


def _news(entry: Entry) -> Message | None:
    match entry.event:
        case Event.MESSAGE_RECEIVED:
            return CustomerMessage(entry.text)
        case Event.STAFF_REPLIED:
            return Fact("staff_message", {"text": entry.text})
        case Event.HANDED_OFF:
            return Fact("handed_off", {})
        case Event.HANDED_BACK:
            return Fact("handed_back", {})
    return _request_fact(entry) if entry.request_id and entry.event != Event.REQUEST_SHOWN else None


def _request_fact(entry: Entry) -> Fact:
    cents, currency = entry.data.get("amount_cents"), entry.data.get("currency", "")
    return Fact(
        "request",
        {
            "request_id": str(entry.request_id),
            "tool": entry.data["tool"],
            "state": entry.data["state"],
            "amount": None if cents is None else plain_amount(cents, currency),
            "currency": currency or None,
            "remedy": entry.data.get("remedy"),
            **{key: entry.content.get(key) for key in ("order_number", "voucher_code", "staff_reason")},
        },
    )
