import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, connection
from django.utils.translation import gettext as _

from assistant import gate
from assistant.audit import losses
from assistant.audit.verification import BrokenLog, verify
from assistant.integrations.shop.settlement_steps import doubt_restored_steps
from assistant.management import shop_secrets
from assistant.management.backups import embedded, postgresql
from assistant.management.backups.manifest import Manifest
from assistant.management.other_processes import refuse_while_running


class Command(BaseCommand):
    help = "Put a backup in place, whole or not at all, bring it up to date, and verify its audit log."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="one that `backup` made")
        parser.add_argument("--replace", action="store_true", help="delete the shop that is there now")
        parser.add_argument("--other-keys", action="store_true", help="even without the keys that it had")

    def handle(self, *args: Any, folder: Path, replace: bool, other_keys: bool, **options: Any) -> None:
        try:
            _restore(folder.resolve(), replace=replace, other_keys=other_keys)
        except (CommandError, OSError, sqlite3.Error, psycopg.Error, DatabaseError) as error:
            raise CommandError(_("Nothing was restored. %(cause)s") % {"cause": error}) from None
        self.stdout.write(_("Restored from %(folder)s.") % {"folder": folder})
        if key_fault := shop_secrets.audit_key_fault():
            self.stderr.write(key_fault)
            return
        try:
            found = verify().findings
        except BrokenLog as fault:
            message = _("The shop is restored, but its audit log does not verify. %(fault)s")
            raise CommandError(message % {"fault": fault}) from None
        self.stdout.write(losses.summary(found))


def _restore(folder: Path, *, replace: bool, other_keys: bool) -> None:
    contents = Manifest.read(folder)
    if contents.database != connection.vendor:
        raise CommandError(
            _("This backup is of SQLite. Restore it without DATABASE_URL, then run move_to_postgres.")
            if settings.DATABASE_URL
            else _("This is a backup of PostgreSQL. Set DATABASE_URL.")
        )
    target = postgresql if settings.DATABASE_URL else embedded
    if target.is_occupied() and not replace:
        raise CommandError(
            _("There is a shop here already. To delete it and restore the backup, add --replace.")
        )
    refuse_while_running()

    def finish() -> None:
        """On the restored database, before it takes the shop's place."""
        if not other_keys:
            contents.check_secrets()
        gate.doubt_the_unsent()
        doubt_restored_steps()

    target.restore(folder, contents, finish)
