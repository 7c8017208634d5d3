"""Plain SQL, for the statements that every message needs and those that no queryset can express.

Django takes three times longer to build a small query than to run it. Write SQL that both engines accept.
"""

from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import BooleanField, DateTimeField, Model, UUIDField

_Row = TypeVar("_Row", bound=Model)


class Repeated(str):
    """A statement that is worth preparing, so that PostgreSQL plans it once for each connection."""


def rows(statement: str, *values: Any) -> list[Any]:
    """Tuples as the driver gives them. The two engines agree on text and integers only."""
    with connection.cursor() as cursor:
        cursor.execute(Repeated(statement), list(map(_as_stored, values)))
        return list(cursor.fetchall())


def change(statement: str, *values: Any) -> int:
    """Gives the number of rows changed."""
    with connection.cursor() as cursor:
        cursor.execute(Repeated(statement), list(map(_as_stored, values)))
        return int(cursor.rowcount)


def select(model: type[_Row], clauses: str, *values: Any) -> list[_Row]:
    """As `Manager.raw`, given what follows the table's name, in half the time."""
    return [row for (row,) in select_joined([model], clauses, *values)]


def select_joined(models: Sequence[type[Model]], clauses: str, *values: Any) -> list[tuple[Any, ...]]:
    """An instance of each model for each row, or None where an outer join has found nothing."""
    tables = list(map(_table, models))
    columns = ", ".join(table.columns for table in tables)
    found = rows(f"SELECT {columns} FROM {models[0]._meta.db_table} {clauses}", *values)
    return [tuple(table.take_from(cells) for table in tables) for cells in map(list, found)]


def places(count: int) -> str:
    return ", ".join(["%s"] * count)


def row_lock(of: str = "") -> str:
    """None is needed on SQLite, where a transaction holds the whole database."""
    assert connection.in_atomic_block, "A lock needs a transaction."
    return f"FOR NO KEY UPDATE {of and f'OF {of}'}" if connection.vendor == "postgresql" else ""


def release_connection() -> None:
    """Call it before a long wait, so that others can have the connection. A transaction keeps its own."""
    if not connection.in_atomic_block:
        connection.close()


def _as_stored(value: Any) -> Any:
    """SQLite keeps these as text, and times in UTC."""
    if not isinstance(value, date | UUID) or connection.vendor == "postgresql":
        return value
    if isinstance(value, datetime):
        return str(value.astimezone(UTC).replace(tzinfo=None))
    return value.hex if isinstance(value, UUID) else str(value)


class _Table:
    def __init__(self, model: type[Model]) -> None:
        self._model, fields = model, model._meta.concrete_fields
        self.columns = ", ".join(f'{model._meta.db_table}."{field.column}"' for field in fields)
        self._names = [field.attname for field in fields]
        self._readers = [(index, read) for index, field in enumerate(fields) if (read := _reader(field))]

    def take_from(self, cells: list[Any]) -> Model | None:
        own, cells[:] = cells[: len(self._names)], cells[len(self._names) :]
        if own[0] is None:  # Its primary key.
            return None
        for index, read in self._readers:
            if own[index] is not None:
                own[index] = read(own[index])
        return self._model.from_db(DEFAULT_DB_ALIAS, self._names, own)


_table = cache(_Table)


def _reader(field: Any) -> Callable[[Any], Any] | None:
    """What turns the driver's value into the field's, if they can differ."""
    if hasattr(field, "from_db_value"):
        return lambda value: field.from_db_value(value, None, connection)
    if isinstance(field, DateTimeField):
        return lambda value: value if value.tzinfo else value.replace(tzinfo=UTC)
    stored_as = field.target_field if field.is_relation else field
    return stored_as.to_python if isinstance(stored_as, BooleanField | UUIDField) else None
