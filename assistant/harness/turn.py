"""One turn's view of its conversation, and its only way to write to it."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import islice
from operator import attrgetter
from threading import Lock

from django.db import connection, transaction
from django.utils import timezone

from assistant.conversations.handover import hand_off
from assistant.conversations.log import Tail, append, close_turn, following, lock_conversation
from assistant.harness.assertions.evidence import Evidence
from assistant.harness.history import last_told, results_of
from assistant.harness.output_guard import OutputGuard
from assistant.harness.prompts import Preamble
from assistant.harness.reading import Reading
from assistant.harness.recent_orders import orders_news
from assistant.harness.shop_news import promise_now, shop_news
from assistant.knowledge.memory.recall import Recall
from assistant.knowledge.memory.relevance import MESSAGES_READ
from assistant.language.llm.types import Prompt
from assistant.models import Conversation, Entry, Event, Handover, Rules
from assistant.tools import Audience
from orders.actors import SYSTEM
from orders.models import Customer

GUESTS = "guests"
MAX_STEPS = 8


class Superseded(Exception):
    """Staff have acted, or another worker has the turn. Whatever this one was about to write is dropped."""


@contextmanager
def fenced(leased: Conversation) -> Iterator[Conversation]:
    """A transaction on the conversation, if its lease and epoch are still those that the turn began with."""
    with transaction.atomic():
        locked = lock_conversation(leased)
        if (locked.lease_token, locked.epoch) != (leased.lease_token, leased.epoch):
            raise Superseded
        yield locked


class Turn:
    def __init__(self, leased: Conversation) -> None:
        """Start the turn that is due, or resume the one that a wait or a crash left open."""
        self.conversation = leased  # As it was when the lease was taken.
        self.rules = Rules.current()
        self.reading = Reading.take(leased)
        self.entries, self.history = self.reading.entries, self.reading.history
        self._pen = Lock()  # Sub-agents write from threads of their own.
        with self.writing() as locked:
            self.customer: Customer | None = locked.customer  # A sign-in supersedes a guest's turn.
            self.preamble = Preamble.under(self.rules, Audience.of(self.customer))
            self.preamble.store()
            if not locked.open_turn_position:
                self._start(locked)
        self._exchange = self.history.exchanges[-1]

    @contextmanager
    def writing(self) -> Iterator[Conversation]:
        """Write if this is still the one running turn, then read what the log has gained."""
        if self._pen.locked():
            connection.close()  # Whoever is writing may be waiting for one from the pool.
        with self._pen:
            self._tail = Tail(self.conversation.chain_key, self.entries[-1] if self.entries else None)
            with following(self._tail), fenced(self.conversation) as locked:
                yield locked
            self.reading.catch_up(self._tail.committed)

    def check_lease(self) -> None:
        """Before paying for a reply that could not be stored."""
        leased = self.conversation
        still_ours = Conversation.objects.filter(
            pk=leased.pk, lease_token=leased.lease_token, epoch=leased.epoch
        )
        if not still_ours.exists():
            raise Superseded

    @cached_property
    def payer(self) -> str:
        """Whose tokens it uses. Anyone can be a new guest or prove a new mailbox, so those all share."""
        if self.customer is None or (self.conversation.guest and not self.customer.orders.exists()):
            return f"{GUESTS}:{self.conversation.network}"
        return f"customer:{self.customer.pk}"

    @cached_property
    def notes(self) -> Recall:
        """Read once, so that the prefix does not change between a call and its result."""
        return Recall.of(self.customer) if self.customer else Recall()

    @cached_property
    def relevant_notes(self) -> Recall:
        heard = (each for each in reversed(self.entries) if each.position <= self.message.position)
        latest = islice((each.text for each in heard if each.event == Event.MESSAGE_RECEIVED), MESSAGES_READ)
        return self.notes.narrowed_to([*latest][::-1])

    @cached_property
    def message(self) -> Entry:
        """The last message that this turn answers."""
        return next(entry for entry in reversed(self.entries) if entry.position == self._exchange.covers)

    @cached_property
    def started_at(self) -> datetime:
        return self.since(self._exchange.position - 1)[0].at

    def logged(self, *events: Event) -> list[Entry]:
        """The entries of these kinds since this turn started."""
        return [each for each in self.since(self._exchange.position) if each.event in events]

    def since(self, position: int) -> list[Entry]:
        return self.entries[bisect_right(self.entries, position, key=attrgetter("position")) :]

    @property
    def steps(self) -> int:
        return len(self.logged(Event.MODEL_REPLIED)) - self.withheld

    @property
    def is_out_of_steps(self) -> bool:
        """The steps of the model that failed are not held against the guided one."""
        steps = 0
        for entry in self.logged(Event.MODEL_REPLIED, Event.GUIDED_STOOD_IN):
            steps = 0 if entry.event == Event.GUIDED_STOOD_IN else steps + (not entry.is_withheld)
        return steps >= MAX_STEPS

    @property
    def withheld(self) -> int:
        return sum(each.is_withheld for each in self.logged(Event.MODEL_REPLIED))

    @property
    def delegated_calls(self) -> list[Entry]:
        """Those that took from the turn's budget."""
        calls = self.logged(Event.TOOL_CALLED)
        return [each for each in calls if each.task and each.data["rule"] != "too_many_calls"]

    def guard_for(self, prompt: Prompt) -> OutputGuard:
        return OutputGuard(self._on_record(prompt), self.conversation.language)

    def evidence_for(self, prompt: Prompt) -> Evidence:
        return Evidence(self._on_record(prompt), self.conversation, self.rules)

    def _on_record(self, prompt: Prompt) -> Prompt:
        """What sub-agents' tools gave counts too, though the main agent read only their answers."""
        return replace(prompt, messages=(*prompt.messages, *results_of(self.reading.calls_of_tasks)))

    @property
    def is_handed_off(self) -> bool:
        return bool(self.logged(Event.HANDED_OFF))

    @property
    def seconds_left(self) -> float:
        deadline = self.conversation.deadline
        return (deadline - timezone.now()).total_seconds() if deadline else 0

    def finish(self, conversation: Conversation) -> None:
        """Call in the transaction that stores the answer. Any later message then gets a turn of its own."""
        conversation.answered_position = self.message.position
        close_turn(conversation)

    def give_up(self, cause: Handover, reason: str = "") -> None:
        with self.writing() as conversation:
            hand_off(conversation, cause, actor=SYSTEM, reason=reason)

    def _start(self, conversation: Conversation) -> None:
        data = {
            "date": timezone.localdate().isoformat(),  # The model has no clock.
            "language": conversation.language,
            "covers": conversation.last_message_position,
            **promise_now(self.rules),
        }
        self.reading.catch_up()
        self._tail.last = self.entries[-1] if self.entries else None
        told = last_told(self.history.messages)
        news = shop_news(self.rules, told.get("shop")) | orders_news(
            self.customer, self.rules, told.get("orders")
        )
        started = append(conversation, Event.TURN_STARTED, actor=SYSTEM, data=data, content=news or None)
        Conversation.objects.filter(pk=conversation.pk).update(open_turn_position=started.position)
