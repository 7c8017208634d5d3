from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from orders.actors import SYSTEM
from orders.imports.amounts import read_currency
from orders.imports.dates import DATE_ORDERS
from orders.imports.errors import BadRow, BadValue, excerpt
from orders.imports.importer import import_file
from orders.imports.options import Options
from orders.imports.report import Report
from orders.imports.statuses import read_meaning
from orders.management.importing import (
    ImportCommand,
    fewer_collections,
    read_flag,
    read_mapping,
    read_source,
    skipped_lines,
)

_DOUBTFUL_ORDERS_SHOWN = 50


class Command(ImportCommand):
    help = "Import orders from a shop's export or a spreadsheet. Running it again updates them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--dates", choices=DATE_ORDERS, default="", help="How to read 03/04/2026.")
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
        with fewer_collections():
            report = _run(flags)
        self.finish(report, _summary(report, dry_run=flags["dry_run"]), as_json=flags["json"])


def _run(flags: dict[str, Any]) -> Report:
    try:
        source = read_source(flags)
        currency = read_flag(flags, "currency", read_currency)
        columns = dict(map(read_mapping, flags["map"]))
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
        source=source,
        dry_run=flags["dry_run"],
        options=options,
    )


def _read_status(value: str) -> tuple[str, str]:
    try:
        return read_meaning(value)
    except BadValue as problem:
        raise problem.in_cell("--status", value) from None


def _summary(report: Report, *, dry_run: bool) -> Iterator[str]:
    yield from skipped_lines(report.skipped)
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
