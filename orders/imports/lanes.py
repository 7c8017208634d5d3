"""Stores batches on two threads, so that Python prepares one while PostgreSQL writes the other."""

import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from django.db import connection
from django.utils import translation

from orders.actions.orders import OrderRecord
from orders.mailboxes import mailbox

Store = Callable[[Sequence[OrderRecord]], Sequence[object]]
LANES = 2


class Lanes:
    """A customer always takes the same lane, so no lane waits for another's locks."""

    def __init__(self, store: Store) -> None:
        self._store, self._language = store, translation.get_language()
        # SQLite has one writer, and another thread cannot join a caller's transaction.
        is_parallel = connection.vendor == "postgresql" and not connection.in_atomic_block
        self._threads = [ThreadPoolExecutor(1, "import") for _ in range(LANES if is_parallel else 0)]
        self.batches_ahead = int(is_parallel)

    def start(self, records: Sequence[OrderRecord]) -> Callable[[], Sequence[object]]:
        """Gives a function that waits for the outcomes, in the records' order."""
        if not self._threads:
            outcomes = self._store(records)
            return lambda: outcomes
        lanes = [zlib.crc32(mailbox(record.email).encode()) % LANES for record in records]
        futures = []
        for lane, thread in enumerate(self._threads):
            own = [record for record, taken in zip(records, lanes, strict=True) if taken == lane]
            futures.append(thread.submit(self._run, own))

        def wait() -> Sequence[object]:
            connection.close()  # Not held while waiting on threads that need the same pool.
            by_lane = [iter(future.result()) for future in futures]
            return [next(by_lane[lane]) for lane in lanes]

        return wait

    def close(self) -> None:
        for thread in self._threads:
            thread.shutdown(cancel_futures=True)

    def _run(self, records: Sequence[OrderRecord]) -> Sequence[object]:
        with closing(connection), translation.override(self._language):
            return self._store(records) if records else []
