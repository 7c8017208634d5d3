"""Runs an import of products, and accounts for every row."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from orders.actions.products import ProductRecord, import_products, in_batches, take_off_sale
from orders.actors import Actor
from orders.imports import amounts, limits, text_files, workbooks
from orders.imports.advice import advice
from orders.imports.conventions import Convention
from orders.imports.drafts import DEFAULT_CURRENCY
from orders.imports.errors import FileRefused, excerpt
from orders.imports.headers import check_header
from orders.imports.importer import DEFAULT_SOURCE, columns_of
from orders.imports.options import Options
from orders.imports.products import layouts, shopify, spreadsheet, woocommerce
from orders.imports.products.gathering import Gathering
from orders.imports.products.report import ProductReport
from orders.imports.table import Table, read_csv, read_sheets
from orders.models import Connection, Order, Variant
from orders.models.products import STOCK_LIFE

_PRODUCTS_SHOWN = 5
_READERS = {
    layouts.SPREADSHEET: spreadsheet.read_products,
    layouts.SHOPIFY: shopify.read_products,
    layouts.WOOCOMMERCE: woocommerce.read_products,
}


def import_file(
    path: Path,
    *,
    actor: Actor,
    source: str = DEFAULT_SOURCE,
    dry_run: bool = False,
    options: Options | None = None,
) -> ProductReport:
    with TemporaryFile() as file:
        try:
            text_files.copy(path, file)
        except FileRefused as refusal:
            return ProductReport(error=str(refusal))
        return import_stream(file, actor=actor, source=source, dry_run=dry_run, options=options or Options())


def import_stream(
    file: IO[bytes],
    *,
    actor: Actor,
    source: str,
    dry_run: bool,
    options: Options,
    on_progress: Callable[[ProductReport], None] = lambda _report: None,
) -> ProductReport:
    """Each batch has its own transaction, so customers are served meanwhile and a rerun picks up the rest."""
    report, as_of = ProductReport(), options.received_at or timezone.now()
    try:
        records = _read(file, source, options, report)
    except FileRefused as refusal:
        report.error = str(refusal)
        return report
    records = _not_synced(records, source, report)
    report.first_products, report.rows_done = records[:_PRODUCTS_SHOWN], len(report.skipped)
    moved = _compare_with_stored(records, source, report)
    for batch in in_batches(records):
        if not dry_run:
            import_products(batch, source=source, as_of=as_of, actor=actor)
        report.products += len(batch)
        report.variants += sum(len(record.variants) for record in batch)
        report.rows_done = report.variants + len(report.skipped)
        on_progress(report)
    if not dry_run:
        take_off_sale(moved, as_of=as_of)
    if not report.products:
        report.error = _("The file has no product that can be imported.")
    return report


def holds_products(file: IO[bytes], options: Options) -> bool:
    """By its header, which has a product's id or its stock, and nothing of an order. The file stays open."""
    plain = Options(encoding=options.encoding)
    try:
        with _table(file, replace(plain, layouts=layouts.LAYOUTS)) as (table, _sheet):
            if table.layout is not layouts.SPREADSHEET:
                return True
            headers = {column: table.header.cells[index] for index, column in table.header.columns.items()}
        # An order's line has a quantity too, and an id.
        if not any(word in header.lower() for header in headers.values() for word in ("stock", "product_id")):
            return False
        with _table(file, plain) as (table, _sheet):
            return {"order_number", "email", "ordered_at"}.isdisjoint(table.columns)
    except FileRefused:
        return False


@contextmanager
def _table(file: IO[bytes], options: Options) -> Iterator[tuple[Table, str]]:
    """With the name of its sheet, if there are others."""
    if workbooks.is_workbook(text_files.first_bytes(file)):
        sheets = workbooks.read_workbook(file)
        name, table = read_sheets(sheets, options)
        yield table, name if len(sheets) > 1 else ""
        return
    text = text_files.open_text(file, options.encoding)
    try:
        yield read_csv(text.read(limits.HEAD_CHARACTERS).removeprefix("\ufeff"), text, options), ""
    finally:
        text.detach()


