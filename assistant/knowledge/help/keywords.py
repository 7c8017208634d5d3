"""The passages that hold a question's rarest words: by FTS5 when embedded, and by a tsvector on PostgreSQL.

Both index the same stems, made in Python, so that the two find the same.
"""

from collections.abc import Mapping

from django.db import connection

from orders import sql


def matching_passages(rarities: Mapping[str, float], most: int) -> list[int]:
    """The terms are letters and digits only, so none can be read as an operator."""
    if not rarities:
        return []
    if connection.vendor == "postgresql":
        # PostgreSQL's own ranking knows nothing of how rare a word is.
        statement = (
            "SELECT id FROM assistant_passage, unnest(%s::text[], %s::float8[]) AS asked(term, rarity), "
            "plainto_tsquery('simple', term) AS query WHERE lexemes @@ query "
            "GROUP BY id ORDER BY sum(rarity * ts_rank(lexemes, query)) DESC, id LIMIT %s"
        )
        found = sql.rows(statement, list(rarities), list(rarities.values()), most)
    else:
        statement = "SELECT rowid FROM help_keywords WHERE help_keywords MATCH %s ORDER BY rank LIMIT %s"
        found = sql.rows(statement, " OR ".join(f'"{term}"' for term in rarities), most)
    return [passage_id for (passage_id,) in found]
