"""Starts, locks and appends to a conversation, and keeps track of when a turn is due."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Exists
from django.dispatch import Signal
from django.utils import timezone

from assistant import audit
from assistant.models import Conversation, Entry, Event, Rules, Visit
from assistant.plumbing import limits, live
from assistant.plumbing.hours import reply_deadline
from orders.actions.customers import Erased
from orders.actors import Actor
from orders.models import Customer

turn_due = Signal()  # Sent after the commit. If nobody hears it, the sweeper finds the turn later.
appended = Signal()  # Sent inside the transaction, with the locked conversation and its new entry.
# Raw, since each write of a turn reads it. PostgreSQL takes the two locks in the order that they are named.
_WITH_CUSTOMER = """SELECT conversation.* FROM assistant_conversation AS conversation
    JOIN orders_customer AS customer ON customer.id = customer_id
    WHERE conversation.id = %s AND customer_id = %s"""
_LOCK_BOTH = "FOR NO KEY UPDATE OF customer, conversation"


@dataclass
class Tail:
    """The end of one conversation's log, as far as a writer knows."""

    chain_key: str
    last: Entry | None  # It may have been rolled back, or followed by someone else's.
    committed: list[Entry] = field(default_factory=list)


_tail: ContextVar[Tail | None] = ContextVar("tail", default=None)


@contextmanager
def following(tail: Tail) -> Iterator[None]:
    """Within it, whatever appends to that log starts from the tail, and keeps it up to date."""
    token = _tail.set(tail)
    try:
        yield
    finally:
        _tail.reset(token)


def start_conversation(customer: Customer, language: str) -> Conversation:
    limits.count_conversation(customer.pk)
    return Conversation.objects.create(customer=customer, language=language)


def blank_conversation(customer: Customer, language: str) -> Conversation:
    """One with nothing in it yet. Asking again and again does not pile them up."""
    blank = customer.conversations.filter(first_message=None, handover="", closed_at=None, erased_at=None)
    return blank.order_by("started_at").last() or start_conversation(customer, language)


def blank_guest_conversation(visit: Visit, language: str) -> Conversation:
    """For a visit that began as a guest's, whether or not it has a customer by now."""
    own = {"guest": visit.pk, "customer": visit.customer}
    if blank := Conversation.objects.filter(**own, first_message=None, handover="", erased_at=None).first():
        return blank
    limits.count_conversation(visit.customer_id or visit.pk)
    return Conversation.objects.create(**own, language=language)


def lock_conversation(conversation: Conversation) -> Conversation:
    """Return the row as it is now. The customer is locked first, as in every write on their behalf."""
    if (customer_id := conversation.customer_id) is None:
        with transaction.atomic():
            locked = Conversation.objects.select_for_update(no_key=True).get(pk=conversation.pk)
            if (customer_id := locked.customer_id) is None:
                return locked
            transaction.set_rollback(True)  # The guest has proved their address: let go, and lock in order.
    lock = _LOCK_BOTH if connection.vendor == "postgresql" else ""  # SQLite's transactions lock everything.
    for locked in Conversation.objects.raw(f"{_WITH_CUSTOMER} {lock}", [conversation.pk.hex, customer_id]):
        return locked
    raise Conversation.DoesNotExist


def lock_to_write_in(conversation: Conversation) -> Conversation:
    """As `lock_conversation`, for what a person adds. Raises `Erased`."""
    locked = lock_conversation(conversation)
    if locked.is_erased:
        raise Erased
    return locked


def append(conversation: Conversation, event: Event, *, actor: Actor, **details: Any) -> Entry:
    """Add to a locked conversation's log. `details` are those of `audit.record`."""
    key, tail = conversation.chain_key, _tail.get()
    if tail is None or tail.chain_key != key:
        tail = Tail(key, None)
    entry = tail.last = audit.record(
        key, event, actor=actor, customer_id=conversation.customer_id, after=tail.last, **details
    )
    transaction.on_commit(partial(tail.committed.append, entry))
    if event != Event.TURN_STARTED:
        live.announce_change(conversation.pk)
        appended.send(Conversation, conversation=conversation, entry=entry)
    return entry


def start_waiting(conversation: Conversation) -> None:
    """Staff owe a reply. Further messages do not move its deadline."""
    if not conversation.waiting_since:
        conversation.waiting_since = timezone.now()
        conversation.reply_by = reply_deadline(conversation.waiting_since, Rules.current())


def stop_waiting(conversation: Conversation) -> None:
    conversation.urgent_by = None
    conversation.waiting_since = conversation.reply_by = conversation.woken_at = None


def mark_seen(conversation: Conversation, position: int) -> None:
    """The customer has read this far. It never goes back, nor past the end of the log."""
    known = conversation.entries.filter(position=position)
    behind = Conversation.objects.filter(Exists(known), pk=conversation.pk, seen_position__lt=position)
    behind.update(seen_position=position)


def save_and_schedule(conversation: Conversation) -> None:
    """Save a locked conversation, with a turn due if a message is left for the assistant to answer."""
    is_unanswered = conversation.last_message_position > conversation.answered_position
    if is_unanswered and not conversation.is_with_staff:
        conversation.due_at = conversation.due_at or timezone.now()
    else:
        conversation.due_at, conversation.network = None, ""
    conversation.save()
    if conversation.due_at and not conversation.lease_token:
        transaction.on_commit(partial(_signal_turn, conversation.pk), robust=True)


def close_turn(conversation: Conversation) -> None:
    """Forget the running turn, if any. Without its lease it can write nothing more."""
    conversation.open_turn_position = conversation.lease_token = None
    conversation.lease_until = conversation.deadline = conversation.due_at = None
    conversation.attempts = 0
    save_and_schedule(conversation)


def raise_epoch(conversation: Conversation) -> None:
    """Staff have acted, so whatever the model is writing is out of date. Unanswered messages start afresh."""
    conversation.epoch += 1
    close_turn(conversation)


def _signal_turn(conversation_id: UUID) -> None:
    turn_due.send(Conversation, conversation_id=conversation_id)
