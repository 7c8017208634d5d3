"""The passages nearest to a vector: by an exact scan when embedded, and by pgvector's HNSW on PostgreSQL."""

from collections.abc import Collection, Hashable
from functools import lru_cache

import numpy as np
from django.db import connection, transaction

from assistant.language.embedding import Vectors
from assistant.models import Embedding

SEARCH_WIDTH = 100  # HNSW's `ef_search`. `make bench-search` measures the recall that it gives.
_TABLE = Embedding._meta.db_table
_INDEX = "help_hnsw_"


def nearest_passages(space: str, vector: Vectors, most_vectors: int, stamp: Hashable) -> list[int]:
    if connection.vendor == "postgresql":
        return _from_index(space, vector, most_vectors)
    passage_ids, matrix = _all_vectors(space, stamp)
    return [passage_ids[row] for row in np.argsort(-(matrix @ vector))[:most_vectors]] if passage_ids else []


def lacks_an_index(spaces: Collection[str]) -> bool:
    return connection.vendor == "postgresql" and not _indexed_spaces().issuperset(spaces)


def keep_indexes(spaces: Collection[str]) -> None:
    """Index these vector spaces and no others. HNSW needs the vectors' size, so no migration can."""
    if connection.vendor != "postgresql":
        return
    indexed = _indexed_spaces()
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # A table with checks pending cannot be indexed.
        for space in indexed.difference(spaces):
            cursor.execute(f"DROP INDEX {_INDEX}{space}")
        for space in set(spaces) - indexed:
            cursor.execute(
                f"CREATE INDEX {_INDEX}{space} ON {_TABLE} "
                f"USING hnsw (({_sized('vector', space)}) halfvec_ip_ops) WHERE {_rows_of(space)}"
            )


def _indexed_spaces() -> set[str]:
    with connection.cursor() as cursor:
        names = connection.introspection.get_constraints(cursor, _TABLE)
    return {name.removeprefix(_INDEX) for name in names if name.startswith(_INDEX)}


@lru_cache(maxsize=1)
def _all_vectors(space: str, stamp: Hashable) -> tuple[list[int], Vectors]:
    rows = list(Embedding.objects.filter(space=space).exclude(passage=None).values_list("passage", "vector"))
    return [row[0] for row in rows], np.array([row[1] for row in rows], dtype=np.float32)


@transaction.atomic
def _from_index(space: str, vector: Vectors, most_vectors: int) -> list[int]:
    value = Embedding._meta.get_field("vector").get_db_prep_value(vector, connection)
    with connection.cursor() as cursor:
        cursor.execute(f"SET LOCAL hnsw.ef_search = {max(SEARCH_WIDTH, most_vectors)}")
        cursor.execute(
            f"SELECT passage_id FROM {_TABLE} WHERE {_rows_of(space)} "
            f"ORDER BY {_sized('vector', space)} <#> {_sized('%s', space)} LIMIT %s",
            [value, most_vectors],
        )
        return [passage_id for (passage_id,) in cursor.fetchall()]


def _sized(expression: str, space: str) -> str:
    """Half precision halves the index, and lets it take 4,000 dimensions."""
    return f"{expression}::halfvec({int(space.rpartition('_')[2])})"


def _rows_of(space: str) -> str:
    """Written out, so that the planner sees that the partial index applies. A space is hex and digits."""
    return f"space = '{space}' AND passage_id IS NOT NULL"
