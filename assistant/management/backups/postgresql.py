"""Rows go out and in by COPY, and the migrations rebuild the tables.

pg_dump would have to match the server's version, writes what only a superuser can restore, and leaves its
settings in a pooler's sessions.
"""

import gzip
import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils.translation import gettext as _
from psycopg import sql

from assistant.audit.sealing_key import rows_if_any
from assistant.management.backups import manifest
from assistant.management.backups.manifest import Manifest, Table
from assistant.plumbing import secret_files

_PIECE_BYTES = 2**20
_TAKE_YOUR_TIME = "SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0"
_COLUMNS = """
    SELECT column_name FROM information_schema.columns
    WHERE table_schema = current_schema() AND table_name = %s AND is_generated = 'NEVER'
    ORDER BY ordinal_position
"""
_SEQUENCES = """
    SELECT sequencename, last_value FROM pg_sequences
    JOIN pg_depend ON classid = 'pg_class'::regclass AND refclassid = classid
        AND objid = to_regclass(quote_ident(sequencename))
    JOIN pg_class owner ON owner.oid = refobjid
    WHERE schemaname = current_schema() AND last_value IS NOT NULL AND owner.relname = ANY(%s)
"""

is_occupied = manifest.holds_a_shop


def save(folder: Path, contents: Manifest) -> None:
    (folder / "tables").mkdir()
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        cursor.execute(_TAKE_YOUR_TIME)
        contents.migrations = cursor.execute("SELECT app, name FROM django_migrations").fetchall()
        for name in _our_tables():
            columns = [column for (column,) in cursor.execute(_COLUMNS, [name]).fetchall()]
            path = _file_of(name, folder)
            with gzip.open(path, "wb", 1) as file, _copying(cursor, name, columns, "TO STDOUT") as rows:
                file.writelines(rows)
            contents.tables[name] = Table(columns, _digest(path))
        # Not the highest id: the log may name a row that was deleted, whose id must not be given again.
        contents.sequences = dict(cursor.execute(_SEQUENCES, [list(contents.tables)]).fetchall())
    for name in secret_files.SETTINGS:
        if not secret_files.in_environment(name):
            (folder / "secrets").mkdir(mode=0o700, exist_ok=True)
            shutil.copy2(secret_files.path_of(name, settings.DATA_DIR), folder / "secrets")


def restore(folder: Path, contents: Manifest, finish: Callable[[], None]) -> None:
    manifest.check_migrations(contents.migrations)
    for name, table in contents.tables.items():
        path = _file_of(name, folder)
        if not path.is_file() or _digest(path) != table.sha256:
            raise manifest.damaged(path.name)
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(_TAKE_YOUR_TIME)
        try:
            cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
        except DatabaseError as error:
            message = _("Have a superuser run “CREATE EXTENSION vector” in this database first (%(cause)s).")
            raise CommandError(message % {"cause": " ".join(str(error).split())}) from None
        _make_empty_tables(cursor, contents)
        cursor.execute("SET CONSTRAINTS ALL DEFERRED")  # Migrations leave some immediate.
        for name, table in contents.tables.items():
            path = _file_of(name, folder)
            with gzip.open(path) as file, _copying(cursor, name, table.columns, "FROM STDIN") as rows:
                while piece := file.read(_PIECE_BYTES):
                    rows.write(piece)
        for name, last in contents.sequences.items():
            cursor.execute("SELECT setval(quote_ident(%s), %s)", [name, last])
        cursor.execute(sql.SQL("ANALYZE {}").format(_names(list(contents.tables))).as_string())
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # A table with checks pending cannot be altered.
        call_command("migrate", verbosity=0, interactive=False)
        finish()


def _make_empty_tables(cursor: Any, contents: Manifest) -> None:
    """Make the tables as the backup's release had them."""
    if tables := _our_tables():  # Without CASCADE, so that nothing of the shop's own goes with them.
        cursor.execute(sql.SQL("DROP TABLE {}").format(_names(tables)).as_string())
    cursor.execute("DROP FUNCTION IF EXISTS comptoir_letters")
    others = set(connection.introspection.table_names())
    executor = MigrationExecutor(connection)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [step for step in whole if (step[0].app_label, step[0].name) in contents.migrations]
    executor.migrate(None, plan)
    if set(connection.introspection.table_names()) - others != contents.tables.keys():
        raise manifest.damaged(manifest.NAME)
    cursor.execute(sql.SQL("TRUNCATE {}").format(_names(list(contents.tables))).as_string())


def _our_tables() -> list[str]:
    """Found by content type, which knows any release's tables. A shop's own may share our prefix."""
    ours = {f"{kind.app_label}_{kind.model}" for kind in rows_if_any(ContentType)}
    ours |= {"django_migrations", *connection.introspection.django_table_names()}
    return sorted(ours.intersection(connection.introspection.table_names()))


def _copying(cursor: Any, table: str, columns: list[str], direction: str) -> Any:
    statement = sql.SQL("COPY {} ({}) {}").format(_names([table]), _names(columns), sql.SQL(direction))
    return cursor.copy(statement)


def _names(names: list[str]) -> sql.Composed:
    return sql.SQL(", ").join(map(sql.Identifier, names))


def _file_of(table: str, folder: Path) -> Path:
    return folder / "tables" / f"{table}.tsv.gz"


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
