import secrets
import shutil
import sqlite3
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.utils.translation import gettext as _

from assistant.models import Entry


class Command(BaseCommand):
    help = "Copy the embedded data folder, consistently, even while it is served. The copy is a data folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="a folder that does not exist yet")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        if settings.DATABASE_URL:
            raise CommandError(_("DATABASE_URL is set: back PostgreSQL up with pg_dump."))
        if not Entry.objects.exists() and not User.objects.exists():  # As when a job runs from elsewhere.
            message = _("There is no embedded shop in %(folder)s. Set COMPTOIR_DATA_DIR to its data folder.")
            raise CommandError(message % {"folder": settings.DATA_DIR})
        folder = folder.resolve()
        if folder.exists() or folder.is_relative_to(settings.DATA_DIR):
            raise CommandError(_("Name a new folder, outside the data folder."))
        # Under another name until it is whole, so that half a backup never passes for one.
        unfinished = folder.with_name(f"{folder.name}.unfinished-{secrets.token_hex(4)}")
        try:
            _copy_data_folder(unfinished)
            unfinished.rename(folder)
        except (OSError, sqlite3.Error) as error:
            shutil.rmtree(unfinished, ignore_errors=True)
            raise CommandError(_("The backup failed: %(cause)s") % {"cause": error}) from None
        self.stdout.write(
            _("Backed up to %(folder)s. It holds secrets: keep it private.") % {"folder": folder}
        )


def _copy_data_folder(target: Path) -> None:
    name = Path(connection.settings_dict["NAME"]).name
    target.mkdir(mode=0o700, parents=True)
    left_out = shutil.ignore_patterns(f"{name}*", "*.lock", "demo", "models")
    shutil.copytree(settings.DATA_DIR, target, ignore=left_out, dirs_exist_ok=True)
    target.chmod(0o700)
    connection.ensure_connection()
    with closing(sqlite3.connect(target / name)) as copy:
        connection.connection.backup(copy)
