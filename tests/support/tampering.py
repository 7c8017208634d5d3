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


@transaction.atomic
def empty_the_shop():
    """Between tests. Django's own flush would meet the guards, and is slow."""
    remove_guards()
    with connection.cursor() as cursor:
        for table in set(connection.introspection.django_table_names()) - _KEPT:
            cursor.execute(f"DELETE FROM {table}")
    Rules.objects.create()
    transaction.on_commit(lambda: install_guards("default"))
