from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from orders.actors import SYSTEM
from orders.imports.amounts import read_currency
from orders.imports.errors import BadRow
from orders.imports.options import Options
from orders.imports.products.gathering import read_shop_url
from orders.imports.products.importer import import_file
from orders.imports.products.report import ProductReport
from orders.management.importing import (
    ImportCommand,
    fewer_collections,
    read_flag,
    read_mapping,
    read_source,
    skipped_lines,
)


class Command(ImportCommand):
    help = "Import products from a shop's export or a spreadsheet. Running it again updates them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="HEADER=COLUMN",
            help="Name a column that is not recognised, as in 'On hand=stock'. May be repeated.",
        )
        parser.add_argument(
            "--shop-url", default="", metavar="URL", help="The shop's address, to link an export's products."
        )

    def handle(self, *args: Any, **flags: Any) -> None:
        with fewer_collections():
            report = _run(flags)
        self.finish(report, _summary(report, dry_run=flags["dry_run"]), as_json=flags["json"])


def _run(flags: dict[str, Any]) -> ProductReport:
    try:
        source = read_source(flags)
        options = Options(
            flags["encoding"],
            decimal_mark=flags["decimal"],
            currency=read_flag(flags, "currency", read_currency),
            columns=dict(map(read_mapping, flags["map"])),
            shop_url=read_flag(flags, "shop_url", read_shop_url),
        )
    except BadRow as fault:
        return ProductReport(error=str(fault))
    return import_file(
        Path(flags["file"]), actor=SYSTEM, source=source, dry_run=flags["dry_run"], options=options
    )


def _summary(report: ProductReport, *, dry_run: bool) -> Iterator[str]:
    yield from skipped_lines(report.skipped)
    for warning in report.warnings:
        yield _("Warning: %(warning)s") % {"warning": warning}
    if report.error:
        return
    counts = {"products": report.products, "variants": report.variants, "skipped": len(report.skipped)}
    yield _("Products: %(products)s. Variants: %(variants)s. Rows skipped: %(skipped)s.") % counts
    if dry_run:
        yield _("This was a dry run: nothing was saved.")
