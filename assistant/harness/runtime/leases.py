"""A lease is the right to run a conversation's turn. It lapses soon after its holder dies.

A lapse is no proof of death: the holder may only have been kept from the database or the CPU, and to run its
turn again would pay for the same model calls twice. So workers take only the lapsed leases of `abandoned`.
"""

import logging
import time
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache
from threading import Lock, Thread
from uuid import UUID

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from assistant.harness.reading import drop_old_readings
from assistant.models import Conversation
from assistant.plumbing import metrics

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=8)
HEARTBEAT_SECONDS = 2
MISSED_BEAT_SECONDS = 0.5  # Until a renewal that did not go through is tried again.
WATCH_SECONDS = 3  # Longer than a beat, so that a holder that is alive renews its lease meanwhile.
LAST_TRY_SHARE = 1 / 4  # Of a turn's time: what its wait for a thread cannot take from it.
_held: dict[UUID, UUID] = {}  # Conversation ids, by the tokens that this process holds.
_first_seen: dict[tuple[UUID, datetime | None], float] = {}  # By conversation, and when its lease lapsed.
_watching = Lock()


def claimable(now: datetime | None = None) -> QuerySet[Conversation]:
    is_free = Q(lease_until__isnull=True) | Q(lease_until__lt=now or timezone.now())
    return Conversation.objects.filter(is_free, due_at__isnull=False)


def abandoned(conversation_ids: Collection[UUID]) -> set[UUID]:
    """Those whose holder hangs, or whose lease stayed lapsed while this process could have renewed it.

    After a stall of the database or of the machine, every lease has lapsed, and every holder is alive.
    """
    if not conversation_ids:
        return set()
    with _watching, transaction.atomic():
        # Its holder cannot renew a row that is locked, so the watch on that one starts again.
        rows = _lapsed().filter(pk__in=conversation_ids).select_for_update(no_key=True, skip_locked=True)
        lapses, now = list(rows.values_list("pk", "lease_until", "deadline")), time.monotonic()
        seen = {(pk, until): _first_seen.get((pk, until), now) for pk, until, _deadline in lapses}
        _first_seen.clear()
        _first_seen.update(seen)
    return {
        pk
        for pk, until, deadline in lapses
        if now - seen[pk, until] >= WATCH_SECONDS or (deadline and deadline <= timezone.now() - LEASE)
    }


def _lapsed() -> QuerySet[Conversation]:
    """This process knows that its own turns are alive, whatever became of their leases."""
    return claimable().filter(lease_token__isnull=False).exclude(_is_alive_here(_held.copy()))


def _is_alive_here(tokens: Collection[UUID]) -> Q:
    """A turn that hangs well past its deadline loses its lease as if it had died."""
    return Q(lease_token__in=tokens, deadline__gt=timezone.now() - LEASE)


@contextmanager
def leased(conversation_id: UUID | str, *, may_reclaim: bool = True) -> Iterator[Conversation | None]:
    """The conversation, with its lease kept alive; or None if no turn is due or another worker has it."""
    conversation_id, token = UUID(str(conversation_id)), uuid.uuid4()
    _start_heartbeat()
    _held[token] = conversation_id  # First, since the claim may wait so long that its lease is born lapsed.
    try:
        is_taken = (
            _claim(conversation_id, token)
            or _resume(conversation_id, token)
            or (may_reclaim and _reclaim(conversation_id) and _claim(conversation_id, token))
        )
        yield Conversation.objects.filter(pk=conversation_id, lease_token=token).first() if is_taken else None
    finally:
        del _held[token]


def _claim(conversation_id: UUID, token: UUID) -> bool:
    now = timezone.now()
    deadline = now + timedelta(seconds=settings.TURN_SECONDS)
    free = Conversation.objects.filter(
        pk=conversation_id, due_at__isnull=False, lease_token=None, lease_until=None
    )
    return bool(
        free.update(lease_token=token, lease_until=now + LEASE, deadline=deadline, attempts=F("attempts") + 1)
    )


def _resume(conversation_id: UUID, token: UUID) -> bool:
    """A turn that was put back to wait for its model goes on where it was, as the same attempt."""
    now = timezone.now()
    put_back = claimable(now).filter(pk=conversation_id, lease_token=None)
    found = put_back.first()
    if not (found and found.lease_until and found.deadline):
        return False
    last_try = min(
        found.deadline - found.lease_until, timedelta(seconds=settings.TURN_SECONDS * LAST_TRY_SHARE)
    )
    lease = {
        "lease_token": token,
        "lease_until": now + LEASE,
        "deadline": max(found.deadline, now + last_try),
    }
    return bool(put_back.filter(lease_until=found.lease_until).update(**lease))


def _reclaim(conversation_id: UUID) -> bool:
    lapsed = _lapsed().filter(pk=conversation_id)
    found = lapsed.first()  # On SQLite, an update waits for the write lock even if it matches nothing.
    if not found or not release(found, among=lapsed):
        return False
    logger.warning(
        "The turn of conversation %s was reclaimed: its worker died or hung on attempt %s",
        conversation_id,
        found.attempts,
    )
    metrics.add({"reclaims:turn": 1})
    return True


def release(conversation: Conversation, among: QuerySet[Conversation] | None = None) -> bool:
    """Let the sweeper try again without waiting for the lease to lapse."""
    rows = Conversation.objects.all() if among is None else among
    leased_row = rows.filter(pk=conversation.pk, lease_token=conversation.lease_token)
    return bool(leased_row.update(lease_token=None, lease_until=None))


def renew_leases() -> bool:
    """False if a row was locked: to wait for one while holding others could deadlock."""
    if not (held := _held.copy()):
        return True
    ours = Conversation.objects.filter(_is_alive_here(held), pk__in=held.values())
    with transaction.atomic():
        free = ours.select_for_update(no_key=True, skip_locked=True).values("pk")
        renewed = Conversation.objects.filter(pk__in=free).update(lease_until=timezone.now() + LEASE)
    return renewed == len(held) or renewed >= ours.count()


@cache
def _start_heartbeat() -> None:
    Thread(target=_beat_forever, name="heartbeat", daemon=True).start()


def _beat_forever() -> None:
    are_all_renewed = True
    while True:
        time.sleep(HEARTBEAT_SECONDS if are_all_renewed else MISSED_BEAT_SECONDS)
        try:
            are_all_renewed = renew_leases()
            drop_old_readings()  # This is the one thread that every process that runs turns has.
        except Exception as error:
            logger.warning("Leases could not be renewed", exc_info=error)
            are_all_renewed = False
            connection.close()
        if not _held:  # Kept while turns run, so that a beat never queues for the pool behind them.
            connection.close()
