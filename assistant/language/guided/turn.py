"""What a flow works with: the transcript, the wording, and tools that it can call as if they were functions.

A flow is plain code that runs from the top at every step. A call that the transcript already answers returns
its result; one that it does not raises `CallsNeeded`, which becomes the step's reply. So no call is repeated.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from assistant import Json
from assistant.language.guided import options
from assistant.language.guided.labels import CHANGES
from assistant.language.guided.topics import Move, Topic
from assistant.language.guided.transcript import Exchange, Transcript
from assistant.language.guided.wording import QUOTATION_BREAK, Wording, recognise, without_quotation

MAX_STEPS = 6
VERIFY = "verify_email"
ONCE_VERIFIED = frozenset(
    {"list_orders", "lookup_order", "create_return_voucher", "search_history", *CHANGES.values()}
)
MENU = {
    "button_return": "create_return_voucher",
    "button_track": "lookup_order",
    "button_refund": "lookup_order",
    "button_exchange": "exchange_items",
    "button_cancel": "cancel_order",
    "button_address": "change_address",
    "button_product": "search_products",
    "button_person": "handoff",
}


@dataclass(frozen=True)
class Answer:
    text: str
    choices: tuple[str, ...] = ()
    picker: Json | None = None  # As in `Reply`.

    @property
    def phrases(self) -> frozenset[str]:
        return recognise(without_quotation(self.text))

    def after(self, *texts: str) -> "Answer":
        return replace(self, text=" ".join(text for text in (*texts, self.text) if text))


class CallsNeeded(Exception):
    def __init__(self, tool: str, arguments: Sequence[Json]) -> None:
        self.tool = tool
        self.arguments = arguments
        self.text = ""  # For the customer to read first.


class Interrupted(Exception):
    """The flow cannot go on before the customer has read this."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


@dataclass(frozen=True)
class Turn:
    transcript: Transcript
    topic: Topic
    latest: Move
    tools: frozenset[str]
    say: Wording
    system: str = ""  # Read only for the names of the skills.
    is_in_passing: bool = False  # It answers a side request of the message.

    def call(self, tool: str, **arguments: object) -> Json:
        return self.call_each(tool, [arguments])[0]

    def call_each(self, tool: str, arguments: Sequence[Json]) -> list[Json]:
        results = [_result(self.transcript.current, tool, each) for each in arguments]
        if missing := [each for each, result in zip(arguments, results, strict=True) if result is None]:
            if tool in ONCE_VERIFIED:
                self.need_customer()
            if tool not in self.tools:
                raise Interrupted(self.with_person(self.say("no_person" if tool == "handoff" else "cannot")))
            if self.transcript.current.steps >= MAX_STEPS - 1:
                raise Interrupted(self.failure({}))
            raise CallsNeeded(tool, missing)
        return [result for result in results if result is not None]

    @property
    def is_guest(self) -> bool:
        return VERIFY in self.tools

    @property
    def awaits_proof(self) -> bool:
        """Once the form is open, it stays so until it is used."""
        return self.is_guest and any("prove_address" in each.phrases for each in self.transcript.exchanges)

    def need_customer(self) -> None:
        """A guest's flow stops here, and runs again from the top once they have proved their address."""
        if self.is_guest:
            result = self.call(VERIFY)
            raise Interrupted(
                self.failure(result) if "error" in result else Answer(self.say("prove_address"))
            )

    def read(self, tool: str, **arguments: object) -> Json:
        """Like `call`, but content with a result from earlier in the topic: each lookup shows a card."""
        for move in reversed(self.topic.moves):
            if (result := _result(move.exchange, tool, arguments)) is not None and "error" not in result:
                return result
        return self.call(tool, **arguments)

    def ask(self, question: str, labels: Sequence[str], details: Sequence[str] = ()) -> Answer:
        """A question that names its options, for clients that show no buttons."""
        described = [options.DETAIL_SEPARATOR.join(pair) for pair in zip(labels, details, strict=False)]
        return Answer(question + options.numbered(described or labels), tuple(labels))

    def menu(self, lead: str, *, first: str = "") -> Answer:
        keys = [first, *(key for key, tool in MENU.items() if tool in self.tools)]
        labels = [self.say(key) for key in dict.fromkeys(keys) if key]
        return self.ask(self.say("menu"), labels).after(lead) if labels else Answer(lead)

    def quote(self, lead: str, text: str, closing: Answer) -> Answer:
        """Outside text, set apart so that it is never read back as the model's own."""
        return replace(closing, text=QUOTATION_BREAK.join((lead, text, closing.text)))

    def with_person(self, text: str) -> Answer:
        if self.transcript.is_a_task:
            return Answer(text)
        if "handoff" not in self.tools:
            return Answer(self.say("contact_shop")).after(text)
        return Answer(self.say("offer_person"), (self.say("button_person"),)).after(text)

    def beside(self, passing: Answer, main: Answer) -> Answer:
        """Two answers in one. A "yes" belongs to the main one, so the other's person is only a button."""
        person, text = self.say("button_person"), passing.text
        if person not in passing.choices:
            return main.after(text)
        text = text.replace(self.say("offer_person"), self.say("person_button", button=person))
        return replace(main, choices=tuple(dict.fromkeys((*main.choices, person)))).after(text)

    def failure(self, result: Json) -> Answer:
        key = f"error_{result.get('error')}"
        return self.with_person(self.say(key if self.say.knows(key) else "error"))


def _result(exchange: Exchange, tool: str, arguments: Json) -> Json | None:
    same = (each for each in reversed(exchange.outcomes) if (each.tool, each.arguments) == (tool, arguments))
    return next((outcome.content for outcome in same), None)
