"""Running totals for Prometheus, kept in Redis so that any web process can report every worker's."""

from collections import Counter
from threading import Lock
from typing import Any

from django.conf import settings

from assistant.plumbing import broker

KEY = "comptoir:metrics"
BUCKET_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, float("inf"))
_embedded_totals = Counter[str]()
_lock = Lock()


def add(amounts: dict[str, int]) -> None:
    if not settings.REDIS_URL:
        with _lock:
            _embedded_totals.update(amounts)
        return

    def increment(redis: Any) -> None:
        pipeline = redis.pipeline()
        for name, amount in amounts.items():
            pipeline.hincrby(KEY, name, amount)
        pipeline.execute()

    broker.attempt(increment)


def count_error(kind: str) -> None:
    add({f"errors:{kind}": 1})


def timing(name: str, seconds: float) -> dict[str, int]:
    """What one observation adds to a histogram."""
    bucket = next(bound for bound in BUCKET_SECONDS if seconds <= bound)
    return {f"{name}:{bucket}": 1, f"{name}:ms": max(round(seconds * 1000), 0)}


def totals() -> Counter[str] | None:
    """None while Redis is down: zeros would read as a reset, and then as a spike."""
    if not settings.REDIS_URL:
        with _lock:
            return _embedded_totals.copy()
    stored: Any = broker.attempt(lambda redis: redis.hgetall(KEY))
    return None if stored is None else Counter({name.decode(): int(total) for name, total in stored.items()})
