"""One turn's view of its conversation, and its only way to write to it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from assistant import gate
from assistant.actions.conversations import append, close_turn, lock_conversation
from assistant.actions.handover import hand_off
from assistant.harness.context import History
from assistant.harness.prompts import Preamble
from assistant.llm.types import Reply, ToolCall
from assistant.models import Conversation, Entry, Event, Handover, Rules
from assistant.tools import Caller
from orders.actors import ASSISTANT, SYSTEM
from orders.models import Customer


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
        """Start the turn that is due, or resume the one that a crash left open."""
        self.conversation = leased  # As it was when the lease was taken.
        self.rules = Rules.current()
        self.preamble = Preamble.under(self.rules)
        self.entries: list[Entry] = []
        self.history = History()
        with self.writing() as locked:
            self.preamble.store()
            self._start_position = locked.open_turn_position or self._start(locked)

    @contextmanager
    def writing(self) -> Iterator[Conversation]:
        """Write if this is still the one running turn, then read what the log has gained."""
        with fenced(self.conversation) as locked:
            yield locked
        for entry in self.conversation.entries.filter(position__gt=len(self.entries)):
            self.entries.append(entry)
            self.history.add(entry)

    @property
    def customer(self) -> Customer:
        assert self.conversation.customer, "Only signed-in customers can post."
        return self.conversation.customer

    @property
    def covers(self) -> int:
        """The position of the last message that this turn answers."""
        return int(self.entries[self._start_position - 1].data["covers"])

    @property
    def steps(self) -> int:
        return sum(entry.event == Event.MODEL_REPLIED for entry in self.entries[self._start_position :])

    @property
    def seconds_left(self) -> float:
        deadline = self.conversation.deadline
        return (deadline - timezone.now()).total_seconds() if deadline else 0

    @property
    def is_handed_off(self) -> bool:
        return any(entry.event == Event.HANDED_OFF for entry in self.entries[self._start_position :])

    def next_call(self) -> ToolCall | None:
        return next(iter(self.history.unanswered), None)

    def run_tool(self, call: ToolCall) -> None:
        message_id = self.entries[self.covers - 1].pk
        with self.writing() as conversation:
            # The rules are read again, since a tool may have been switched off while the model wrote.
            caller = Caller(self.customer, ASSISTANT, Rules.current(), conversation, message_id)
            gate.call_tool(caller, call, self._answered_calls())

    def finish(self, conversation: Conversation) -> None:
        """Call in the transaction that stores the answer. Any later message then gets a turn of its own."""
        conversation.answered_position = self.covers
        close_turn(conversation)

    def give_up(self, cause: Handover) -> None:
        with self.writing() as conversation:
            hand_off(conversation, cause, actor=SYSTEM)

    def _start(self, conversation: Conversation) -> int:
        data = {
            "date": timezone.localdate().isoformat(),  # The model has no clock.
            "language": conversation.language,
            "covers": conversation.last_message_position,
        }
        conversation.open_turn_position = append(
            conversation, Event.TURN_STARTED, actor=SYSTEM, data=data
        ).position
        conversation.save(update_fields=["open_turn_position"])
        return conversation.open_turn_position

    def _answered_calls(self) -> list[ToolCall]:
        replies = (message for message in self.history.this_turn if isinstance(message, Reply))
        calls = [call for reply in replies for call in reply.calls]
        return calls[: len(calls) - len(self.history.unanswered)]
