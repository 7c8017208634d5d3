"""Writes many rows of one table at once.

Django spends longer preparing a value than PostgreSQL does storing it, so there the rows go as one JSON list.
"""

import json
from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Field, Model, QuerySet

_Row = TypeVar("_Row", bound=Model)


def insert(rows: Sequence[Model]) -> None:
    """In the order given. Do not count on the rows having their ids afterwards."""
    if rows and connection.vendor == "postgresql":
        _insert(rows)
    elif rows:
        type(rows[0])._default_manager.bulk_create(rows)


def update(rows: Sequence[Model], field_names: Collection[str]) -> None:
    if not rows or connection.vendor != "postgresql":
        for row in rows:
            row.save(update_fields=field_names)
        return
    meta = rows[0]._meta
    fields = [field for field in meta.concrete_fields if field.name in field_names]
    changes = ", ".join(f"{_column(field)} = given.{_column(field)}" for field in fields)
    table, key = meta.db_table, _column(meta.pk)
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {table} SET {changes} FROM json_populate_recordset(NULL::{table}, %s) AS given "
            # The list of keys keeps the planner on the index, whatever it believes of a growing table.
            f"WHERE {table}.{key} = given.{key} AND {table}.{key} = ANY(%s)",
            [_as_json(rows, [meta.pk, *fields], is_new=False), [row.pk for row in rows]],
        )


def lock_or_create(
    among: QuerySet[_Row], key: str, values: Collection[str], make: Callable[[str], _Row]
) -> tuple[dict[str, _Row], dict[str, _Row]]:
    """The rows that were there and those that were made, by their unique `key`, all locked.

    Every caller inserts before it locks, and does both in one order, so that two cannot deadlock.
    """
    known = set(among.filter(**{f"{key}__in": values}).values_list(key, flat=True))
    missing = sorted(set(values) - known, key=lambda value: (len(value), value))
    made = _insert_unless_taken({value: make(value) for value in missing}, key) if missing else {}
    others = among.filter(**{f"{key}__in": [value for value in values if value not in made]})
    return {getattr(row, key): row for row in others.select_for_update(no_key=True).order_by("pk")}, made


def _insert_unless_taken(rows: dict[str, _Row], key: str) -> dict[str, _Row]:
    if connection.vendor != "postgresql":  # SQLite has one writer at a time, so none can have been taken.
        insert(list(rows.values()))
        return rows
    inserted = {}
    for value, row_id in _insert(list(rows.values()), f"ON CONFLICT DO NOTHING RETURNING {key}, id"):
        row = inserted[value] = rows[value]
        row.pk, row._state.adding, row._state.db = row_id, False, connection.alias
    return inserted


def _insert(rows: Sequence[Model], ending: str = "") -> list[tuple[Any, ...]]:
    meta = rows[0]._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    table, columns = meta.db_table, ", ".join(map(_column, fields))
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({columns}) "
            f"SELECT {columns} FROM json_populate_recordset(NULL::{table}, %s) {ending}",
            [_as_json(rows, fields, is_new=True)],
        )
        return list(cursor.fetchall()) if cursor.description else []


def _as_json(rows: Sequence[Model], fields: Sequence[Field], *, is_new: bool) -> str:
    values = [{field.column: field.pre_save(row, is_new) for field in fields} for row in rows]
    return json.dumps(values, default=str, ensure_ascii=False)


def _column(field: Field) -> str:
    return connection.ops.quote_name(str(field.column))
