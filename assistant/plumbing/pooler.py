from psycopg import Connection


def is_behind_a_pooler(session: Connection) -> bool:
    """PgBouncer makes up a process id, and may hand each transaction another session."""
    return session.execute("SELECT pg_backend_pid()").fetchone() != (session.info.backend_pid,)
