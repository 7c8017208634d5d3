"""The log as JSON Lines or CSV, a few hundred entries at a time."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import islice
from typing import Any

from django.utils import timezone

from assistant.audit.batches import in_batches
from assistant.audit.finding import Filters, Walk
from assistant.audit.finding.filters import decision_of
from assistant.audit.finding.walk import entries_at
from assistant.audit.seals import sealed_time
from assistant.audit.staff_names import StaffNames
from assistant.audit.trail import SHOP_CHAIN, record, staff_chain
from assistant.models import ERASED, Entry, Event
from orders.actors import Actor
from orders.languages import spreadsheet_marks
from orders.money import plain_amount
from orders.sql import release_connection

COLUMNS = (
    *("id", "chain", "position", "at", "event", "actor_kind", "actor_id", "customer_id", "request_id"),
    *("idempotency_key", "data", "content", "digest", "seal"),
)
NAME_COLUMN = "staff_name"  # The last in each format, for programs that read the others by position.
SPREADSHEET_COLUMNS = (*COLUMNS, "local_time", "tool", "decision", "amount", "currency", NAME_COLUMN)
ENTRIES_PER_PIECE = 500
MOST_CELL_CHARACTERS = 32_000  # Excel spills a longer cell onto the next row.
_FORMULA_START = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
# A spreadsheet that splits on another separator than ours would start a cell there.
_BEFORE_A_FORMULA = re.compile(r"[;,\t\r\n](?=[=+\-@])")

Batches = Iterable[list[Entry]]


def record_export(filters: Filters, file_format: str, *, actor: Actor) -> Entry:
    """Before the first byte leaves, so that a download which is cut short is on record too."""
    asked = filters.as_recorded()
    return record(
        staff_chain(actor) if actor.kind == "staff" else SHOP_CHAIN,
        Event.LOG_EXPORTED,
        actor=actor,
        customer_id=asked["customer_id"],
        data={"format": file_format, "filters": asked["filters"]},
        content=asked["content"],
    )


def batches(filters: Filters, last_id: int) -> Iterator[list[Entry]]:
    """The oldest first. A batch may be empty: its reader then has a chance to stop."""
    everything = Entry.objects.filter(pk__lte=last_id).select_related("payload")
    found = in_batches(everything, ENTRIES_PER_PIECE) if filters == Filters() else _matching(filters, last_id)
    for batch in found:
        release_connection()  # Whoever reads may take minutes over this batch.
        yield batch
        for entry in batch:  # An entry and its payload refer to each other, which would keep both in memory.
            if hasattr(entry, "payload"):
                entry.payload = None


def as_json_lines(found: Batches) -> Iterator[str]:
    for batch in _with_names(found):
        yield "".join(json.dumps(_row(entry) | {NAME_COLUMN: name}) + "\n" for entry, name in batch)


def as_csv(found: Batches) -> Iterator[str]:
    yield _csv([(*COLUMNS, NAME_COLUMN)])
    for batch in _with_names(found):
        yield _csv(map(_cell, [*_row(entry).values(), name]) for entry, name in batch)


def as_spreadsheet(found: Batches, language: str) -> Iterator[str]:
    """Excel needs a byte order mark to read accents, and in French it splits on semicolons."""
    separator, point = spreadsheet_marks(language)
    yield "\ufeff" + _csv([SPREADSHEET_COLUMNS], separator)
    for batch in _with_names(found):
        rows = ([*_row(entry).values(), *_readable(entry, point), name] for entry, name in batch)
        yield _csv(([_cut(_cell(value)) for value in row] for row in rows), separator)


def _with_names(found: Batches) -> Iterator[list[tuple[Entry, str | None]]]:
    names = StaffNames()
    for batch in found:
        named = [(entry, names.of(entry)) for entry in batch]
        release_connection()  # Reading the names may have taken one again.
        yield named


def _matching(filters: Filters, last_id: int) -> Iterator[list[Entry]]:
    steps = Walk(filters, is_backward=False).steps()
    while some := list(islice(steps, ENTRIES_PER_PIECE)):
        yield entries_at([step for step in some if step.is_match and step.entry_id <= last_id])


def _row(entry: Entry) -> dict[str, Any]:
    spelled = {
        "chain": entry.chain_id,
        "at": sealed_time(entry.at),
        "request_id": str(entry.request_id) if entry.request_id else None,
        "content": _content(entry),
    }
    return {name: spelled[name] if name in spelled else getattr(entry, name) for name in COLUMNS}


def _content(entry: Entry) -> dict[str, Any] | str:
    try:
        return ERASED if entry.is_erased else entry.content
    except ValueError:  # Not JSON, so it was edited in the database. Export it as evidence.
        return entry.payload.text


def _readable(entry: Entry, point: str) -> list[Any]:
    data = entry.data
    cents, currency = None if data.get("is_copy") else data.get("amount_cents"), data.get("currency")
    amount = plain_amount(cents, currency).replace(".", point) if cents is not None and currency else ""
    decision = decision_of(entry)
    return [f"{timezone.localtime(entry.at):%Y-%m-%d %H:%M:%S}", data.get("tool"), decision, amount, currency]


def _cell(value: Any) -> str:
    if isinstance(value, dict):  # As JSON, it still reads back the same.
        text = json.dumps(value, ensure_ascii=False)
        return _BEFORE_A_FORMULA.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    text = _BEFORE_A_FORMULA.sub(r"\g<0>'", "" if value is None else str(value))
    return f"'{text}" if _FORMULA_START.match(text) else text


def _cut(cell: str) -> str:
    return cell if len(cell) <= MOST_CELL_CHARACTERS else f"{cell[:MOST_CELL_CHARACTERS]}[cut]"


def _csv(rows: Iterable[Iterable[str]], separator: str = ",") -> str:
    text = StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()
