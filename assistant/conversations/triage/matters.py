"""Reads a conversation's log from its start, and keeps the matter that is in hand at its end."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import timedelta

from assistant import Json
from assistant.conversations.triage.own_orders import OwnOrders
from assistant.language.guided.subjects import Subject
from assistant.models import Entry, Event, Handover, Request, Topic
from orders.models import Reason

# After such a silence, with nothing owed to them, a customer who writes is taken to have a new matter.
LAPSE = timedelta(days=1)
LAPSE_WITH_STAFF = timedelta(days=7)
BEFORE_SHIPPING = (Topic.CANCELLATION, Topic.ADDRESS, Topic.ORDER_CHANGE)
TOPICS_OF_KINDS: dict[str, Topic] = {}  # By tool. Each request kind adds its own as it registers.
# These are also called in passing, so they only settle what the words leave open.
_HINTED_BY_TOOL = {"search_products": Topic.PRODUCT, "search_help": Topic.QUESTION}
# What customers say next about the same matter: a remedy, a reason, or "has it left yet?".
_SEQUELS: dict[str, tuple[Topic, ...]] = {
    Topic.FAULT: (Topic.RETURN, Topic.EXCHANGE, Topic.REFUND),
    Topic.RETURN: (Topic.FAULT, Topic.EXCHANGE, Topic.REFUND),
    Topic.EXCHANGE: (Topic.RETURN, Topic.ORDER_CHANGE, Topic.PRODUCT),
    Topic.ORDER_CHANGE: (Topic.EXCHANGE, Topic.PRODUCT, Topic.DELIVERY),
    Topic.CANCELLATION: (Topic.RETURN, Topic.REFUND, Topic.DELIVERY),
    Topic.ADDRESS: (Topic.DELIVERY,),
}
_DECIDED = (Request.State.COMPLETED, Request.State.REFUSED)
EVENTS = (
    *(Event.MESSAGE_RECEIVED, Event.FILE_ATTACHED, Event.STAFF_REPLIED, Event.TOOL_CALLED),
    *(Event.HANDED_OFF, Event.HANDED_BACK, Event.CLOSED, Event.REOPENED),
    *(Event.OUTCOME_GIVEN, Event.MATTER_CORRECTED, Event.TAKEN_BACK),
    *(event for event in Event if event.startswith("request.")),
)


@dataclass(frozen=True)
class Correction:
    """What staff have set. None leaves it to triage."""

    topic: str | None = None
    order: int | None = None  # 0 is for no order.
    is_urgent: bool | None = None

    @classmethod
    def logged_in(cls, entry: Entry | None) -> "Correction":
        data = entry.data if entry else {}
        return cls(data.get("topic"), data.get("about_order"), data.get("is_urgent"))

    @property
    def data(self) -> Json:
        named = {"topic": self.topic, "about_order": self.order, "is_urgent": self.is_urgent}
        return {name: value for name, value in named.items() if value is not None}


@dataclass
class Matter:
    topic: str = ""
    is_sure: bool = False
    is_recorded: bool = False  # Its topic comes from a request, which no wording overrules.
    opening: Entry | None = None  # The message that stated it, or a button's label for want of better.
    is_stated: bool = False
    has_the_goods: bool = False
    is_retracted: bool = False  # They keep the order after all.
    order_id: int | None = None
    earlier_order_id: int | None = None  # That of the matter just before, which "cancel it" may mean.
    settled_order_id: int | None = None  # The same if that matter was over, unless it is named again.
    names_an_unknown_order: bool = False
    trouble: str = ""
    threat: Entry | None = None
    correction: Entry | None = None
    follow_up: Entry | None = None
    states: dict[object, str] = field(default_factory=dict)  # Of its requests.
    is_closed: bool = False

    @property
    def is_pending(self) -> bool:
        return any(state in Request.PENDING for state in self.states.values())

    @property
    def is_decided(self) -> bool:
        return bool(self.states) and list(self.states.values())[-1] in _DECIDED


def present_matter(entries: Iterable[Entry], orders: OwnOrders, read: Callable[[str], Subject]) -> Matter:
    reading = _Reading(orders, read)
    for entry in entries:
        reading.take(entry)
    return reading.matter


class _Reading:
    def __init__(self, orders: OwnOrders, read: Callable[[str], Subject]) -> None:
        self.matter, self._orders, self._read = Matter(), orders, read
        self._is_with_staff = self._is_unanswered = self._has_lapsed = False
        self._last: Entry | None = None
        self._statement: Entry | None = None  # The latest message, if it states something.
        self._remark: Entry | None = None  # Made once the matter was over, and too vague to open another.
        self._typed_order_id: int | None = None  # In the latest message.
        self._looked_up: set[int] = set()  # Since then.

    def take(self, entry: Entry) -> None:
        match entry.event:
            case Event.MESSAGE_RECEIVED:
                self._take_message(entry)
            case Event.FILE_ATTACHED if entry.actor_kind == "customer" and self._is_with_staff:
                self.matter.follow_up, self._is_unanswered = entry, True
            case Event.TOOL_CALLED if entry.actor_kind != "staff":
                self._take_call(entry)
            case Event.HANDED_OFF:
                self._take_handoff(entry)
            case Event.STAFF_REPLIED if entry.data.get("is_unasked") and not self.matter.opening:
                self.matter.opening, self.matter.order_id = entry, entry.data.get("order")
            case Event.STAFF_REPLIED:
                self._is_unanswered = self._has_lapsed = False
                self.matter.follow_up = None
            case Event.CLOSED | Event.HANDED_BACK:
                self._is_with_staff = self._is_unanswered = False
                self.matter.is_closed, self.matter.follow_up = True, None
            case Event.REOPENED:
                self._is_with_staff, self.matter.is_closed = True, False
            case Event.OUTCOME_GIVEN:
                self.matter.is_closed = entry.data["is_solved"]
            case Event.MATTER_CORRECTED:
                self.matter.correction = entry
            case _ if entry.request_id and entry.event.startswith("request."):
                self._take_request(entry)
        if entry.actor_kind != "system":  # A card that expires is no sign of life.
            self._last = entry

    @property
    def _is_over(self) -> bool:
        return self._has_lapsed or self.matter.is_closed or self.matter.is_decided

    def _take_message(self, entry: Entry) -> None:
        lapse = LAPSE_WITH_STAFF if self._is_with_staff else LAPSE
        if self._last and entry.at - self._last.at > lapse:
            self._has_lapsed |= not (self._is_unanswered or self.matter.is_pending)
        text = "" if entry.is_erased else entry.text
        subject = self._read(text)
        typed, is_unknown = self._orders.named_in(text)
        if self._is_another_matter(subject, typed):
            self._begin()
        elif self._is_over and subject.is_stated:
            self._remark = entry
        matter = self.matter
        is_a_fault = subject.name == Topic.FAULT and matter.topic == Topic.RETURN  # Its reason, asked for.
        is_surer = (subject.is_sure and not matter.is_sure) or matter.topic in ("", Topic.OTHER)
        # A passing question must cost a change neither its place nor its order.
        is_in_passing = subject.is_sure and subject.name != matter.topic and self._awaits_a_change
        is_surer &= subject.name in BEFORE_SHIPPING or not is_in_passing
        if subject.name and not matter.is_recorded and (is_surer or is_a_fault):
            if subject.is_stated and subject.name not in (matter.topic, Topic.OTHER) and not is_a_fault:
                matter.is_stated = False  # This says it better than "I have a problem" did.
            matter.topic, matter.is_sure = subject.name, subject.is_sure
        if not matter.is_stated and (subject.is_stated or (subject.name and not matter.opening)):
            matter.opening, matter.is_stated, matter.follow_up = entry, subject.is_stated, None
        elif self._is_with_staff:
            matter.follow_up = entry
        is_in_passing &= subject.name != matter.topic
        if (typed or is_unknown) and not (is_in_passing and matter.order_id):
            matter.order_id, matter.names_an_unknown_order, matter.settled_order_id = typed, not typed, None
        matter.has_the_goods |= subject.has_the_goods
        if subject.keeps_the_order or subject.name in (*BEFORE_SHIPPING, Topic.RETURN):
            matter.is_retracted = subject.keeps_the_order and subject.name not in BEFORE_SHIPPING
        if subject.is_a_threat:
            matter.threat = matter.threat or entry
        self._statement = entry if subject.is_stated else None
        self._typed_order_id, self._looked_up = typed, set()
        self._is_unanswered = self._is_with_staff

    @property
    def _awaits_a_change(self) -> bool:
        """Staff have yet to answer something that cannot wait."""
        is_a_change = self.matter.topic in (*BEFORE_SHIPPING, Topic.EXCHANGE) and not self.matter.is_retracted
        return is_a_change and self._is_unanswered and self._orders.may_be_stopped(self.matter.order_id)

    def _is_another_matter(self, subject: Subject, order_id: int | None) -> bool:
        matter = self.matter
        if not subject.name or not matter.topic:
            return False
        if self._has_lapsed:
            return True
        # Even a likely change is taken up, since missing one costs more than a wrong label.
        may_be_a_change = (
            subject.name in BEFORE_SHIPPING and subject.is_stated and bool(self._orders.unshipped)
        )
        if self._is_over:
            return subject.is_sure or may_be_a_change
        is_a_first_change = may_be_a_change and matter.topic not in BEFORE_SHIPPING
        if not (is_a_first_change or (subject.is_sure and matter.is_sure)):
            return False
        if self._awaits_a_change and subject.name not in BEFORE_SHIPPING:
            return False
        if order_id and matter.order_id not in (None, order_id) and subject.name != matter.topic:
            return True
        if subject.name == Topic.QUESTION and (self._is_with_staff or matter.states):
            return False  # "How long will that take?"
        return subject.name != matter.topic and subject.name not in _SEQUELS.get(matter.topic, ())

    def _begin(self) -> None:
        """What staff corrected holds for as long as they keep it, and a threat until it is dealt with."""
        before, is_over = self.matter, self._is_over
        self.matter = (
            Matter(settled_order_id=before.order_id) if is_over else Matter(earlier_order_id=before.order_id)
        )
        if not is_over or self._is_unanswered:
            self.matter.threat = before.threat
            self.matter.correction = before.correction if self._is_with_staff else None
        self._has_lapsed, self._remark = False, None

    def _take_call(self, entry: Entry) -> None:
        tool, arguments = entry.data.get("tool") or "", _arguments(entry)
        order_id = entry.data.get("order") or self._orders.numbered(str(arguments.get("order_number", "")))
        if topic := TOPICS_OF_KINDS.get(tool):
            is_a_fault = topic == Topic.RETURN and arguments.get("reason") not in (None, Reason.CHANGED_MIND)
            if not is_a_fault and topic == Topic.RETURN and "reason" not in arguments:
                is_a_fault = self.matter.topic == Topic.FAULT
            self._record(Topic.FAULT if is_a_fault else topic, order_id)
        elif self._is_over and self.matter.opening != self._statement:
            return
        elif order_id and not (self._typed_order_id or self.matter.states):
            self._looked_up.add(order_id)
            if len(self._looked_up) == 1:
                self.matter.order_id = order_id
            elif tool == "handoff" or self.matter.order_id in self._looked_up:
                self.matter.order_id = order_id if tool == "handoff" else None  # Several tell nothing.
        elif tool in _HINTED_BY_TOOL:
            is_open = self.matter.topic in ("", Topic.OTHER) or self.matter.topic == Topic.QUESTION
            self.matter.topic = _HINTED_BY_TOOL[tool] if is_open else self.matter.topic

    def _take_request(self, entry: Entry) -> None:
        if entry.event in (Event.REQUEST_PROPOSED, Event.REQUEST_SHOWN):
            topic = TOPICS_OF_KINDS.get(entry.data.get("tool", ""))
            is_a_fault = topic == Topic.RETURN and self.matter.topic == Topic.FAULT
            if topic:
                self._record(Topic.FAULT if is_a_fault else topic, entry.data.get("order"))
            self.matter.order_id = entry.data.get("order", self.matter.order_id)
        elif entry.request_id not in self.matter.states:
            return  # News of an earlier matter.
        self.matter.states.pop(entry.request_id, None)
        self.matter.states[entry.request_id] = entry.data.get("state", "")

    def _record(self, topic: Topic, order_id: int | None) -> None:
        matter, statement = self.matter, self._statement
        is_related = topic == matter.topic or topic in _SEQUELS.get(matter.topic, ())
        if statement != matter.opening and (self._is_over or (statement and not is_related)):
            self._begin()
            self.matter.opening, self.matter.is_stated = statement, bool(statement)
        matter = self.matter
        matter.topic, matter.is_sure, matter.is_recorded = topic, True, True
        matter.order_id = order_id or matter.order_id

    def _take_handoff(self, entry: Entry) -> None:
        if entry.actor_kind != "staff" and entry.data["cause"] != Handover.UNSOLVED:
            remark = self._remark if self._is_over else None
            if self._has_lapsed or remark:
                self._begin()
            if remark:  # It is what they want a person for.
                self._take_message(remark)
            self._has_lapsed = self._is_over  # If so, whatever they tell staff next is a new matter.
        matter = self.matter
        self._is_with_staff, self._is_unanswered = True, entry.actor_kind != "staff"
        matter.is_closed, matter.trouble = False, ""
        # Any order that was looked up may be late, whatever the customer has come about.
        order_id = entry.data.get("order")
        is_open = not matter.is_sure or matter.topic in (Topic.DELIVERY, Topic.QUESTION, Topic.REFUND)
        is_reported = not entry.data.get("is_recorded") and not matter.is_recorded
        is_in_hand = order_id in (matter.order_id, *self._looked_up) or entry.actor_kind == "assistant"
        if "trouble" in entry.data and is_in_hand and (is_open or is_reported):
            matter.topic, matter.is_sure = Topic.DELIVERY, True
            matter.order_id, matter.trouble = order_id, entry.data["trouble"]


def _arguments(call: Entry) -> Json:
    """A model wrote them, so they may be anything."""
    try:
        arguments = json.loads(call.content.get("arguments", ""))
    except (ValueError, RecursionError):
        return {}
    return arguments if isinstance(arguments, dict) else {}
