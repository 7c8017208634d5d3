"""The process's Redis client. Redis only makes things quick, so no caller fails or waits long without it."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from django.conf import settings
from kombu.exceptions import OperationalError as KombuError
from redis import BlockingConnectionPool, Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger(__name__)
Value = TypeVar("Value")

TIMEOUT_SECONDS = 1
REST_SECONDS = 2
_rest_until = 0.0


@cache
def client() -> Redis:
    pool = BlockingConnectionPool.from_url(
        settings.REDIS_URL,
        max_connections=16,
        timeout=TIMEOUT_SECONDS,
        socket_timeout=TIMEOUT_SECONDS,
        socket_connect_timeout=TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 1),  # A pooled connection is dead after a restart, and a new one is not.
    )
    return Redis(connection_pool=pool)


def attempt(command: Callable[[Redis], Value]) -> Value | None:
    """None if Redis fails. It is then left alone for a moment, so that requests do not each wait for it."""
    global _rest_until
    started = time.monotonic()
    if started < _rest_until:
        return None
    try:
        return command(client())
    except (RedisError, KombuError, OSError) as error:
        # A Redis that hangs costs more to ask than one that is gone, so it is asked less often.
        _rest_until = started + REST_SECONDS + 8 * (time.monotonic() - started)
        logger.warning("Redis is not answering (%s)", type(error).__name__)
        return None


def is_up() -> bool:
    """By a write, since a Redis that is full or read-only still answers a ping."""
    return bool(attempt(lambda redis: redis.set("comptoir:probe", 1, ex=60)))
