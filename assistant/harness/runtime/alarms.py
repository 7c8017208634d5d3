"""Signals each turn that was put back when its wait is over. If the process dies first, the sweeper does."""

import heapq
import logging
from datetime import datetime
from functools import cache
from threading import Condition, Thread
from uuid import UUID

from django.db import connection
from django.utils import timezone

from assistant.conversations.log import turn_due
from assistant.models import Conversation

logger = logging.getLogger(__name__)

_alarms: list[tuple[datetime, UUID]] = []  # A heap.
_changed = Condition()


def set_alarm(conversation_id: UUID, at: datetime) -> None:
    with _changed:
        _start_clock()
        heapq.heappush(_alarms, (at, conversation_id))
        _changed.notify()


@cache
def _start_clock() -> None:
    Thread(target=_ring_forever, name="alarms", daemon=True).start()


def _ring_forever() -> None:
    while True:
        try:
            turn_due.send(Conversation, conversation_id=_next_due())
        except Exception:
            logger.exception("A turn could not be resumed; the sweeper will start it")
        finally:
            connection.close()


def _next_due() -> UUID:
    with _changed:
        while not _alarms or _alarms[0][0] >= timezone.now():
            _changed.wait((_alarms[0][0] - timezone.now()).total_seconds() if _alarms else None)
        return heapq.heappop(_alarms)[1]
