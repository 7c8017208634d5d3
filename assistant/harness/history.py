"""Folds the log into messages, an entry at a time, so that a running turn reads each entry once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from assistant import Json
from assistant.harness.attachments import attachment_fact
from assistant.language.llm.types import CustomerMessage, Fact, Message, Reply, ToolCall, ToolResult
from assistant.models import TOOL_CALL_EVENTS, Entry, Event
from assistant.tools.request_facts import NOT_DONE_YET
from orders.money import plain_amount

QUOTE_CHARACTERS = 160  # In a summary.
_TURN_FACTS = ("date", "language", "staff_are_away_until", "staff_would_reply_by")
_NOT_RUN = {"error": "not_run", "message": "The turn was interrupted before this call ran."}
_CUT_SHORT = {
    "error": "interrupted",
    "message": "The turn was interrupted after this call was sent. Do not repeat it: see its record.",
}
_IN_DOUBT = "It was sent, and may or may not have been done. Staff will find out. Do not try again."
_WRITE_AGAIN = (
    "The customer did not see your last reply: no record supports these sentences. Write it again, with only "
    "the grants, amounts, delivery dates and transfers that the records show."
)
LAST_STEP = Fact("last_step", {"next": "Call no more tools. Reply with what you know, and say what is left."})


@dataclass
class Exchange:
    """One turn's messages. Calls and their results are in the same one, so dropping it parts none."""

    position: int
    covers: int
    messages: list[Message]
    file_salts: str = ""


