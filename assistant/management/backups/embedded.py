"""The backup of an embedded shop is a data folder."""

import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.utils.translation import gettext as _
from filelock import FileLock

from assistant.management.backups import manifest
from assistant.management.backups.manifest import Manifest
from assistant.plumbing import secret_files

_DATABASE = settings.DATABASE_FILE_NAME
_JOURNALS = [f"{_DATABASE}-{suffix}" for suffix in ("wal", "shm", "journal")]
_LEFT_OUT = ("*.lock", "demo", "models", "restoring-*", manifest.NAME, settings.MOVED_MARKER.name)


def save(folder: Path, _contents: Manifest) -> None:
    left_out = shutil.ignore_patterns(f"{_DATABASE}*", *_LEFT_OUT)
    shutil.copytree(settings.DATA_DIR, folder, ignore=left_out, dirs_exist_ok=True)
    folder.chmod(0o700)
    connection.ensure_connection()
    with closing(sqlite3.connect(folder / _DATABASE)) as copy:
        connection.connection.backup(copy)


def is_occupied() -> bool:
    try:
        return (settings.DATA_DIR / _DATABASE).exists() and manifest.holds_a_shop()
    except DatabaseError:  # What cannot be read may still be mended.
        return True


def restore(folder: Path, _contents: Manifest, finish: Callable[[], None]) -> None:
    """Restore into a copy first, inside the data folder so that it can be renamed into place."""
    if settings.DATA_DIR.is_relative_to(folder):
        raise CommandError(_("Name a backup, not the data folder."))
    if (folder / "demo-shop").exists() != settings.DEMO:  # The demo's logins must never reach a real shop.
        raise CommandError(_("The demo's backups are restored with --demo, and no others are."))
    with (
        FileLock(settings.DATA_DIR / "setup.lock"),  # No command starts meanwhile.
        tempfile.TemporaryDirectory(prefix="restoring-", dir=settings.DATA_DIR) as workplace,
    ):
        new, old = Path(workplace, "new"), Path(workplace, "old")
        if (ours := settings.DATA_DIR / "secrets").is_dir():  # Those that the backup lacks are kept.
            shutil.copytree(ours, new / "secrets")
        shutil.copytree(folder, new, ignore=shutil.ignore_patterns(*_LEFT_OUT), dirs_exist_ok=True)
        for path in (new, *new.rglob("*")):  # A backup is often kept read-only, or on a disk without rights.
            path.chmod(0o700 if path.is_dir() else 0o600)
        _check_database(new / _DATABASE)
        with _opened(new):
            call_command("migrate", verbosity=0, interactive=False)
            finish()
        manifest.flush(new)  # The old shop is about to be deleted.
        old.mkdir()
        _swap(new, old)


def _check_database(path: Path) -> None:
    try:
        with closing(sqlite3.connect(path)) as database:
            if not path.stat().st_size or database.execute("PRAGMA integrity_check").fetchone() != ("ok",):
                raise manifest.damaged(_DATABASE)
            # SQLite reads the missing end of a last page as zeros.
            if path.stat().st_size % database.execute("PRAGMA page_size").fetchone()[0]:
                raise manifest.damaged(_DATABASE)
            has_migrations = "SELECT 1 FROM sqlite_master WHERE name = 'django_migrations'"
            if not database.execute(has_migrations).fetchall():
                raise manifest.not_a_backup()
            manifest.check_migrations(database.execute("SELECT app, name FROM django_migrations"))
    except sqlite3.DatabaseError:
        raise manifest.damaged(_DATABASE) from None


@contextmanager
def _opened(folder: Path) -> Iterator[None]:
    """Switch to the folder's database for a while, and to its secrets for good: verification needs them."""
    for name, setting in secret_files.SETTINGS.items():
        setattr(settings, setting, secret_files.in_environment(name) or secret_files.in_file(name, folder))
    connection.close()
    ours, connection.settings_dict["NAME"] = connection.settings_dict["NAME"], folder / _DATABASE
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = ours


def _swap(new: Path, old: Path) -> None:
    names = {_DATABASE, *_JOURNALS, *(path.name for path in new.iterdir())}
    with ExitStack() as undoing:
        for source, target in ((settings.DATA_DIR, old), (new, settings.DATA_DIR)):
            for name in sorted(names):
                if (source / name).exists():
                    (source / name).rename(target / name)
                    undoing.callback((target / name).rename, source / name)
        undoing.pop_all()
