"""Reads the end of a prompt as exchanges: what the customer wrote, the tools called, and the answer."""

import json
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise, takewhile

from assistant import Json
from assistant.language.guided.attachments import talk_of_files
from assistant.language.guided.labels import CHANGES
from assistant.language.guided.utterance import Utterance, heard
from assistant.language.guided.wording import recognise, without_quotation
from assistant.language.llm.types import CustomerMessage, Fact, Message, Reply, ToolCall, ToolResult

MAKER = "guided"
ERASED = "[erased]"
# A language model's own mistakes say nothing of the order, and their arguments may have any shape.
SLIPS = ("invalid_arguments", "repeated_call")
ABOUT_PRODUCTS = ("in_the_catalogue", "closest_products", "product_ideas", "no_product", "nothing_more")
# How far back to look. The first bounds a long conversation, the second one of long messages.
MAX_MESSAGES = 100
MAX_CHARACTERS = 8000


@dataclass(frozen=True)
class Outcome:
    tool: str
    arguments: Json
    content: Json
    is_inherited: bool = False  # A language model made the call, in a turn that it could not finish.


@dataclass
class Exchange:
    texts: list[str] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    answer: str = ""  # Without what it quotes from articles or earlier conversations.
    choices: tuple[str, ...] = ()
    picker: Json | None = None
    steps: int = 0
    is_followed_by_a_card: bool = False  # One that the customer made with the picker, or changed.
    requests: dict[object, Json] | None = None  # As they stood when the model first answered.

    @property
    def text(self) -> str:
        return "\n".join(self.texts)[-MAX_CHARACTERS:]

    @property
    def is_handed_off(self) -> bool:
        return any(outcome.content.get("handed_off") for outcome in self.outcomes)

    @property
    def inherited(self) -> list[Outcome]:
        """What a language model had done for this message before it failed."""
        return [each for each in self.outcomes if each.is_inherited and "error" not in each.content]

    @property
    def passages(self) -> list[Json]:
        """What the shop's help pages gave."""
        searches = (outcome.content for outcome in self.outcomes if outcome.tool == "search_help")
        return [passage for found in searches for passage in found.get("passages") or []]

    @property
    def query(self) -> str:
        """What the help pages were searched for, if they were."""
        return next(
            (each.arguments.get("query", "") for each in self.outcomes if each.tool == "search_help"), ""
        )

    @property
    def product_query(self) -> str:
        """What the catalogue was last searched for, if the answer was about products."""
        searches = [each for each in self.outcomes if each.tool == "search_products"]
        is_told = searches and not self.phrases.isdisjoint(ABOUT_PRODUCTS)
        return str(searches[-1].arguments.get("query", "")) if is_told else ""

    @cached_property
    def phrases(self) -> frozenset[str]:
        found = recognise(self.answer)
        return found | {"offer_person"} if "ask_person" in found else found  # Its form beside a card.


