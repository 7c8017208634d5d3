import gc
import json
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils.translation import gettext as _

from orders.actors import SYSTEM
from orders.imports import limits
from orders.imports.amounts import DECIMAL_MARKS, read_currency
from orders.imports.dates import DATE_ORDERS
from orders.imports.errors import BadRow, BadValue, excerpt
from orders.imports.importer import DEFAULT_SOURCE, import_file
from orders.imports.options import Options
from orders.imports.report import Report
from orders.imports.statuses import read_meaning
from orders.imports.text_cells import read_text
from orders.models import Order

_SKIPPED_ROWS_SHOWN = _DOUBTFUL_ORDERS_SHOWN = 50
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class Command(BaseCommand):
    help = "Import orders from a shop's export or a spreadsheet. Running it again updates them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--dry-run", action="store_true", help="Report, and save nothing.")
        parser.add_argument("--json", action="store_true", help="Print the result as one JSON value.")
        parser.add_argument(
            "--source",
            default=DEFAULT_SOURCE,
            metavar="NAME",
            help="Which shop the numbers belong to (default: %(default)s).",
        )
        parser.add_argument("--dates", choices=DATE_ORDERS, default="", help="How to read 03/04/2026.")
        parser.add_argument("--decimal", choices=DECIMAL_MARKS, default="", help="How to read 1.234.")
        parser.add_argument("--currency", default="", metavar="CODE", help="For orders that name none.")
        parser.add_argument("--encoding", default="", metavar="NAME", help="If the accents come out wrong.")
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="HEADER=COLUMN",
            help="Name a column that is not recognised, as in 'Buyer=email'. May be repeated. "
            "It is remembered for the next file with the same headers.",
        )
        parser.add_argument(
            "--status",
            action="append",
            default=[],
            metavar="WORD=STATUS",
            help="Say what a status of the shop's means, as in 'At the relay point=shipped'. "
            "May be repeated. It is remembered for the source.",
        )
        parser.add_argument(
            "--change-owners",
            action="store_true",
            help="Give a stored order to the e-mail address in the file, if it is under another.",
        )

    def handle(self, *args: Any, **flags: Any) -> None:
        with _fewer_collections():
            report = _run(flags)
        if flags["json"]:
            self.stdout.write(json.dumps(report.as_json()))
        else:
            encoding = getattr(self.stdout, "encoding", None) or "utf-8"
            for line in _summary(report, dry_run=flags["dry_run"]):
                # A terminal that lacks a character must not turn a finished import into a crash.
                self.stdout.write(line.encode(encoding, "replace").decode(encoding))
        if report.error:
            raise CommandError(report.error)


@contextmanager
def _fewer_collections() -> Iterator[None]:
    """At its usual pace, the garbage collector takes a tenth of a long import and finds nothing."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _run(flags: dict[str, Any]) -> Report:
    try:
        source = _read_flag(flags, "source", lambda name: read_text(name, limits.max_length(Order, "source")))
        currency = _read_flag(flags, "currency", read_currency)
        columns = dict(map(_read_mapping, flags["map"]))
        statuses = dict(map(_read_status, flags["status"]))
    except BadRow as fault:
        return Report(error=str(fault))
    options = Options(
        flags["encoding"],
        flags["dates"],
        flags["decimal"],
        currency,
        columns,
        statuses=statuses,
        may_change_owners=flags["change_owners"],
    )
    return import_file(
        Path(flags["file"]),
        actor=SYSTEM,
        source=source or DEFAULT_SOURCE,
        dry_run=flags["dry_run"],
        options=options,
    )


def _read_flag(flags: dict[str, Any], name: str, read: Callable[[str], str]) -> str:
    value = flags[name].strip()
    try:
        return read(value) if value else ""
    except BadValue as problem:
        raise problem.in_cell(f"--{name}", value) from None


def _read_mapping(value: str) -> tuple[str, str]:
    header, _sign, column = value.rpartition("=")
    if not header.strip():
        raise BadValue(_("is not written as 'Their header=our_column'")).in_cell("--map", value)
    return header, column.strip().lower()


def _read_status(value: str) -> tuple[str, str]:
    try:
        return read_meaning(value)
    except BadValue as problem:
        raise problem.in_cell("--status", value) from None


def _summary(report: Report, *, dry_run: bool) -> Iterator[str]:
    for skipped in report.skipped[:_SKIPPED_ROWS_SHOWN]:
        yield _("Row %(row)s: %(reason)s") % vars(skipped)
    if len(report.skipped) > _SKIPPED_ROWS_SHOWN:
        yield _("More rows were skipped; --json lists them all.")
    for each in report.doubtful[:_DOUBTFUL_ORDERS_SHOWN]:
        yield _("Order %(order)s is doubtful: %(reason)s") % {
            "order": excerpt(each.order),
            "reason": each.reason,
        }
    if len(report.doubtful) > _DOUBTFUL_ORDERS_SHOWN:
        yield _("More orders are doubtful; --json lists them all.")
    for warning in report.warnings:
        yield _("Warning: %(warning)s") % {"warning": warning}
    if report.error:
        return
    counts = {"orders": report.orders, "lines": report.lines, "skipped": len(report.skipped)}
    yield _("Orders: %(orders)s. Lines: %(lines)s. Rows skipped: %(skipped)s.") % counts
    counts = {**report.counts, "doubtful": len(report.doubtful)}
    yield _("New: %(new)s. Changed: %(changed)s. Unchanged: %(unchanged)s. Doubtful: %(doubtful)s.") % counts
    for currency, amount in report.totals.items():
        yield _("Total: %(amount)s %(currency)s") % {"amount": amount, "currency": currency}
    if dry_run:
        yield _("This was a dry run: nothing was saved.")
