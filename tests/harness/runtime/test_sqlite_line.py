"""SQLite's writers take turns, so that none is locked out."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from assistant.config.sqlite import Connection, lines
from tests.support.waiting import eventually


@pytest.fixture
def connect(tmp_path):
    def opened(timeout=60):
        return sqlite3.connect(tmp_path / "db", timeout=timeout, factory=Connection, isolation_level=None)

    with closing(opened()) as first:
        first.cursor().execute("PRAGMA journal_mode=WAL")
        first.cursor().execute("CREATE TABLE numbers (number UNIQUE)")
        opened.line = lines[str(tmp_path / "db")]
        yield opened


def add(connect, number, **options):
    with closing(connect(**options)) as connection:
        connection.cursor().execute("INSERT INTO numbers VALUES (?)", [number])


def numbers(connect):
    with closing(connect()) as connection:
        return [row[0] for row in connection.cursor().execute("SELECT number FROM numbers ORDER BY rowid")]


@pytest.mark.parametrize("ending", ["commit", "rollback", "close"])
def test_writers_go_in_the_order_in_which_they_came_and_readers_never_wait(connect, ending):
    with ThreadPoolExecutor(4) as pool, closing(connect()) as holder:
        holder.cursor().execute("BEGIN IMMEDIATE")
        for number in range(4):
            pool.submit(add, connect, number)
            eventually(lambda number=number: len(connect.line) == number + 2)
        assert numbers(connect) == []
        getattr(holder, ending)()
    assert (numbers(connect), len(connect.line)) == ([0, 1, 2, 3], 0)


def test_a_write_that_fails_makes_way(connect):
    add(connect, 1)
    with closing(connect()) as connection:
        with pytest.raises(sqlite3.IntegrityError):
            connection.cursor().executemany("INSERT INTO numbers VALUES (?)", [[1]])
        assert len(connect.line) == 0


def test_a_writer_gives_up_behind_one_that_never_ends_and_leaves_the_line(connect):
    with closing(connect()) as holder:
        holder.cursor().execute("BEGIN IMMEDIATE")
        with pytest.raises(sqlite3.OperationalError, match="One write has lasted"):
            add(connect, 1, timeout=0.01)
    add(connect, 2)
    assert numbers(connect) == [2]