class History:
    def __init__(self, entries: Iterable[Entry] = (), task: int | None = None) -> None:
        """The main agent's, or one sub-agent's. Each sees only its own entries."""
        self._task = task
        self.exchanges: list[Exchange] = []
        self.unanswered: list[ToolCall] = []
        self.summary: Json = {}
        self.summary_position = 0
        self.prefix = ""  # Under which the reasoning that is still here was written.
        self._open_requests: list[Json] = []
        self._orders: Json | None = None  # As last told in the turns that the summary has replaced.
        # What arrives during a turn waits for the next, so nothing comes between a call and its result.
        self._waiting: list[Message] = []
        self._waiting_salts = ""
        self._heard_position = 0
        self._if_interrupted = _NOT_RUN  # What to say of the first unanswered call.
        for entry in entries:
            self.add(entry)

    @property
    def messages(self) -> list[Message]:
        earlier = [Fact("summary", self.summary)] if self.summary else []
        earlier += [Fact("orders", self._orders)] if self._orders else []
        earlier += [Fact("request", request) for request in self._open_requests]
        return [*earlier, *(message for exchange in self.exchanges for message in exchange.messages)]

    @property
    def answered(self) -> list[ToolCall]:
        """The calls of the last exchange that have their result."""
        replies = (message for message in self.exchanges[-1].messages if isinstance(message, Reply))
        calls = [call for reply in replies for call in reply.calls]
        return calls[: len(calls) - len(self.unanswered)]

    @property
    def last_text(self) -> str:
        return next(each.text for each in reversed(self.messages) if isinstance(each, Reply))

    def add(self, entry: Entry) -> None:
        if entry.task != self._task:
            return
        if entry.event in (Event.MESSAGE_RECEIVED, Event.FILE_ATTACHED):
            self._heard_position = entry.position
        if entry.event == Event.FILE_ATTACHED and not entry.is_erased:
            self._waiting_salts += entry.payload.salt
        if entry.event == Event.REQUEST_SENT and entry.actor_kind == "assistant":
            self._if_interrupted = _CUT_SHORT
        if entry.event == Event.TURN_STARTED:
            self._start_turn(entry)
        elif entry.event == Event.TASK_STARTED:
            self.exchanges.append(
                Exchange(entry.position, 0, [_turn_fact(entry.data), Fact("task", entry.content)])
            )
        elif entry.event in (Event.MODEL_REPLIED, Event.TASK_REPLIED, Event.SUGGESTION_REPLIED):
            self._add_reply(entry)
        elif entry.event in TOOL_CALL_EVENTS and self.unanswered and entry.actor_kind == "assistant":
            self._answer(entry.content.get("result", {"erased": True}))
            self._drop_news_of(entry.data.get("request"))
        elif entry.event == Event.TOOL_CALLED and entry.data.get("is_staffs_answer"):
            self._end_staff_turn(entry)
        elif entry.event == Event.CONTEXT_SUMMARISED:
            self._replace_with_summary(entry)
        elif entry.event == Event.TAKEN_BACK:
            self._take_back(entry)
        elif message := _news(entry):
            self._waiting.append(message)
            if entry.request_id and "result" in entry.content:
                self._waiting.append(_result_fact(entry))
            if entry.event in (Event.STAFF_REPLIED, Event.CLOSED):
                self._end_staff_turn(entry)

    def _end_staff_turn(self, entry: Entry) -> None:
        """Each is an exchange of its own, so that a long talk with staff can be summed up like any other."""
        while self.unanswered:
            self._answer(self._if_interrupted)
        self.exchanges.append(
            Exchange(entry.position, self._heard_position, self._waiting, self._waiting_salts)
        )
        self._waiting, self._waiting_salts = [], ""

    def _take_back(self, entry: Entry) -> None:
        taking = entry.data
        self.prefix = ""  # Reasoning that followed it may repeat it, and is bound to it.
        is_whole = taking["reply"] in taking["positions"]
        if exchange := next((each for each in self.exchanges if each.position == taking["reply"]), None):
            for place, told in enumerate(exchange.messages):
                if isinstance(told, Fact) and told.kind == "staff_message":
                    left = told.data | {"files_sent": taking["files_left"]}
                    exchange.messages[place] = Fact(told.kind, {"taken_back": True} if is_whole else left)
        elif is_whole and "staff_said" in self.summary:
            # A summary has replaced it, so it is no longer among the entries that are read.
            reply = Entry.objects.of_chain(entry.chain_id).get(position=taking["reply"])
            kept = [each for each in self.summary["staff_said"] if each != quotation(reply.text)]
            self.summary = self.summary | {"staff_said": kept}

    def _start_turn(self, entry: Entry) -> None:
        while self.unanswered:
            self._answer(self._if_interrupted)
        news = {} if entry.is_erased else dict(entry.content)
        orders = [Fact("orders", news.pop("orders"))] if "orders" in news else []
        messages = [*orders, _turn_fact(entry.data, news), *self._waiting]
        self.exchanges.append(Exchange(entry.position, entry.data["covers"], messages, self._waiting_salts))
        self._waiting, self._waiting_salts = [], ""

    def _add_reply(self, entry: Entry) -> None:
        if entry.data.get("prefix") != self.prefix:
            self.prefix = entry.data.get("prefix", "")
            for exchange in self.exchanges:
                exchange.messages = without_echoes(exchange.messages)
        if entry.data.get("is_last_step"):
            self.exchanges[-1].messages.append(LAST_STEP)
        if entry.is_withheld:
            unsupported = {"unsupported": entry.content.get("findings", []), "next": _WRITE_AGAIN}
            self.exchanges[-1].messages.append(Fact("reply_withheld", unsupported))
            return
        self.unanswered = [ToolCall(**call) for call in entry.content.get("calls", [])]
        reply = Reply(
            entry.text,
            tuple(self.unanswered),
            tuple(entry.content.get("choices", [])),
            maker=entry.data["model"],
            echo=entry.content.get("echo"),
            picker=entry.content.get("picker"),
        )
        self.exchanges[-1].messages.append(reply)

    def _answer(self, content: Json) -> None:
        call = self.unanswered.pop(0)
        self.exchanges[-1].messages.append(ToolResult(call.id, call.name, content))
        self._if_interrupted = _NOT_RUN

    def _drop_news_of(self, request_id: str | None) -> None:
        """A write that ran at once has just been answered with all that its records would say."""
        if request_id:
            self._waiting = [
                each
                for each in self._waiting
                if not (isinstance(each, Fact) and each.data.get("request_id") == request_id)
            ]

    def _replace_with_summary(self, entry: Entry) -> None:
        self.exchanges = [each for each in self.exchanges if each.position >= entry.data["keep_from"]]
        self.summary, self.summary_position = entry.content.get("summary", {"erased": True}), entry.position
        self._open_requests = entry.content.get("open_requests", [])
        self._orders = entry.content.get("orders")


