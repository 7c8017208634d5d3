"""Finds and writes many rows of one table at once.

Django spends longer preparing a value than PostgreSQL does storing it, so there the rows go as one JSON list.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import orjson
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import F, Lookup, Model, Q, QuerySet

Values = Mapping[str, Any]  # A row, by its fields' attribute names. The rows of one call may lack some.
_Row = TypeVar("_Row", bound=Model)


class _IsAnyOf(Lookup):
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} = ANY(%s)", (*parameters, self.rhs)


def among(field_name: str, values: Iterable[int] | Iterable[str]) -> Q:
    """The same filter as `field__in`, with one parameter for the whole list."""
    if (listed := list(values)) and connection.vendor == "postgresql":
        # The driver would look at each id's type, which takes longer than the query.
        array = f"{{{_as_json(listed)[1:-1]}}}" if isinstance(listed[0], int) else listed
        return Q(_IsAnyOf(F(field_name), array))
    return Q(**{f"{field_name}__in": listed})


def insert(model: type[Model], rows: Sequence[Values]) -> None:
    """Insert the rows in the order given. A field's default is worked out once for all that lack it."""
    if rows:
        _insert(model, rows)


def update(model: type[Model], rows: Sequence[Values]) -> None:
    """Each row has its primary key, and the same other fields."""
    key, table = model._meta.pk.attname, model._meta.db_table
    if not rows or connection.vendor != "postgresql":
        for row in rows:
            values = {name: value for name, value in row.items() if name != key}
            model._default_manager.filter(pk=row[key]).update(**values)
        return
    changes = ", ".join(f'"{name}" = given."{name}"' for name in rows[0] if name != key)
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {table} SET {changes} FROM json_populate_recordset(NULL::{table}, %s) AS given "
            # The list of keys keeps the planner on the index, whatever it believes of a growing table.
            f'WHERE {table}."{key}" = given."{key}" AND {table}."{key}" = ANY(%s)',
            [_as_json(rows), [row[key] for row in rows]],
        )


def create_missing(
    stored: QuerySet, key: str, values: Collection[str], row_for: Callable[[str], Values]
) -> dict[str, int]:
    """Insert a row for each of the values of a unique `key` that is not in `stored`, and give their ids.

    Every caller inserts in the same order, so two callers that then `lock` the other rows cannot deadlock.
    """
    known = stored.filter(among(key, values)).values_list(key, flat=True)
    missing = [
        row_for(value)
        for value in sorted(set(values).difference(known), key=lambda value: (len(value), value))
    ]
    if not missing:
        return {}
    if connection.vendor == "postgresql":
        return dict(_insert(stored.model, missing, f'ON CONFLICT DO NOTHING RETURNING "{key}", id'))
    _insert(stored.model, missing)  # SQLite has one writer at a time, so none can have been taken.
    return dict(stored.filter(among(key, (row[key] for row in missing))).values_list(key, "id"))


def lock(stored: QuerySet, key: str, values: Collection[str]) -> QuerySet:
    return stored.filter(among(key, values)).select_for_update(no_key=True).order_by("pk")


def as_stored(model: type[_Row], rows: Iterable[Values]) -> list[_Row]:
    """Instances of rows that `create_missing` has inserted, made as a query makes them, which is quicker."""
    blank = model()
    defaults = {field.attname: getattr(blank, field.attname) for field in model._meta.concrete_fields}
    return [model.from_db(DEFAULT_DB_ALIAS, defaults, list({**defaults, **row}.values())) for row in rows]


def _insert(model: type[Model], rows: Sequence[Values], ending: str = "") -> list[Any]:
    meta, blank = model._meta, model()
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    defaults = {field.attname: field.pre_save(blank, True) for field in fields}
    table, columns = meta.db_table, ", ".join(f'"{field.column}"' for field in fields)
    statement = f"INSERT INTO {table} ({columns})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            given = f"json_populate_recordset(json_populate_record(NULL::{table}, %s), %s)"
            parameters = [_as_json(defaults), _as_json(rows)]
            cursor.execute(f"{statement} SELECT {columns} FROM {given} {ending}", parameters)
        else:
            filled = (defaults | dict(row) for row in rows)
            values = [[f.get_db_prep_save(row[f.attname], cursor.db) for f in fields] for row in filled]
            cursor.executemany(f"{statement} VALUES ({', '.join(['%s'] * len(fields))})", values)
        return list(cursor.fetchall()) if cursor.description else []


def _as_json(values: object) -> str:
    return orjson.dumps(values).decode()
