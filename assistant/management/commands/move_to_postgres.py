from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection, connections, transaction
from django.db.models import AutoField, Model
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

from assistant.audit import losses
from assistant.audit.verification import BrokenLog, verify
from assistant.management.backups.manifest import holds_a_shop
from assistant.models import Attachment, AuditKey, Rules

SOURCE = "embedded"


class Command(BaseCommand):
    help = "Copy the embedded shop in COMPTOIR_DATA_DIR into the empty PostgreSQL database at DATABASE_URL."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.DATABASE_URL:
            raise CommandError(_("Set DATABASE_URL to the empty PostgreSQL database to move to."))
        if not settings.EMBEDDED_DATABASE["NAME"].exists():
            message = _("There is no embedded shop in %(folder)s. Set COMPTOIR_DATA_DIR to its data folder.")
            raise CommandError(message % {"folder": settings.DATA_DIR})
        try:
            with FileLock(settings.SERVING_LOCK, timeout=0):
                found = _move()
        except Timeout:
            message = _("Stop “comptoir serve” first: what it wrote meanwhile would be lost.")
            raise CommandError(message) from None
        settings.MOVED_MARKER.touch()
        done = _(
            "The shop is in PostgreSQL, and its audit log verifies (entries: %(entries)s). "
            "Give every process the same secrets; those that were generated are in %(folder)s."
        )
        self.stdout.write(done % {"entries": found["entries"], "folder": settings.DATA_DIR / "secrets"})
        if unvouched := found.get("unvouched"):
            self.stdout.write(losses.in_words(unvouched))


def _move() -> dict[str, Any]:
    with_defaults = connections.configure_settings({"default": settings.EMBEDDED_DATABASE})
    connections.settings[SOURCE] = with_defaults["default"]
    for database in ("default", SOURCE):
        call_command("migrate", database=database, verbosity=0, interactive=False)
    tables = [table for table in apps.get_models(include_auto_created=True) if not table._meta.proxy]
    # One transaction on each side: the source cannot change, and a failure leaves the target empty.
    with transaction.atomic(SOURCE), transaction.atomic(), connection.cursor() as cursor:
        if holds_a_shop():
            raise CommandError(_("The PostgreSQL database already holds a shop. Name an empty one."))
        for first_rows in (Group.permissions.through, Group, Permission, ContentType, Rules, AuditKey):
            cursor.execute(f"DELETE FROM {first_rows._meta.db_table}")
        for table in tables:
            _copy(table, cursor)
            if isinstance(key := table._meta.pk, AutoField):  # New rows must be numbered after these.
                name, column = table._meta.db_table, key.column
                sequence = f"pg_get_serial_sequence('{name}', '{column}')"
                cursor.execute(f"SELECT setval({sequence}, max({column})) FROM {name}")
        try:
            return verify().findings
        except BrokenLog as error:
            message = _("Nothing was moved, since the audit log does not verify. %(fault)s")
            raise CommandError(message % {"fault": error}) from None


def _copy(table: type[Model], cursor: Any) -> None:
    """By COPY, since saving a model would set its automatic dates anew."""
    fields = table._meta.concrete_fields
    columns = ", ".join(f'"{field.column}"' for field in fields)
    rows = table._base_manager.using(SOURCE).values_list(*(field.attname for field in fields))
    with cursor.copy(f"COPY {table._meta.db_table} ({columns}) FROM STDIN") as copy:
        for row in rows.iterator(10 if table is Attachment else 2000):  # A file can take megabytes.
            copy.write_row(
                [field.get_db_prep_save(value, connection) for field, value in zip(fields, row, strict=True)]
            )
