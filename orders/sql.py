"""For the few statements that no queryset can express, or that every step of a turn repeats."""

from typing import Any

from django.db import connection


def rows(statement: str, *values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return list(cursor.fetchall())


def places(count: int) -> str:
    return ", ".join(["%s"] * count)


def release_connection() -> None:
    """Call it before a long wait, so that others can have the connection. A transaction keeps its own."""
    if not connection.in_atomic_block:
        connection.close()
