"""Tells every process whether a sweeper, anywhere, has run lately: each sweep renews a row that lapses."""

from datetime import timedelta

from django.utils import timezone

from assistant.models import Tally

KEY = "sweeper"
SILENCE_SECONDS = 30
RENEWAL_SECONDS = 5  # Most sweeps write nothing, and so never wait for SQLite's lock.


def renew() -> None:
    if not _lasts(SILENCE_SECONDS - RENEWAL_SECONDS):
        row = Tally(key=KEY, count=0, until=timezone.now() + timedelta(seconds=SILENCE_SECONDS))
        Tally.objects.bulk_create(
            [row], update_conflicts=True, unique_fields=["key"], update_fields=["until"]
        )


def is_alive() -> bool:
    return _lasts(0)


def _lasts(seconds: int) -> bool:
    return Tally.objects.filter(key=KEY, until__gt=timezone.now() + timedelta(seconds=seconds)).exists()
