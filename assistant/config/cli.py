"""The `comptoir` command: Django's own, with a database that is ready or a message that says why not."""

import atexit
import gc
import logging
import os
import ssl
import sys
from importlib.metadata import version

import django
import psycopg
import redis
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from assistant.config.environment import WrongSetting
from assistant.language.guided.training import train_ahead
from assistant.plumbing import broker

_NEED_NO_DATABASE = {
    *("help", "--help", "-h", "check"),
    *("makemigrations", "makemessages", "compilemessages"),
}
_NEED_NO_TABLES = {
    *("migrate", "showmigrations", "sqlmigrate", "dbshell"),
    *("move_to_postgres", "backup", "restore", "audit key-lost"),
}
# These seal nothing, or see to the key themselves: they are what one needs when it is missing.
_NEED_NO_SECRETS = {
    *("showmigrations", "sqlmigrate", "dbshell", "backup", "restore"),
    *("audit verify", "audit export", "audit key-lost"),
}


def main() -> None:
    _collect_garbage_less_often()
    arguments = sys.argv[1:]
    if arguments[:1] in (["version"], ["--version"]):  # Django would give its own.
        print(version("comptoir"))
        return
    # The demo has a data folder of its own, so the flag must be known before the settings are read.
    if "--demo" in arguments:
        arguments.remove("--demo")
        os.environ["COMPTOIR_DEMO"] = "1"
    os.environ["DJANGO_SETTINGS_MODULE"] = "assistant.config.settings"
    try:
        if arguments[:1] == ["serve"] and not settings.REDIS_URL:
            train_ahead()
        django.setup()
        if arguments and arguments[0] not in _NEED_NO_DATABASE and "--help" not in arguments:
            prepare = _check_postgresql if settings.DATABASE_URL else _prepare_sqlite
            prepare(" ".join(arguments[: 2 if arguments[0] == "audit" else 1]))
        if settings.REDIS_URL and arguments[:1] in (["serve"], ["worker"], ["beat"]):
            _check_redis()
    except ImproperlyConfigured as error:
        sys.exit(f"Comptoir cannot start. {error}")
    try:
        execute_from_command_line(["comptoir", *arguments])
    except BrokenPipeError:  # As with `| head`. Python would meet it again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _collect_garbage_less_often() -> None:
    """With Python's defaults, a quarter of a command's time goes to scanning the modules that it imports."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _prepare_sqlite(command: str) -> None:
    if command == "restore":  # The file that it replaces may be beyond opening.
        return
    with FileLock(settings.DATA_DIR / "setup.lock"):
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA journal_mode=WAL")
        _prepare_shop(command)


def _check_postgresql(command: str) -> None:
    try:  # Not through the pool, which would only say that it timed out.
        psycopg.connect(**connection.get_connection_params()).close()
    except psycopg.Error as error:
        cause = " ".join(str(error).split())
        raise WrongSetting("DATABASE_URL", f"check it, and that PostgreSQL is running ({cause})") from None
    _prepare_shop(command)
    connection.close()
    connection.close_pool()  # type: ignore[attr-defined]  # Beat, for one, never needs it again.


def _prepare_shop(command: str) -> None:
    from assistant.management import shop_secrets  # noqa: PLC0415 - it needs the apps to be ready

    needs_secrets, needs_tables = command not in _NEED_NO_SECRETS, command not in _NEED_NO_TABLES
    if needs_secrets:  # First, so that an upgrade that is refused has changed nothing.
        shop_secrets.check_secrets()
    if needs_tables and _lacks_migrations():
        if settings.DATABASE_URL:
            raise WrongSetting("DATABASE_URL", "this database is not up to date. Run: comptoir migrate")
        call_command("migrate", verbosity=0, interactive=False)
    if needs_secrets and needs_tables:
        shop_secrets.remember_audit_key()


def _check_redis() -> None:
    """A Redis that is down may come back, so only one that says no stops the start."""
    try:
        broker.client().ping()
    except (redis.AuthenticationError, redis.ResponseError) as error:
        raise WrongSetting("REDIS_URL", f"check its password and database number ({error})") from None
    except redis.RedisError as error:
        if isinstance(refusal := error.__context__, ssl.SSLCertVerificationError):
            fix = "Use the host name that it bears, and name a private authority with ?ssl_ca_certs=FILE"
            cause = f"its certificate is refused ({refusal.verify_message})"
            raise WrongSetting("REDIS_URL", f"{cause}. {fix}") from None
        logging.getLogger(__name__).warning("Redis is not answering at REDIS_URL; starting without it")


def _lacks_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