def _read(file: IO[bytes], source: str, options: Options, report: ProductReport) -> list[ProductRecord]:
    with _table(file, replace(options, layouts=layouts.LAYOUTS)) as (table, sheet):
        report.format, report.columns = table.layout.name, columns_of(table)
        if not table.columns:
            raise FileRefused(advice().no_header(limits.ROWS_TO_HEADER, ", ".join(layouts.USUAL_COLUMNS)))
        check_header(table.header, options.columns)
        rows = list(table.rows)
    decimal_mark = Convention(amounts.number_readings)
    decimal_mark.see(row.cells[name] for row in rows for name in ("price", "sale_price") if name in row.cells)
    latest_currency = (
        Order.objects.filter(source=source).values_list("currency", flat=True).order_by("pk").last()
    )
    shop_url = Connection.objects.filter(source=source).values_list("shop_url", flat=True).first()
    gathering = Gathering(
        currency=options.currency or latest_currency or DEFAULT_CURRENCY,
        is_currency_said=bool(options.currency),
        decimal_mark=options.decimal_mark or decimal_mark.shown,
        shop_url=(options.shop_url or shop_url or "").rstrip("/"),
    )
    _READERS[table.layout](table.header, rows, gathering)
    report.skipped, report.warnings = gathering.skipped, gathering.warnings
    if sheet:
        report.warnings.append(_("Only the sheet “%(sheet)s” was read.") % {"sheet": excerpt(sheet)})
    if table.layout is not layouts.SPREADSHEET:
        report.warnings += [] if gathering.shop_url else [advice().no_product_links()]
    elif "stock" not in table.columns:
        report.warnings.append(_("The file has no column for stock, so it is unknown."))
    return gathering.records


def _not_synced(records: list[ProductRecord], source: str, report: ProductReport) -> list[ProductRecord]:
    """A file cannot know better than a live link."""
    if not Connection.objects.readable().filter(source=source).exists():
        return records
    live = Variant.objects.filter(
        product__source=source, product__is_synced=True, checked_at__gt=timezone.now() - STOCK_LIFE
    )
    known = list(live.values_list("product__key", "shop_sku"))
    keys, skus = {key for key, _sku in known}, {sku for _key, sku in known if sku}
    kept = [
        each for each in records if each.key not in keys and skus.isdisjoint(v.sku for v in each.variants)
    ]
    if left_out := len(records) - len(kept):
        message = ngettext(
            "%(count)s product was left as it is, since the connection to the shop keeps it up to date.",
            "%(count)s products were left as they are, since the connection to the shop keeps them "
            "up to date.",
            left_out,
        )
        report.warnings.append(message % {"count": left_out})
    return kept


def _compare_with_stored(records: Sequence[ProductRecord], source: str, report: ProductReport) -> list[int]:
    """Warn of the products that the file lacks. Gives the variants whose SKU has moved to another."""
    listed = {(record.key, variant.sku) for record in records for variant in record.variants}
    keys, skus = {key for key, _sku in listed}, {sku for _key, sku in listed if sku}
    stored = Variant.objects.filter(product__source=source, product__is_synced=False, is_on_sale=True)
    moved, absent = [], set()
    for variant_id, key, sku in stored.order_by().values_list("pk", "product__key", "shop_sku").iterator():
        if sku in skus and (key, sku) not in listed:
            moved.append(variant_id)
        elif key not in keys:
            absent.add(key)
    if absent and records:
        message = ngettext(
            "%(count)s stored product is not in the file. It stays, and its stock is unknown %(days)s days "
            "after it was last given.",
            "%(count)s stored products are not in the file. They stay, and their stock is unknown %(days)s "
            "days after it was last given.",
            len(absent),
        )
        report.warnings.append(message % {"count": len(absent), "days": STOCK_LIFE.days})
    return moved
