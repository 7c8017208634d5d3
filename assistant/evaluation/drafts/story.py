"""Reads a conversation as a scenario tells one: wishes, answers, and what became of each card."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from assistant.evaluation.questions import Topic, topics_asked
from assistant.evaluation.scenarios import MAX_ANSWER_CHARACTERS, MAX_WISHES
from assistant.harness.card_answers import read_answer
from assistant.llm.types import Json
from assistant.models import CARD_EVENTS, Conversation, Entry, Event, Handover, Request

MAX_ENTRIES = 1000
_CLICKS = (Event.REQUEST_CONFIRMED, Event.REQUEST_ESCALATED, Event.REQUEST_CANCELLED)


@dataclass
class Errand:
    says: str
    answers: dict[str, str] = field(default_factory=dict)
    order_id: int | None = None
    request: Request | None = None
    click: Entry | None = None  # The customer's last on its card.


class Story:
    """It ends at the handoff, since no staff take part in a scenario."""

    def __init__(self, conversation: Conversation) -> None:
        self.entries: list[Entry] = []
        self.errands: list[Errand] = []
        self.lookups: dict[int, Json] = {}  # By order id: what its first lookup gave.
        self.handover = ""
        log = list(conversation.entries[: MAX_ENTRIES + 1])
        self.is_cut_short = len(log) > MAX_ENTRIES
        self._requests = Request.objects.in_bulk({each.request_id for each in log if each.request_id})
        self._asked: list[Topic] = []
        self._is_answered = True
        self._read(log[:MAX_ENTRIES])
        self._add_clicks(conversation)

    @property
    def returns(self) -> list[Request]:
        return [errand.request for errand in self.errands if errand.request]

    def _read(self, log: Iterable[Entry]) -> None:
        for entry in log:
            if entry.event == Event.HANDED_OFF:
                self.handover = Handover(entry.data["cause"])
                return
            if entry.event == Event.MESSAGE_RECEIVED and not entry.is_erased:
                self._hear(entry.text)
            elif entry.event == Event.MODEL_REPLIED:
                self._is_answered, self._asked = True, topics_asked(entry.text)
            elif entry.event == Event.TOOL_CALLED:
                self._note_lookup(entry)
            elif entry.event in CARD_EVENTS and entry.request_id and self.errands:
                self._note_card(self._requests[entry.request_id])
            if len(self.errands) > MAX_WISHES:
                self.errands.pop()
                self.is_cut_short = True
                return
            self.entries.append(entry)

    def _hear(self, text: str) -> None:
        errand = self.errands[-1] if self.errands else None
        if errand and errand.request and read_answer(text):
            return  # Typed in place of a click.
        topic = next((each for each in self._asked if errand and each not in errand.answers), None)
        if errand and not self._is_answered and not errand.answers:
            errand.says += f"\n{text}"  # A burst gets one answer.
        elif errand and topic and not errand.request and len(text) <= MAX_ANSWER_CHARACTERS:
            errand.answers[topic.value] = text
        else:
            self.errands.append(Errand(text))
        self._is_answered, self._asked = False, []

    def _note_lookup(self, call: Entry) -> None:
        order_id, result = call.data.get("order"), call.content.get("result", {})
        if call.data["tool"] == "lookup_order" and order_id and "deadlines" in result:  # Not a later page.
            self.lookups.setdefault(order_id, result)
            if self.errands and not self.errands[-1].request:
                self.errands[-1].order_id = order_id

    def _note_card(self, request: Request) -> None:
        if not (request.is_return and request.quantities) or request in self.returns:
            return
        if self.errands[-1].request:  # A wish is for one return, so the customer asks again for the second.
            self.errands.append(Errand(self.errands[-1].says))
        self.errands[-1].request, self.errands[-1].order_id = request, request.order_id

    def _add_clicks(self, conversation: Conversation) -> None:
        """Also those made after the story's end."""
        ids = [request.pk for request in self.returns]
        clicks = conversation.entries.filter(request_id__in=ids, event__in=_CLICKS, actor_kind="customer")
        last = {click.request_id: click for click in clicks}
        for errand in self.errands:
            errand.click = last.get(errand.request.pk) if errand.request else None
