"""Tells a file's format from its content, never its name, and hands it to the right reader."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from orders.imports import files, layouts, spreadsheet, workbooks
from orders.imports.drafts import Draft
from orders.imports.errors import FileRefused, excerpt
from orders.imports.options import Options
from orders.imports.shops import shopify, webtoffee, woocommerce_items, woocommerce_json
from orders.imports.table import Table, read_csv, read_sheets

_JSON = re.compile(r'\s*(?:\[\s*(?:[\[\]{]|\Z)|\{\s*["}])')  # Not a title such as "[Export]".
_SHOP_READERS = {
    layouts.SHOPIFY: shopify.read_orders,
    layouts.WEBTOFFEE: webtoffee.read_orders,
    layouts.WOOCOMMERCE_ITEMS: woocommerce_items.read_orders,
}

_Reading = tuple[Iterator[Draft], list[str]]  # The orders, and warnings about the file as a whole.


def read_file(data: bytes, options: Options) -> _Reading:
    """Any refusal is raised here, before the first order is handed over."""
    if workbooks.is_workbook(data):
        return _read_workbook(data, options)
    text = files.decode(data, options.encoding)
    if _JSON.match(text):
        return woocommerce_json.read_orders(text, options), []
    return _read_table(read_csv(text, options.columns), options)


def _read_workbook(data: bytes, options: Options) -> _Reading:
    sheets = workbooks.read_workbook(data)
    name, table = read_sheets(sheets, options.columns)
    drafts, warnings = _read_table(table, options)
    if len(sheets) > 1:
        warnings.append(_("Only the sheet “%(sheet)s” was read.") % {"sheet": excerpt(name)})
    return drafts, warnings


def _read_table(table: Table, options: Options) -> _Reading:
    if table.layout is layouts.PRESTASHOP_GRID:
        raise FileRefused(
            _(
                "This is PrestaShop's list of orders. The export has no e-mail and no items, so it can "
                "neither identify a customer nor price a return. Export one row for each item, with the "
                "customer's e-mail address."
            )
        )
    if table.layout is layouts.SPREADSHEET:
        return spreadsheet.read_orders(table, options), spreadsheet.column_warnings(table)
    return _SHOP_READERS[table.layout](table, options), []
