"""Takes deleted text out of SQLite's own files. PostgreSQL reuses its space after its own vacuum."""

import logging

from django.db import DatabaseError, connection
from django.utils.translation import gettext_lazy as _

logger = logging.getLogger(__name__)

NOT_CLEARED = _(
    "The customer is erased, but the database's file could not be rewritten, and may keep fragments. "
    "Check the disk space, then run: comptoir customer erase EMAIL --yes"
)
CONVERSATION_NOT_CLEARED = _(
    "The conversation is erased, but the database's file could not be rewritten, and may keep fragments. "
    "Check the disk space, then run: comptoir conversation erase ID --yes"
)


def overwrite_what_is_deleted() -> None:
    """On this connection, from now on. Some builds of SQLite do so anyway."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA secure_delete=ON")


def clear_files(*, rewrite: bool) -> bool:
    """Empty the journal. To `rewrite` the database also drops older copies, but every writer waits for it.

    False if that could not be done now, for a long reader or a full disk.
    """
    if connection.vendor != "sqlite":
        return True
    try:
        with connection.cursor() as cursor:
            if rewrite:
                cursor.execute("VACUUM")
            is_blocked, *_pages = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except DatabaseError as error:
        logger.warning("The database's files could not be cleared of deleted text", exc_info=error)
        return False
    return not is_blocked
