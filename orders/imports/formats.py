"""Tells a file's format from its content, never its name, and hands it to the right reader."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO

from django.utils.translation import gettext as _

from orders.imports import layouts, limits, spreadsheet, text_files, workbooks
from orders.imports.drafts import Draft
from orders.imports.errors import FileRefused, excerpt
from orders.imports.headers import check_header
from orders.imports.options import Options
from orders.imports.shops import shopify, webtoffee, woocommerce_items, woocommerce_json
from orders.imports.table import Table, read_csv, read_sheets

WOOCOMMERCE_JSON = "woocommerce_json"  # The other formats go by their layout's name.

_JSON = re.compile(r'\s*(?:\[\s*(?:[\[\]{]|\Z)|\{\s*["}])')  # Not a title such as "[Export]".
_READERS = {
    **dict.fromkeys(layouts.SHEETS, spreadsheet.read_orders),
    layouts.SHOPIFY: shopify.read_orders,
    layouts.WEBTOFFEE: webtoffee.read_orders,
    layouts.WOOCOMMERCE_ITEMS: woocommerce_items.read_orders,
}


@dataclass(frozen=True)
class Reading:
    format: str
    drafts: Iterator[Draft]  # A refusal may still be raised here, but only before the first order.
    table: Table | None = None
    warnings: list[str] = field(default_factory=list)  # About the file as a whole.


@contextmanager
def read_file(file: IO[bytes], options: Options) -> Iterator[Reading]:
    if workbooks.is_workbook(text_files.first_bytes(file)):
        sheets = workbooks.read_workbook(file)
        name, table = read_sheets(sheets, options)
        reading = _read_table(table, options)
        if len(sheets) > 1:
            reading.warnings.append(_("Only the sheet “%(sheet)s” was read.") % {"sheet": excerpt(name)})
        yield reading
        return
    with text_files.open_text(file, options.encoding) as text:
        head = text.read(limits.HEAD_CHARACTERS).removeprefix("\ufeff")
        if _JSON.match(head):
            # One character more than may be read is enough for the reader to refuse it.
            document = head + text.read(limits.JSON_MEGABYTES * 1_000_000 + 1)
            yield Reading(WOOCOMMERCE_JSON, woocommerce_json.read_orders(document, options))
        else:
            yield _read_table(read_csv(head, text, options), options)


def _read_table(table: Table, options: Options) -> Reading:
    if table.layout is layouts.PRESTASHOP_GRID:
        raise FileRefused(
            _(
                "This is PrestaShop's list of orders. The export has no e-mail and no items, so it can "
                "neither identify a customer nor price a return. Export one row for each item, with the "
                "customer's e-mail address."
            )
        )
    warnings = spreadsheet.column_warnings(table) if table.layout in layouts.SHEETS else []
    return Reading(table.layout.name, _drafts(table, options), table, warnings)


def _drafts(table: Table, options: Options) -> Iterator[Draft]:
    check_header(table.header, options.columns)  # Only now, so that its sender can be shown what was found.
    yield from _READERS[table.layout](table, options)
