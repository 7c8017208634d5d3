from collections.abc import Iterator
from typing import Any

from django.db.models import Model, QuerySet


def in_batches(rows: QuerySet[Any], size: int) -> Iterator[list[Any]]:
    """By primary key, a short query at a time."""
    batch: list[Model] = list(rows.order_by("pk")[:size])
    while batch:
        yield batch
        batch = list(rows.order_by("pk").filter(pk__gt=batch[-1].pk)[:size])
