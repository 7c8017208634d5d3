"""Whether other processes have the shop open, for the commands that must be alone with it."""

import time

import psycopg
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

_OTHERS = """
    SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
    AND application_name = current_setting('application_name') AND backend_type = 'client backend'
"""


def is_shop_running() -> bool:
    if not settings.DATABASE_URL:
        try:
            with FileLock(settings.SERVING_LOCK, timeout=0):
                return False
        except Timeout:
            return True
    connection.close()
    connection.close_pool()  # type: ignore[attr-defined]
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as session:
        for _attempt in range(20):  # Our own connections take a moment to go.
            if not session.execute(_OTHERS).fetchone():
                return False
            time.sleep(0.05)
    return True


def refuse_while_running() -> None:
    if is_shop_running():
        advice = _("Comptoir is running: stop all its processes first.")
        if settings.DATABASE_URL:
            advice += " " + _("A pooler keeps their connections open, so restart it too.")
        raise CommandError(advice)
