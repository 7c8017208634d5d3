"""The `comptoir` command: Django's own, with a data folder that sets itself up."""

import os
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

_NEED_NO_TABLES = {
    *("help", "--help", "-h", "version", "--version", "check"),
    *("migrate", "makemigrations", "showmigrations", "sqlmigrate", "makemessages", "compilemessages"),
}


def main() -> None:
    arguments = sys.argv[1:]
    # The demo has a data folder of its own, so the flag must be known before the settings are read.
    if "--demo" in arguments:
        arguments.remove("--demo")
        os.environ["COMPTOIR_DEMO"] = "1"
    os.environ["DJANGO_SETTINGS_MODULE"] = "assistant.config.settings"
    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(f"Comptoir cannot start. {error}")
    if arguments and arguments[0] not in _NEED_NO_TABLES:
        _migrate_embedded_database()
    execute_from_command_line(["comptoir", *arguments])


def _migrate_embedded_database() -> None:
    with FileLock(settings.DATA_DIR / "setup.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            with connection.cursor() as cursor:
                cursor.execute("PRAGMA journal_mode=WAL")
            call_command("migrate", verbosity=0, interactive=False)