class Transcript:
    def __init__(self, messages: Sequence[Message]) -> None:
        self.notes: list[Json] = []
        self.is_memory_off = False
        self.turn: Json = {}
        self.shop: Json = {}  # The shop's notice and hours, as last told.
        self.requests: dict[object, Json] = {}  # By id, the most recently changed last.
        self.exchanges = [Exchange()]
        self.files: list[str] = []  # The kinds of those to acknowledge, and of the talk about them.
        self.has_files = False
        self.is_a_task = False  # Then the model is a sub-agent, and its reader is the main agent.
        self.has_just_signed_in = False
        # Whole, and however old.
        self.replies = [each.text for each in messages if isinstance(each, Reply) and each.text]
        self._calls: dict[str, ToolCall] = {}
        self._is_inherited = False  # Whether another model wrote the reply last read.
        start = _start(messages)
        for index, message in enumerate(messages):
            if index >= start or isinstance(message, Fact):
                self._read(message)
            if isinstance(message, Reply) and not message.calls:
                self.files = []
        if self.current.answer:
            self.exchanges.append(Exchange())

    @property
    def current(self) -> Exchange:
        return self.exchanges[-1]

    @property
    def previous(self) -> Exchange:
        return self.exchanges[-2] if len(self.exchanges) > 1 else Exchange()

    @property
    def has_declined_a_person(self) -> bool:
        for before, exchange in pairwise([Exchange(), *self.exchanges]):
            said = heard(exchange.text)
            if said.has("no_person") or ("offer_person" in before.phrases and said.is_only("refusal")):
                return True
        return False

    @property
    def is_about_a_return(self) -> bool:
        """A card is open or on its way, or the last answer was on a refund that no voucher explains."""
        phrases = ("ask_picker", "ask_item", "ask_quantity", "ask_reason", "no_return", "shop_refunded")
        return bool(self.open_proposals()) or not self.previous.phrases.isdisjoint(phrases)

    def as_of(self, exchange: Exchange) -> "Transcript":
        """What stood when a message was read, so that its own effects never change its meaning."""
        earlier = copy(self)
        earlier.exchanges = [*takewhile(lambda each: each is not exchange, self.exchanges), Exchange()]
        earlier.requests = self.requests if exchange.requests is None else exchange.requests
        return earlier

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

    def open_proposals(self) -> list[Json]:
        """The return cards that still wait for the customer, whoever made them, newest first."""
        return self.returns("proposed")[::-1]

    def returns(self, *states: str) -> list[Json]:
        """The conversation's return requests, or those in some states, the most recently changed last."""
        on_orders = (request for request in self.requests.values() if request.get("order_number"))
        every = (request for request in on_orders if request.get("tool") in (None, "create_return_voucher"))
        return [request for request in every if not states or request.get("state") in states]

    def changes(self, state: str, tool: str = "") -> list[Json]:
        """The cancellations, changes of address and exchanges in a state, the most recently changed last."""
        tools = [tool] if tool else CHANGES.values()
        return [
            each for each in self.requests.values() if each.get("tool") in tools and each["state"] == state
        ]

    def latest_request(self) -> Json:
        """The newest open card, or else the request that last changed. Not a card that gave way."""
        standing = [
            each for each in self.requests.values() if each.get("state") not in ("cancelled", "expired")
        ]
        on_orders = [each for each in standing if each.get("order_number")]
        return max(reversed(on_orders), key=lambda each: each.get("state") == "proposed", default={})

    def _read(self, message: Message) -> None:
        match message:
            case CustomerMessage(text) if talk := talk_of_files(text):
                self.files.append(talk)
            case Reply(_, ()) if self.files and (self.current.answer or not self.current.texts):
                pass  # It only acknowledged files, so what was asked before still stands.
            case CustomerMessage(text):
                if self.current.steps:
                    self.exchanges.append(Exchange())
                if text != ERASED:
                    self.current.texts.append(text)
            case Reply(text, calls):
                if not self.current.steps:
                    self.current.requests = dict(self.requests)
                self._is_inherited = message.maker not in ("", MAKER)
                self.current.steps = 1 if self._is_inherited else self.current.steps + 1
                self.current.answer = "" if calls else without_quotation(text)
                self.current.choices, self.current.picker = message.choices, message.picker
                self.has_just_signed_in &= bool(calls)
                self._calls |= {call.id: call for call in calls}
            case ToolResult(call_id, name, content) if call_id in self._calls:
                self._read_result(
                    Outcome(name, _arguments(self._calls[call_id]), content, self._is_inherited)
                )
            case Fact(kind, data):
                self._read_fact(kind, data)

    def _read_result(self, outcome: Outcome) -> None:
        content = outcome.content
        if outcome.is_inherited and content.get("error") in SLIPS:
            return
        if content.get("error") != "not_run":
            erased = replace(outcome, content={"error": "erased"})
            self.current.outcomes.append(erased if content.get("erased") else outcome)
        if outcome.tool in ("create_return_voucher", *CHANGES.values()) and "request_id" in content:
            self._update_request(outcome.arguments | content | {"tool": outcome.tool})

    def _read_fact(self, kind: str, data: Json) -> None:
        if kind in ("turn", "summary"):
            self.shop = data.get("shop", self.shop)
        if kind == "notes":
            self.is_memory_off = bool(data.get("memory_off"))
            self.notes = [note for note in data.get("notes") or [] if note.get("text") not in (None, ERASED)]
        elif kind == "turn":
            self.turn = data
            if self.current.is_handed_off:
                self._leave_to_staff()
            elif not self.current.answer:
                self.current.steps = 0  # Interrupted: its message is still to be answered.
        elif kind == "request" and "request_id" in data:
            is_new = data.get("state") == "proposed" and data["request_id"] not in self.requests
            if is_new and data.get("order_number") and data.get("tool") not in CHANGES.values():
                (self.current if self.current.answer else self.previous).is_followed_by_a_card = True
            self._drop_card_answer(data)
            self._drop_stale_lookup(data)
            self._update_request(data)
        elif kind == "attachment":
            self.files.append(data.get("type", ""))
            self.has_files = True
        elif kind in ("staff_message", "closed_by_staff"):
            self._leave_to_staff()
        elif kind == "task":
            self.is_a_task = True
            self.current.texts.append(data.get("text", ""))
        elif kind == "signed_in":
            self.has_just_signed_in = True
            self._take_up_again()

    def _take_up_again(self) -> None:
        """What had to wait for the guest's address is read as if they had just written it."""
        recent = takewhile(lambda each: each.texts and not each.is_handed_off, reversed(self.exchanges))
        put_off = [each for each in recent if any(o.tool == "verify_email" for o in each.outcomes)][::-1]
        if put_off:
            unanswered = [] if self.current.answer or self.current is put_off[-1] else self.current.texts
            texts = [*(text for each in put_off for text in each.texts), *unanswered]
            self.exchanges = [
                *takewhile(lambda each: each is not put_off[0], self.exchanges),
                Exchange(texts),
            ]

    def _leave_to_staff(self) -> None:
        """What was written so far is theirs to answer, and no earlier question still stands."""
        self.exchanges += [Exchange(), Exchange()]
        self.files = []

    def _update_request(self, news: Json) -> None:
        known = self.requests.pop(news["request_id"], {})
        self.requests[news["request_id"]] = known | {key: value for key, value in news.items() if value}

    def _drop_card_answer(self, request: Json) -> None:
        """Code has already acted on a "yes" or a remedy that moved a proposal on."""
        was_proposed = self.requests.get(request["request_id"], {}).get("state", "proposed") == "proposed"
        if (
            self.current.texts
            and not self.current.steps
            and was_proposed
            and request.get("state") != "proposed"
        ):
            said = Utterance(self.current.texts[-1])
            if said.is_only("agreement") or said.is_only("refusal") or said.is_only("remedy"):
                self.current.texts.pop()

    def _drop_stale_lookup(self, request: Json) -> None:
        """The decision that interrupted a turn has changed the order that the turn had read."""
        if not self.current.steps and request.get("state") != "proposed":
            stale = ("lookup_order", request.get("order_number"))
            self.current.outcomes = [
                each
                for each in self.current.outcomes
                if (each.tool, each.content.get("order_number")) != stale
            ]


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
