from contextlib import contextmanager

from django.contrib.auth.models import Group
from django.db import connection, transaction

from assistant.audit.guards import FORBIDDEN, install_guards
from assistant.models import Rules

_KEPT = {"django_content_type", "auth_permission", "auth_group", "auth_group_permissions"}


def remove_guards():
    """What someone with full rights on the database would do first."""
    with connection.cursor() as cursor:
        for table, verbs in FORBIDDEN.items():
            if connection.vendor == "postgresql":
                cursor.execute(f"DROP TRIGGER IF EXISTS append_only ON {table}")
            else:
                for verb in verbs:
                    cursor.execute(f"DROP TRIGGER IF EXISTS {table}_no_{verb.lower()}")


@contextmanager
def read_only():
    """As on a replica. Its transaction also keeps the connection from being swapped for another."""
    is_sqlite = connection.vendor == "sqlite"
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("PRAGMA query_only = ON" if is_sqlite else "SET TRANSACTION READ ONLY")
        try:
            yield
        finally:
            if is_sqlite:
                cursor.execute("PRAGMA query_only = OFF")
            transaction.set_rollback(True)


@transaction.atomic
def empty_the_shop():
    """Between tests. Django's own flush would meet the guards, and is slow."""
    deletions = [
        f"DELETE FROM {table}" for table in set(connection.introspection.django_table_names()) - _KEPT
    ]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # A replica fires no trigger: neither a guard, nor a foreign key's check for each deleted row.
            cursor.execute(";".join(["SET LOCAL session_replication_role = replica", *deletions]))
            cursor.execute("SELECT count(*) FROM pg_trigger WHERE tgname = 'append_only'")
            is_guarded = cursor.fetchone() == (len(FORBIDDEN),)
        else:
            remove_guards()
            for deletion in deletions:
                cursor.execute(deletion)
            is_guarded = False
    Group.objects.filter(permissions=None).delete()
    Rules.objects.create()
    if not is_guarded:
        transaction.on_commit(lambda: install_guards("default"))