def quotation(text: str) -> str:
    return text if len(text) <= QUOTE_CHARACTERS else f"{text[:QUOTE_CHARACTERS]}…"


def _turn_fact(data: Json, news: Json | None = None) -> Fact:
    return Fact("turn", {key: data[key] for key in _TURN_FACTS if key in data} | (news or {}))


def last_told(messages: Iterable[Message]) -> Json:
    """The latest word on the "shop" and on the "orders", which are told only when they change."""
    told: Json = {}
    for message in messages:
        match message:
            case Fact("turn" | "summary", {"shop": shop}):
                told["shop"] = shop
            case Fact("orders", orders):
                told["orders"] = orders
    return told


def results_of(calls: Iterable[Entry]) -> list[ToolResult]:
    return [ToolResult("", each.data["tool"], each.content.get("result", {})) for each in calls]


def without_echoes(messages: Iterable[Message]) -> list[Message]:
    return [replace(each, echo=None) if isinstance(each, Reply) and each.echo else each for each in messages]


def request_fact(entry: Entry) -> Fact:
    cents, currency = entry.data.get("amount_cents"), entry.data.get("currency", "")
    is_in_doubt = entry.data["state"] == "awaiting_approval" and "times_sent" in entry.data
    is_with_the_shop = entry.data["state"] == "under_way" and "in_shop" in entry.data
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
            **entry.content.get("card", {}),
            **({"progress": entry.content["progress"]} if "progress" in entry.content else {}),
            **({"decide_by": entry.data["decide_by"]} if "decide_by" in entry.data else {}),
            **({"outcome_unknown": _IN_DOUBT} if is_in_doubt else {}),
            **({"not_done_yet": NOT_DONE_YET} if is_with_the_shop else {}),
        },
    )


def _result_fact(entry: Entry) -> Fact:
    """Outside text, so it stands apart from the request's own fields, and can be cut."""
    about = {"request_id": str(entry.request_id), "tool": entry.data["tool"]}
    return Fact("tool_result", about | {"result": entry.content["result"]})


def _staff_fact(entry: Entry) -> Fact:
    """Of its files the model learns only the kinds."""
    details = {"files_sent": entry.data.get("files"), "about_order": entry.content.get("order_number")}
    return Fact("staff_message", {"text": entry.text} | {key: each for key, each in details.items() if each})


def _news(entry: Entry) -> Message | None:
    match entry.event:
        case Event.MESSAGE_RECEIVED:
            return CustomerMessage(entry.text)
        case Event.FILE_ATTACHED:
            return attachment_fact(entry)
        case Event.STAFF_REPLIED:
            return _staff_fact(entry)
        case Event.HANDED_OFF:
            return Fact("handed_off", {})
        case Event.HANDED_BACK:
            return Fact("handed_back", {})
        case Event.GUEST_VERIFIED if entry.data["goes_on"]:
            return Fact("signed_in", {"next": "Go on with what the customer asked."})
        case Event.CLOSED:
            return Fact("closed_by_staff", {"earlier_messages_need_an_answer": False})
        case Event.NOTE_UNDONE if "deletion" in entry.data:
            return Fact("note_restored_by_customer", {"note_id": entry.data["note"]})
        case Event.NOTE_UNDONE:
            return Fact("note_undone_by_customer", {"note_id": entry.data["note"]})
    return request_fact(entry) if entry.request_id and entry.event != Event.REQUEST_SHOWN else None
