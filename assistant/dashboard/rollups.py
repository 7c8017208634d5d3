"""Keeps the days' figures up to date. A batch of entries, its figures and the bookmark commit together."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction

from assistant.dashboard.calls import count_faults, count_usage
from assistant.dashboard.conversations import count_conversations, fallen_silent, triage_ahead
from assistant.dashboard.reading import Horizon, Row, has_unread, read_on
from assistant.dashboard.requests import count_carried_out, count_requests
from assistant.dashboard.tally import Tally
from assistant.dashboard.trials import stand_in_ids
from assistant.dashboard.vouchers import count_vouchers
from assistant.models import Bookmark, Dashboard, Episode, ReturnedProduct, Setback
from assistant.plumbing import jobs

JOB = "indexing.rollups"
VERSION = 4  # Raise it when a definition changes: every shop then counts its log again.
BATCH_ENTRIES = 2000
BATCH_SILENT = 200
BATCHES_A_PAGE = 3
BATCHES_A_JOB = 50


class _Busy(Exception):
    pass


def bring_up_to_date() -> None:
    """Count all that is not counted yet, however much that is."""
    while _count_a_batch():
        pass


def catch_up_briefly() -> bool:
    """For a page: bounded work, and none while another counts. Returns whether all is counted."""
    if not is_behind():
        return True
    try:
        if any(not _count_a_batch(may_wait=False) for _batch in range(BATCHES_A_PAGE)):
            return True
    except _Busy:
        return False
    ask_if_behind()
    return False


def is_behind() -> bool:
    return has_unread(_bookmark()) or fallen_silent().exists()


@jobs.chore
def ask_if_behind() -> None:
    if is_behind():
        jobs.enqueue(JOB, "all")


@transaction.atomic
def start_again() -> None:
    """Drop every figure now, and count the log again in the background."""
    Bookmark.objects.update(recipe="")
    _lock_bookmark(may_wait=True).save()
    jobs.enqueue(JOB, "all")


@jobs.job(JOB)
def _count_in_the_background(_subject: str) -> timedelta | None:
    for _batch in range(BATCHES_A_JOB):
        if not _count_a_batch():
            return None
    return timedelta()


def _count_a_batch(*, may_wait: bool = True) -> bool:
    """Returns whether there may be more."""
    triage_ahead(_bookmark().entry_id, BATCH_ENTRIES)
    with transaction.atomic():
        horizon = Horizon.now()
        bookmark = _lock_bookmark(may_wait=may_wait)
        rows = read_on(bookmark, horizon, BATCH_ENTRIES)
        _count(rows)
        bookmark.save()
    return len(rows) == BATCH_ENTRIES or fallen_silent().exists()


def _count(rows: list[Row]) -> None:
    tally, stand_ins = Tally(), stand_in_ids()
    count_usage(rows, tally)  # A trial's tokens are paid for like any others.
    real = [row for row in rows if row.customer_id not in stand_ins]
    count_conversations(real, tally, most_silent=BATCH_SILENT)
    count_requests(real, tally)
    count_carried_out(real, tally)
    count_vouchers(real, tally)
    count_faults(real, tally)
    tally.save()


def _bookmark() -> Bookmark:
    return Bookmark.objects.filter(pk=1, recipe=_recipe()).first() or Bookmark()


def _lock_bookmark(*, may_wait: bool) -> Bookmark:
    Bookmark.objects.get_or_create(pk=1)
    bookmark = Bookmark.objects.select_for_update(skip_locked=not may_wait).filter(pk=1).first()
    if bookmark is None:
        raise _Busy
    if bookmark.recipe == _recipe():
        return bookmark
    for table in (Dashboard, Episode, Setback, ReturnedProduct):
        table.objects.all().delete()
    return Bookmark(pk=1, recipe=_recipe())


def _recipe() -> str:
    return f"{VERSION} {settings.TIME_ZONE}"
