"""SQLite connections that write in the order in which they asked.

SQLite keeps no queue for its one write lock: a writer sleeps and tries again, less and less often. So in a
rush the newest writer wins, and the oldest gives up with "database is locked". Here a process's writers
stand in line, and only the first asks SQLite.
"""

import re
import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Event, Lock
from typing import Any

_ONLY_READS = re.compile(r"\s*(SELECT|EXPLAIN|PRAGMA(?! wal_checkpoint))\b", re.IGNORECASE)


class Line:
    """A lock that is handed to whoever has waited longest."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._places = deque[Event]()  # The first is the holder's.

    def __len__(self) -> int:
        return len(self._places)

    def join(self, patience_seconds: float) -> None:
        """Wait for as long as the line moves. Only one writer that never ends makes the others give up."""
        with self._lock:
            self._places.append(place := Event())
            holder = self._places[0]
        try:
            while holder is not place and not place.wait(patience_seconds):
                if holder is self._places[0]:
                    raise sqlite3.OperationalError(f"One write has lasted over {patience_seconds} seconds.")
                holder = self._places[0]
        except BaseException:
            self.leave(place)
            raise

    def leave(self, place: Event | None = None) -> None:
        with self._lock:
            self._places.remove(place or self._places[0])
            if self._places:
                self._places[0].set()


lines: dict[str, Line] = {}  # By database file.


class Connection(sqlite3.Connection):
    _is_writer = False

    def __init__(self, database: Any, *, timeout: float, **options: Any) -> None:
        super().__init__(database, timeout=timeout, **options)
        self._line, self._patience_seconds = lines.setdefault(str(database), Line()), timeout

    def cursor(self, factory: Any = sqlite3.Cursor) -> Any:
        return super().cursor(_standing_in_line(factory))

    @contextmanager
    def running(self, sql: str) -> Iterator[None]:
        if not (self.in_transaction or self._is_writer or _ONLY_READS.match(sql)):
            self._line.join(self._patience_seconds)
            self._is_writer = True
        try:
            yield
        finally:
            if not self.in_transaction:
                self._make_way()

    def commit(self) -> None:
        super().commit()  # If it fails, the transaction is still open, and a rollback follows.
        self._make_way()

    def rollback(self) -> None:
        super().rollback()
        self._make_way()

    def close(self) -> None:
        super().close()
        self._make_way()

    def _make_way(self) -> None:
        if self._is_writer:
            self._is_writer = False
            self._line.leave()


@cache
def _standing_in_line(base: Any) -> Any:
    class Cursor(base):  # type: ignore[misc]
        def execute(self, sql: str, *parameters: Any) -> Any:
            with self.connection.running(sql):
                return super().execute(sql, *parameters)

        def executemany(self, sql: str, rows: Any) -> Any:
            with self.connection.running(sql):
                return super().executemany(sql, rows)

    return Cursor
