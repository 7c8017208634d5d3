"""The two databases, as Django's settings describe them."""

from pathlib import Path
from typing import Any

import environ

from assistant.config.sqlite import Connection


def sqlite(folder: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / "comptoir.sqlite3",
        # IMMEDIATE takes the write lock when a transaction starts, which stands in for row locks.
        # The timeout is for one long write, such as the rewriting of the file after an erasure.
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 300, "factory": Connection},
    }


def postgresql(url: str, *, connections: int) -> dict[str, Any]:
    database: dict[str, Any] = environ.Env.db_url_config(url, engine="assistant.config.postgresql")
    defaults = {
        "connect_timeout": 5,
        "tcp_user_timeout": 15_000,
        "application_name": "comptoir",
        "pool": {
            "min_size": 1,
            "max_size": connections,
            "timeout": 5,
            # Start afresh every few seconds, where the pool would back off for minutes.
            "reconnect_timeout": 3,
            "reconnect_failed": lambda pool: pool.check(),
        },
    }
    return database | {
        "OPTIONS": defaults | database.get("OPTIONS", {}),
        # Such a cursor outlives its transaction, after which a pooler may hand over another session.
        "DISABLE_SERVER_SIDE_CURSORS": True,
    }
