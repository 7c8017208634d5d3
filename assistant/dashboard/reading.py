"""Gives each entry of the log exactly once, in whatever order they commit and whatever their dates.

It follows ids. PostgreSQL hands those out before the commit, so an id that is missing may still appear. Such
a hole is looked at again until every transaction that could have drawn it has ended.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet

from assistant.audit.trail import last_entry_id
from assistant.models import Bookmark, Entry
from orders import sql
from orders.actions.bulk import among


class Row(NamedTuple):
    """An entry without its payload, so that no figure can depend on what may be erased."""

    id: int
    chain_id: str
    position: int
    at: datetime
    event: str
    actor_kind: str
    actor_id: int | None
    customer_id: int | None
    request_id: UUID | None
    data: dict[str, Any]


class Hole(NamedTuple):
    first: int
    last: int
    seen_by: int  # A transaction that began after any that holds these ids.


@dataclass(frozen=True)
class Horizon:
    last_id: int
    transaction: int = 0
    oldest_running: int = 0

    @classmethod
    def now(cls) -> "Horizon":
        """Call it first in a transaction. That is then numbered after all that have drawn an id so far.

        Those have their numbers already, since a writer locks or makes its chain before it appends.
        """
        if connection.vendor != "postgresql":
            return cls(last_entry_id())
        [numbers] = sql.rows(
            "SELECT coalesce(max(id), 0), pg_current_xact_id()::text, "
            f"pg_snapshot_xmin(pg_current_snapshot())::text FROM {Entry._meta.db_table}"
        )
        return cls(*map(int, numbers))


def rows_of(entries: QuerySet[Entry]) -> list[Row]:
    return list(map(Row._make, entries.values_list(*Row._fields)))


def has_unread(bookmark: Bookmark) -> bool:
    return last_entry_id() > bookmark.entry_id or bool(_ids_in(_holes_of(bookmark), most=1))


def read_on(bookmark: Bookmark, horizon: Horizon, most: int) -> list[Row]:
    """Moves the locked bookmark past what it returns. The caller saves it with what it makes of them."""
    late = _read_holes(bookmark, horizon, most)
    unread = Entry.objects.filter(pk__gt=bookmark.entry_id, pk__lte=horizon.last_id).order_by("pk")
    fresh = rows_of(unread[: most - len(late)])
    if fresh and connection.vendor == "postgresql":  # SQLite has one writer at a time.
        stretch = Hole(bookmark.entry_id + 1, fresh[-1].id, horizon.transaction)
        bookmark.holes += _without(stretch, [row.id for row in fresh])
    bookmark.entry_id = fresh[-1].id if fresh else bookmark.entry_id
    return late + fresh


def _read_holes(bookmark: Bookmark, horizon: Horizon, most: int) -> list[Row]:
    holes = _holes_of(bookmark)
    ids = _ids_in(holes, most)
    if len(ids) < most:  # All that has come is read, so a hole that nobody can fill any more was a rollback.
        holes = [hole for hole in holes if hole.seen_by >= horizon.oldest_running]
    bookmark.holes = [part for hole in holes for part in _without(hole, ids)]
    return rows_of(Entry.objects.filter(among("id", ids)).order_by("pk"))


def _holes_of(bookmark: Bookmark) -> list[Hole]:
    return list(map(Hole._make, bookmark.holes))


def _ids_in(holes: Sequence[Hole], most: int) -> list[int]:
    if not holes:
        return []
    statement = (
        "SELECT id FROM unnest(%s::bigint[], %s::bigint[]) AS hole(low, high), LATERAL ("
        f"SELECT id FROM {Entry._meta.db_table} WHERE id BETWEEN low AND high ORDER BY id LIMIT %s"
        ") AS found ORDER BY id LIMIT %s"
    )
    lows, highs = [hole.first for hole in holes], [hole.last for hole in holes]
    return [found for (found,) in sql.rows(statement, lows, highs, most, most)]


def _without(hole: Hole, sorted_ids: list[int]) -> Iterator[Hole]:
    first = hole.first
    inside = sorted_ids[bisect_left(sorted_ids, first) : bisect_right(sorted_ids, hole.last)]
    for found in (*inside, hole.last + 1):
        if found > first:
            yield hole._replace(first=first, last=found - 1)
        first = found + 1
