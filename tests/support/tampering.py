from django.db import connection

from assistant.audit.guards import FORBIDDEN


def remove_guards():
    """What someone with full rights on the database would do first."""
    with connection.cursor() as cursor:
        for table, verbs in FORBIDDEN.items():
            if connection.vendor == "postgresql":
                cursor.execute(f"DROP TRIGGER IF EXISTS append_only ON {table}")
            else:
                for verb in verbs:
                    cursor.execute(f"DROP TRIGGER IF EXISTS {table}_no_{verb.lower()}")
