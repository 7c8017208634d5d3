from typing import Any

from django.db import Error
from django.db.backends.postgresql import base
from psycopg import OperationalError
from psycopg_pool import ConnectionPool

from assistant.plumbing.pooler import is_behind_a_pooler

# A process that freezes in a transaction must not keep its customer locked.
_IDLE_LIMIT, _IDLE_SECONDS = "idle_in_transaction_session_timeout", 60


class DatabaseWrapper(base.DatabaseWrapper):
    pool: Any  # None when Django connects to no database in particular.

    def get_new_connection(self, conn_params: Any) -> Any:
        """The pool's own check drops dead connections one by one, and sleeps longer after each."""
        connection = super().get_new_connection(conn_params)
        try:
            if self.pool:
                ConnectionPool.check_connection(connection)
        except OperationalError:
            self.pool.putconn(connection)
            self.pool.check()
            return super().get_new_connection(conn_params)
        return connection

    def set_autocommit(self, autocommit: bool, *args: Any, **kwargs: Any) -> None:
        """Django turns it off to start each transaction."""
        if autocommit or _IDLE_LIMIT in self.settings_dict["OPTIONS"].get("options", ""):
            super().set_autocommit(autocommit, *args, **kwargs)
            return
        self.ensure_connection()
        session, limit = self.connection, f"{_IDLE_LIMIT} = '{_IDLE_SECONDS}s'"
        try:
            with self.wrap_database_errors:
                # A pooler refuses this as a start-up option, and lends the session to other programs.
                if not hasattr(session, "is_shared"):
                    session.is_shared = is_behind_a_pooler(session)
                    if not session.is_shared:
                        session.execute(f"SET {limit}")
                super().set_autocommit(autocommit, *args, **kwargs)
                if session.is_shared:
                    session.execute(f"SET LOCAL {limit}")
        except Error:
            self.close()  # Or Django would take the next transaction for part of this one.
            raise
