from typing import Any

from django.db.backends.postgresql import base
from psycopg import OperationalError
from psycopg_pool import ConnectionPool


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
