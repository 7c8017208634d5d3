import secrets
import shutil
import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError
from django.utils.translation import gettext as _

from assistant.management import shop_secrets
from assistant.management.backups import embedded, postgresql
from assistant.management.backups.manifest import Manifest, flush, holds_a_shop
from assistant.plumbing import secret_files


class Command(BaseCommand):
    help = "Copy the shop to a new folder, consistently, even while it is served."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="a folder that does not exist yet")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        if not holds_a_shop():  # As when a job runs from elsewhere.
            if settings.DATABASE_URL:
                raise CommandError(_("There is no shop in the database at DATABASE_URL."))
            message = _("There is no embedded shop in %(folder)s. Set COMPTOIR_DATA_DIR to its data folder.")
            raise CommandError(message % {"folder": settings.DATA_DIR})
        folder = folder.resolve()
        if folder.exists() or folder.is_relative_to(settings.DATA_DIR):
            raise CommandError(_("Name a new folder, outside the data folder."))
        # Under another name until it is whole, so that half a backup never passes for one.
        unfinished = folder.with_name(f"{folder.name}.unfinished-{secrets.token_hex(4)}")
        try:
            unfinished.mkdir(mode=0o700, parents=True)
            contents = Manifest.now()
            (postgresql if settings.DATABASE_URL else embedded).save(unfinished, contents)
            contents.write(unfinished)
            flush(unfinished)
            unfinished.rename(folder)
        except (OSError, sqlite3.Error, psycopg.Error, DatabaseError) as error:
            raise CommandError(_("The backup failed: %(cause)s") % {"cause": error}) from None
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)
        self.stdout.write(
            _("Backed up to %(folder)s. It holds secrets: keep it private.") % {"folder": folder}
        )
        if lacking := [name for name in secret_files.SETTINGS if not _holds(folder, name)]:
            message = _("It does not hold %(names)s, which a restore needs: keep a copy elsewhere.")
            self.stdout.write(message % {"names": ", ".join(lacking)})
        if key_fault := shop_secrets.audit_key_fault():
            self.stderr.write(key_fault)


def _holds(folder: Path, name: str) -> bool:
    return bool(held := secret_files.in_file(name, folder)) and held == shop_secrets.value_of(name)
