"""What the commands that import a file share."""

import gc
import json
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils.translation import gettext as _

from orders.imports import limits
from orders.imports.amounts import DECIMAL_MARKS
from orders.imports.errors import BadValue
from orders.imports.importer import DEFAULT_SOURCE
from orders.imports.products.report import ProductReport
from orders.imports.report import Report, Skipped
from orders.imports.text_cells import read_text
from orders.models import Order

_SKIPPED_ROWS_SHOWN = 50
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class ImportCommand(BaseCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--dry-run", action="store_true", help="Report, and save nothing.")
        parser.add_argument("--json", action="store_true", help="Print the result as one JSON value.")
        parser.add_argument(
            "--source",
            default=DEFAULT_SOURCE,
            metavar="NAME",
            help="Which shop the file is from (default: %(default)s).",
        )
        parser.add_argument("--decimal", choices=DECIMAL_MARKS, default="", help="How to read 1.234.")
        parser.add_argument("--currency", default="", metavar="CODE", help="For rows that name none.")
        parser.add_argument("--encoding", default="", metavar="NAME", help="If the accents come out wrong.")

    def finish(self, report: Report | ProductReport, summary: Iterable[str], *, as_json: bool) -> None:
        if as_json:
            self.stdout.write(json.dumps(report.as_json()))
        else:
            encoding = getattr(self.stdout, "encoding", None) or "utf-8"
            for line in summary:
                # A terminal that lacks a character must not turn a finished import into a crash.
                self.stdout.write(line.encode(encoding, "replace").decode(encoding))
        if report.error:
            raise CommandError(report.error)


@contextmanager
def fewer_collections() -> Iterator[None]:
    """At its usual pace, the garbage collector takes a tenth of a long import and finds nothing."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def read_flag(flags: dict[str, Any], name: str, read: Callable[[str], str]) -> str:
    value = flags[name].strip()
    try:
        return read(value) if value else ""
    except BadValue as problem:
        raise problem.in_cell(f"--{name.replace('_', '-')}", value) from None


def read_source(flags: dict[str, Any]) -> str:
    longest = limits.max_length(Order, "source")
    return read_flag(flags, "source", lambda name: read_text(name, longest)) or DEFAULT_SOURCE


def read_mapping(value: str) -> tuple[str, str]:
    header, _sign, column = value.rpartition("=")
    if not header.strip():
        raise BadValue(_("is not written as 'Their header=our_column'")).in_cell("--map", value)
    return header, column.strip().lower()


def skipped_lines(skipped: Sequence[Skipped]) -> Iterator[str]:
    for each in skipped[:_SKIPPED_ROWS_SHOWN]:
        yield _("Row %(row)s: %(reason)s") % vars(each)
    if len(skipped) > _SKIPPED_ROWS_SHOWN:
        yield _("More rows were skipped; --json lists them all.")
