"""What a backup says of itself, and whether this installation can take it."""

import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import TypeAdapter

from assistant.audit import sealing_key
from assistant.audit.seals import fingerprint
from assistant.management.shop_secrets import value_of
from assistant.models import Entry
from assistant.plumbing.secret_files import AUDIT_KEY, SECRET_KEY, SHOP_SECRET
from orders.models import Customer

NAME = "backup.json"
FORMAT = 1


@dataclass
class Table:
    columns: list[str]
    sha256: str


@dataclass
class Manifest:
    """The log knows its own key, so `fingerprints` has the other two. The last three are PostgreSQL's."""

    database: str
    format: int = FORMAT
    release: str = ""
    made_at: str = ""
    fingerprints: dict[str, str] = field(default_factory=dict)
    migrations: list[tuple[str, str]] = field(default_factory=list)
    tables: dict[str, Table] = field(default_factory=dict)
    sequences: dict[str, int] = field(default_factory=dict)

    @classmethod
    def now(cls) -> "Manifest":
        secrets = {name: value_of(name) for name in (SECRET_KEY, SHOP_SECRET)}
        return cls(
            connection.vendor,
            release=version("comptoir"),
            made_at=timezone.now().isoformat(timespec="seconds"),
            fingerprints={name: fingerprint(value) for name, value in secrets.items() if value},
        )

    def write(self, folder: Path) -> None:
        (folder / NAME).write_text(json.dumps(asdict(self), indent=1))

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        if ".unfinished-" in folder.name:
            raise CommandError(_("This backup was interrupted before its end."))
        if not (folder / NAME).is_file():
            if (folder / settings.DATABASE_FILE_NAME).is_file():  # A bare data folder is a backup too.
                return cls("sqlite")
            if _is_from_pg_dump(folder):
                raise CommandError(
                    _("This file is from pg_dump: docs/hosting/backups-and-upgrades.md says how to load it.")
                )
            raise not_a_backup()
        try:
            found = json.loads((folder / NAME).read_bytes())
            if found["format"] > FORMAT:
                raise _too_new()
            return TypeAdapter(cls).validate_python(found)
        except (ValueError, KeyError, TypeError, RecursionError):
            raise damaged(NAME) from None

    def check_secrets(self) -> None:
        """Refuse secrets other than the backup's. Call it with the restored database open."""
        others = [] if sealing_key.is_our_key() else [AUDIT_KEY]
        others += [
            name
            for name in (SECRET_KEY, SHOP_SECRET)
            if self.fingerprints.get(name) not in (None, fingerprint(value_of(name)))
        ]
        if others:
            message = _(
                "The backup was made with other keys than these: %(names)s. Set those variables as they "
                "were; its secrets folder has any that were generated. To do without, add --other-keys."
            )
            raise CommandError(message % {"names": ", ".join(others)})


def flush(folder: Path) -> None:
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb+" if os.name == "nt" else "rb") as file:  # Windows flushes only what it may write.
            os.fsync(file.fileno())


def holds_a_shop() -> bool:
    return any(sealing_key.rows_if_any(table).exists() for table in (Entry, Customer, User))


def check_migrations(applied: Iterable[tuple[str, str]]) -> None:
    applied = set(applied)
    if ("assistant", "0001_initial") not in applied:
        raise not_a_backup()
    if applied - MigrationLoader(None).disk_migrations.keys():
        raise _too_new()


def not_a_backup() -> CommandError:
    return CommandError(_("This is not a folder that “comptoir backup” made."))


def damaged(name: str) -> CommandError:
    return CommandError(_("The backup's file %(name)s is missing, cut short or damaged.") % {"name": name})


def _too_new() -> CommandError:
    return CommandError(_("A newer release made this backup. Upgrade Comptoir first."))


def _is_from_pg_dump(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(5) == b"PGDMP"
