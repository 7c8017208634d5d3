"""Runs an import, and accounts for every row."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from orders.actions.orders import InvalidOrder, OrderRecord, check_order, save_order
from orders.actors import Actor
from orders.imports import files, formats
from orders.imports.drafts import Draft
from orders.imports.errors import FileRefused, excerpt
from orders.imports.options import Options
from orders.imports.report import Report, Skipped
from orders.imports.twins import Twins

# One for every format: a shop that changes its export must not get each order, and its refund, twice.
DEFAULT_SOURCE = "shop"
_ORDERS_NAMED_IN_A_WARNING = 5


def import_file(
    path: Path,
    *,
    actor: Actor,
    source: str = DEFAULT_SOURCE,
    dry_run: bool = False,
    options: Options | None = None,
) -> Report:
    """Each order has its own transaction, so customers are served meanwhile and a rerun picks up the rest."""
    options = options or Options()
    try:
        drafts, warnings = formats.read_file(files.read_bytes(path), options)
    except FileRefused as refusal:
        return Report(error=str(refusal))
    store = (
        partial(check_order, source=source) if dry_run else partial(save_order, source=source, actor=actor)
    )
    report = Report(warnings=warnings)
    _store_all(map(Twins(source).under_stored_number, drafts), store, report)
    _conclude(report)
    return report


def _store_all(drafts: Iterable[Draft], store: Callable[[OrderRecord], object], report: Report) -> None:
    numbers_by_warning = defaultdict[str, list[str]](list)
    for draft in drafts:
        if draft.record is None:
            report.skipped += _skipped_rows(draft.row_numbers, draft.faults)
            continue
        try:
            store(draft.record)
        except InvalidOrder as fault:
            report.skipped += _skipped_rows(draft.row_numbers, {draft.row_numbers[0]: str(fault)})
            continue
        report.count(draft.record)
        for warning in draft.warnings:
            numbers_by_warning[warning].append(draft.record.number)
    report.warnings += [_name_orders(warning, numbers) for warning, numbers in numbers_by_warning.items()]


def _skipped_rows(row_numbers: Sequence[int], faults: dict[int, str]) -> Iterator[Skipped]:
    first = min(faults)
    in_its_wake = _("Skipped with row %(row)s of the same order: %(reason)s") % {
        "row": first,
        "reason": faults[first],
    }
    return (Skipped(number, faults.get(number, in_its_wake)) for number in row_numbers)


def _name_orders(warning: str, numbers: Sequence[str]) -> str:
    named = [excerpt(number) for number in numbers[:_ORDERS_NAMED_IN_A_WARNING]]
    if len(named) < len(numbers):
        named.append("…")
    return ngettext(
        "%(warning)s (%(count)s order: %(numbers)s)",
        "%(warning)s (%(count)s orders: %(numbers)s)",
        len(numbers),
    ) % {"warning": warning, "count": len(numbers), "numbers": ", ".join(named)}


def _conclude(report: Report) -> None:
    """A day without orders is normal. A file of which no row can be used must not pass for a success."""
    report.skipped.sort()
    if report.orders:
        return
    if report.skipped:
        report.error = _("No order could be imported. Row %(row)s: %(reason)s") % vars(report.skipped[0])
    else:
        report.warnings.append(_("The file has a header but no orders."))
