"""Whether other processes have the shop open, for the commands that must be alone with it."""

import time
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

from assistant.plumbing.pooler import is_behind_a_pooler

_OTHERS = """
    SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
    AND application_name = current_setting('application_name') AND backend_type = 'client backend'
"""


def marked_as_served() -> AbstractContextManager[Any]:
    """An embedded shop's web process holds this for as long as it runs."""
    with suppress(Timeout):
        if not settings.DATABASE_URL:
            return FileLock(settings.SERVING_LOCK, timeout=0).acquire()
    return nullcontext()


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
        if is_behind_a_pooler(session):  # It keeps sessions for clients that have left, so wait for a sweep.
            with session.transaction():  # Which keeps this session from the others.
                time.sleep(settings.SWEEP_SECONDS + 1)
                active = session.execute(f"{_OTHERS} AND (state <> 'idle' OR state_change > now())")
                return bool(active.fetchone())
        for _attempt in range(20):  # Our own connections take a moment to go.
            if not session.execute(_OTHERS).fetchone():
                return False
            time.sleep(0.05)
    return True


def refuse_while_running() -> None:
    if is_shop_running():
        raise CommandError(_("Comptoir is running: stop all its processes first."))
