"""A lease is the right to run a conversation's turn. It lapses soon after its holder dies."""

import logging
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from threading import Thread
from uuid import UUID

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from assistant.harness.reading import drop_old_readings
from assistant.models import Conversation
from orders.precompiled import Write, precompiled, write

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=8)
HEARTBEAT_SECONDS = 2
_held: dict[UUID, UUID] = {}  # Conversation ids, by the tokens that this process holds.
# A turn that was put back to wait for its model goes on where it was: same attempt, same deadline.
_WAS_WAITING = "lease_token IS NULL AND lease_until IS NOT NULL"
# Takes one of `claimable()`.
_CLAIM = f"""UPDATE assistant_conversation
    SET lease_token = %s, lease_until = %s,
        deadline = CASE WHEN {_WAS_WAITING} THEN deadline ELSE %s END,
        attempts = CASE WHEN {_WAS_WAITING} THEN attempts ELSE attempts + 1 END
    WHERE id = %s AND due_at IS NOT NULL AND (lease_until IS NULL OR lease_until < %s)"""


def claimable() -> QuerySet[Conversation]:
    is_free = Q(lease_until__isnull=True) | Q(lease_until__lt=timezone.now())
    return Conversation.objects.filter(is_free, due_at__isnull=False)


@precompiled
def _leased_with(conversation_id: UUID, token: UUID) -> QuerySet[Conversation]:
    return Conversation.objects.filter(pk=conversation_id, lease_token=token)


@contextmanager
def leased(conversation_id: UUID | str) -> Iterator[Conversation | None]:
    """The conversation, with its lease kept alive; or None if no turn is due or another worker has it."""
    conversation_id, token, now = UUID(str(conversation_id)), uuid.uuid4(), timezone.now()
    deadline = now + timedelta(seconds=settings.TURN_SECONDS)
    if not write(Write(_CLAIM, [token, now + LEASE, deadline, conversation_id, now])):
        yield None
        return
    _start_heartbeat()
    _held[token] = conversation_id
    try:
        yield _leased_with(conversation_id, token).first()
    finally:
        del _held[token]


def release(conversation: Conversation) -> None:
    """Let the sweeper try again without waiting for the lease to lapse."""
    Conversation.objects.filter(pk=conversation.pk, lease_token=conversation.lease_token).update(
        lease_token=None, lease_until=None
    )


def renew_leases() -> None:
    """A turn that hangs well past its deadline is not renewed, so it loses its lease as if it had died."""
    held, now = _held.copy(), timezone.now()
    if held:
        ours = Conversation.objects.filter(
            pk__in=held.values(), lease_token__in=held, deadline__gt=now - LEASE
        )
        with transaction.atomic():
            # Locked rows wait for the next beat: waiting for one while holding others could deadlock.
            free = ours.select_for_update(no_key=True, skip_locked=True).values("pk")
            Conversation.objects.filter(pk__in=free).update(lease_until=timezone.now() + LEASE)


@cache
def _start_heartbeat() -> None:
    Thread(target=_beat_forever, name="heartbeat", daemon=True).start()


def _beat_forever() -> None:
    while True:
        time.sleep(HEARTBEAT_SECONDS)
        drop_old_readings()  # This is the one thread that every process that runs turns has.
        try:
            renew_leases()
        except DatabaseError as error:
            logger.warning("Leases could not be renewed", exc_info=error)
            connection.close()
        if not _held:  # Kept while turns run, so that a beat never queues for the pool behind them.
            connection.close()
