"""Runs an import, and accounts for every row."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from django.db import connection
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from orders.actions.erasure import erased_at_address
from orders.actions.orders import (
    Effect,
    ErasedOrder,
    InvalidOrder,
    OrderRecord,
    OtherOwner,
    OutdatedOrder,
    Saved,
    check_orders,
    save_orders,
)
from orders.actors import Actor
from orders.imports import formats, habits, limits, text_files
from orders.imports.advice import advice
from orders.imports.drafts import Draft, assumptions
from orders.imports.errors import FileRefused, excerpt
from orders.imports.lanes import Lanes, Store
from orders.imports.options import Options
from orders.imports.report import Column, Report, Skipped
from orders.imports.table import Table
from orders.imports.text_cells import tidy
from orders.imports.twins import Twins

# One for every format: a shop that changes its export must not get each order, and its refund, twice.
DEFAULT_SOURCE = "shop"
# A batch locks its customers, and on SQLite it holds up every writer.
BATCH_ORDERS, BATCH_ORDERS_ON_SQLITE, BATCH_LINES = 1000, 100, 4000
_ORDERS_NAMED_IN_A_WARNING = 5
_SAMPLES_PER_COLUMN = 3
_LONGEST_ADDRESS = 254

_Outcomes = Iterator[tuple[OrderRecord, object]]


def import_file(
    path: Path,
    *,
    actor: Actor,
    source: str = DEFAULT_SOURCE,
    dry_run: bool = False,
    options: Options | None = None,
) -> Report:
    with TemporaryFile() as file:
        try:
            text_files.copy(path, file)
        except FileRefused as refusal:
            return Report(error=str(refusal))
        return import_stream(file, actor=actor, source=source, dry_run=dry_run, options=options or Options())


def import_stream(
    file: IO[bytes],
    *,
    actor: Actor,
    source: str,
    dry_run: bool,
    options: Options,
    on_progress: Callable[[Report], None] = lambda _report: None,
) -> Report:
    """Each batch has its own transaction, so customers are served meanwhile and a rerun picks up the rest."""
    terms: dict[str, Any] = {"source": source, "may_change_owner": options.may_change_owners}
    store: Store = partial(check_orders, **terms) if dry_run else partial(save_orders, actor=actor, **terms)
    report, twins, warned = Report(), Twins(source), defaultdict[str, _Warned](_Warned)
    try:
        informed = habits.with_habits(options, source)
        with formats.read_file(file, informed) as reading, closing(Lanes(store)) as lanes:
            header = reading.table.header if reading.table else None
            report.format, report.columns = reading.format, columns_of(reading.table)
            if header and header.is_remembered:
                report.remembered = {header.digest: header.chosen}
                report.warnings.append(habits.say_what_was_remembered(header))
            for batch, outcomes in _stored(_batches(reading.drafts), twins, lanes, options.received_at):
                _account_for(batch, outcomes, report, warned)
                on_progress(report)
    except FileRefused as refusal:
        report.error = str(refusal)
        return report
    report.warnings += reading.warnings + [orders.name_after(text) for text, orders in warned.items()]
    _conclude(report)
    if not (dry_run or report.error):
        habits.remember(options, header, source)
    return report


@dataclass
class _Warned:
    """The orders that share one warning."""

    count: int = 0
    first_numbers: list[str] = field(default_factory=list)

    def add(self, number: str) -> None:
        self.count += 1
        if self.count <= _ORDERS_NAMED_IN_A_WARNING:
            self.first_numbers.append(excerpt(number))

    def name_after(self, warning: str) -> str:
        named = self.first_numbers + ["…"] * (self.count > _ORDERS_NAMED_IN_A_WARNING)
        return ngettext(
            "%(warning)s (%(count)s order: %(numbers)s)",
            "%(warning)s (%(count)s orders: %(numbers)s)",
            self.count,
        ) % {"warning": warning, "count": self.count, "numbers": ", ".join(named)}


def columns_of(table: Table | None) -> list[Column]:
    if table is None:
        return []
    columns, rows = [], [row for row in table.first_rows if not _is_of_someone_erased(row)]
    for index, header in enumerate(table.header.cells[: limits.COLUMNS_SHOWN]):
        cells = (excerpt(tidy(row[index])) for row in rows if index < len(row))
        samples = list(dict.fromkeys(filter(None, cells)))[:_SAMPLES_PER_COLUMN]
        columns.append(Column(excerpt(tidy(header)), table.header.columns.get(index, ""), samples))
    return columns


def _is_of_someone_erased(row: Sequence[str]) -> bool:
    written = (
        each for cell in row if "@" in cell for each in re.split(r"[\s,;<>]+", tidy(cell)[:_LONGEST_ADDRESS])
    )
    return any(erased_at_address(each).exists() for each in written if "@" in each)


def _batches(drafts: Iterable[Draft]) -> Iterator[list[Draft]]:
    most_orders = BATCH_ORDERS if connection.vendor == "postgresql" else BATCH_ORDERS_ON_SQLITE
    batch, lines = [], 0
    for draft in drafts:
        batch.append(draft)
        lines += len(draft.record.lines) if draft.record else 0
        if len(batch) >= most_orders or lines >= BATCH_LINES:
            yield batch
            batch, lines = [], 0
    if batch:
        yield batch


def _stored(
    batches: Iterable[list[Draft]], twins: Twins, lanes: Lanes, received_at: datetime | None
) -> Iterator[tuple[list[Draft], _Outcomes]]:
    """Each batch with its outcomes. The next is begun before one is waited for, so the lanes never idle."""

    def start(batch: list[Draft]) -> Callable[[], tuple[list[Draft], _Outcomes]]:
        records = twins.under_stored_numbers([draft.record for draft in batch if draft.record])
        if received_at:
            records = [replace(record, received_at=received_at) for record in records]
        wait = lanes.start(records)
        return lambda: (batch, zip(records, wait(), strict=True))

    begun = deque[Callable[[], tuple[list[Draft], _Outcomes]]]()
    for batch in batches:
        begun.append(start(batch))
        if len(begun) > lanes.batches_ahead:
            yield begun.popleft()()
    yield from (finish() for finish in begun)


def _account_for(
    drafts: Sequence[Draft], outcomes: _Outcomes, report: Report, warned: Mapping[str, _Warned]
) -> None:
    for draft in drafts:
        report.rows_done += len(draft.row_numbers)
        if draft.record is None:
            report.skipped += _skipped_rows(draft, draft.faults)
            continue
        record, outcome = next(outcomes)
        if isinstance(outcome, InvalidOrder):
            reason = (
                f"{outcome} {advice().other_owner()}" if isinstance(outcome, OtherOwner) else str(outcome)
            )
            report.skipped += _skipped_rows(draft, {draft.row_numbers[0]: reason})
            continue
        saved = outcome if isinstance(outcome, Saved) else None
        report.count(record, saved, is_shown=not isinstance(outcome, ErasedOrder))
        if isinstance(outcome, ErasedOrder):
            warned[_("Orders left out, since their customer was erased.")].add(record.number)
        elif isinstance(outcome, OutdatedOrder):
            warned[_("Orders left as they are, since newer data is stored.")].add(record.number)
        else:
            stated = record.shop_refunds_cents
            if saved and stated is not None and stated < saved.order.shop_refunds_cents:
                warning = _("The file shows lower refunds than an earlier one. The higher were kept.")
                warned[warning].add(record.number)
            overruled = _overruled(record, outcome) if draft.warnings else ()
            for warning in draft.warnings:
                if warning not in overruled:
                    warned[warning].add(record.number)


def _overruled(record: OrderRecord, stored: object) -> list[str]:
    """What the reader said it would assume, where the stored order knew better."""
    if not isinstance(stored, Saved) or stored.effect == Effect.NEW:
        return []
    held = {
        "email": stored.order.customer_id is None,
        "currency": stored.order.currency == record.currency,
        "status": stored.order.status == record.status,
    }
    return list(assumptions([column for column, has_held in held.items() if has_held], ""))


def _skipped_rows(draft: Draft, faults: dict[int, str]) -> Iterator[Skipped]:
    first, order_number = min(faults), excerpt(draft.written_number)
    in_its_wake = _("Skipped with row %(row)s of the same order: %(reason)s") % {
        "row": first,
        "reason": faults[first],
    }
    return (Skipped(row, faults.get(row, in_its_wake), order_number) for row in draft.row_numbers)


def _conclude(report: Report) -> None:
    """A day without orders is normal. A file of which no row can be used must not pass for a success."""
    report.skipped.sort()
    if words := list(report.unknown_statuses.values()):
        report.warnings.append(advice().unknown_statuses(", ".join(map(excerpt, words))))
    if report.orders:
        return
    if report.skipped:
        report.error = _("No order could be imported. Row %(row)s: %(reason)s") % vars(report.skipped[0])
    else:
        report.warnings.append(_("The file has a header but no orders."))
