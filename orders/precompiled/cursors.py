"""Runs SQL through Django's connection. On PostgreSQL, each text keeps its cursor and its plan."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any
from uuid import UUID

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections

_TIMESTAMP = psycopg.postgres.types["timestamptz"].oid
_LOAD_TIMESTAMP: Any = psycopg.adapters.get_loader(_TIMESTAMP, psycopg.pq.Format.TEXT)


def current_database() -> Any:
    return connections[DEFAULT_DB_ALIAS]


def execute(database: Any, sql: str, parameters: Sequence[Any]) -> Any:
    """The driver's cursor. Read it before running the same SQL again."""
    if database.vendor != "postgresql" or database.queries_logged:  # The log needs the values in the SQL.
        wrapped = database.cursor()
    else:
        database.ensure_connection()
        with database.wrap_database_errors:
            sql, cursor = _kept_cursor(database.connection, sql)
        wrapped = database.make_cursor(cursor)  # For Django's errors and transaction checks.
    wrapped.execute(sql, parameters)
    return wrapped.cursor


def as_parameter(database: Any, value: Any) -> Any:
    if isinstance(value, datetime):
        return database.ops.adapt_datetimefield_value(value)
    if isinstance(value, date):
        return database.ops.adapt_datefield_value(value)
    return value.hex if isinstance(value, UUID) and not database.features.has_native_uuid_field else value


def _kept_cursor(connection: psycopg.Connection, sql: str) -> tuple[str, psycopg.Cursor]:
    """With the very string that it first ran, by which it knows that it can keep its decoders."""
    kept: dict[str, tuple[str, psycopg.Cursor]] = vars(connection).setdefault("kept_cursors", {})
    if not kept:
        connection.prepare_threshold = None if is_behind_a_pooler(connection) else 0
    if sql not in kept:
        cursor = psycopg.Cursor(connection)
        cursor.adapters.register_loader(_TIMESTAMP, _LOAD_TIMESTAMP)  # In C, unlike Django's. Both give UTC.
        kept[sql] = sql, cursor
    return kept[sql]


def is_behind_a_pooler(connection: psycopg.Connection) -> bool:
    """PgBouncer makes up a process id, and may hand each transaction a connection that has no plans."""
    return connection.execute("SELECT pg_backend_pid()").fetchone() != (connection.info.backend_pid,)
