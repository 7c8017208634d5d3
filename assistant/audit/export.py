"""The log as JSON Lines or CSV, a line at a time."""

import csv
import json
from collections.abc import Iterator
from io import StringIO
from typing import Any

from assistant.audit.seals import sealed_time
from assistant.audit.verification import in_batches
from assistant.models import ERASED, Entry

COLUMNS = (
    *("id", "chain", "position", "at", "event", "actor_kind", "actor_id", "customer_id", "request_id"),
    *("idempotency_key", "data", "content", "digest", "seal"),
)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_json_lines() -> Iterator[str]:
    return (json.dumps(row) + "\n" for row in _rows())


def as_csv() -> Iterator[str]:
    yield _csv_line(COLUMNS)
    yield from (_csv_line([_cell(row[column]) for column in COLUMNS]) for row in _rows())


def _rows() -> Iterator[dict[str, Any]]:
    for batch in in_batches(Entry.objects.select_related("payload"), 2000):
        for entry in batch:
            spelled = {
                "chain": entry.chain_id,
                "at": sealed_time(entry.at),
                "request_id": str(entry.request_id) if entry.request_id else None,
                "content": ERASED if entry.is_erased else entry.content,
            }
            yield {name: spelled[name] if name in spelled else getattr(entry, name) for name in COLUMNS}


def _cell(value: Any) -> str:
    text = (
        json.dumps(value, ensure_ascii=False)
        if isinstance(value, dict)
        else ""
        if value is None
        else str(value)
    )
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def _csv_line(cells: Any) -> str:
    line = StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()
