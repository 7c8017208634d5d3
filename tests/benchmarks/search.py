"""HNSW against an exact scan, over seeded, clustered vectors on PostgreSQL: `make bench-search`."""

import argparse
import statistics
import time
from contextlib import closing

import numpy as np
from django.core.management import call_command
from django.db import connection, transaction

from assistant.knowledge.help import nearest, search
from assistant.models import Embedding, Passage
from tests.support.environment import ON_POSTGRESQL
from tests.support.help import add_article
from tests.support.servers import PostgreSQL

DIMENSIONS, CLUSTERS, QUERIES = 384, 200, 100
SPACE = f"bench_{DIMENSIONS}"


def clustered(count, random):
    """Two vectors of one cluster have a cosine of about 0.5, and vary along 32 directions of its own."""
    fixed = np.random.default_rng(0)
    centres, axes = fixed.normal(size=(CLUSTERS, DIMENSIONS)), fixed.normal(size=(CLUSTERS, 32, DIMENSIONS))
    clusters = random.integers(CLUSTERS, size=count)
    vectors = np.array([centres[each] + random.normal(size=32) @ axes[each] / 32**0.5 for each in clusters])
    vectors += 0.2 * random.normal(size=vectors.shape)
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def timed(search, queries):
    results, seconds = [], []
    for query in queries:
        started = time.perf_counter()
        results.append(search(query))
        seconds.append(time.perf_counter() - started)
    return results, statistics.median(seconds) * 1000


def bench(count):
    random, most = np.random.default_rng(1), search.CANDIDATES * search.VECTORS_PER_PASSAGE
    article = add_article("a", "A", "Text.")
    passages = Passage.objects.bulk_create((Passage(article=article) for _ in range(count)), batch_size=5000)
    pairs = zip(passages, clustered(count, random), strict=True)
    rows = (Embedding(space=SPACE, passage=passage, kind="text", vector=vector) for passage, vector in pairs)
    Embedding.objects.bulk_create(rows, batch_size=2000)
    cursor, started = connection.cursor(), time.monotonic()
    cursor.execute("SET maintenance_work_mem = '512MB'")
    with transaction.atomic():
        nearest.keep_indexes([SPACE])
    print(f"{count:,} vectors; index built in {time.monotonic() - started:.0f} s")
    cursor.execute("VACUUM ANALYZE")

    def exact(query):
        value = Embedding._meta.get_field("vector").get_db_prep_value(query, connection)
        scan = "SELECT passage_id FROM assistant_embedding ORDER BY vector <#> %s::vector LIMIT %s"
        return [row[0] for row in cursor.execute(scan, [value, most]).fetchall()]

    queries = clustered(QUERIES, random)
    for _round in range(2):  # The first fills the caches.
        truths, exact_ms = timed(exact, queries)
        results, index_ms = timed(lambda query: nearest.nearest_passages(SPACE, query, most, None), queries)
    print(f"exact scan {exact_ms:.1f} ms, HNSW {index_ms:.1f} ms: {exact_ms / index_ms:.1f} times faster")
    for top in (10, most):
        shared = [
            len({*truth[:top]} & {*result[:top]}) for truth, result in zip(truths, results, strict=True)
        ]
        print(f"recall of the nearest {top}: {statistics.mean(shared) / top:.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vectors", type=int, default=100_000)
    count = parser.parse_args().vectors
    assert ON_POSTGRESQL, "Set COMPTOIR_TEST_DATABASE=postgresql"
    with closing(PostgreSQL()) as server:
        connection.settings_dict.update(PORT=server.port, NAME=server.new_database())
        call_command("migrate", verbosity=0)
        bench(count)


if __name__ == "__main__":
    main()
