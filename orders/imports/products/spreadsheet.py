"""Comptoir's own format: one row for each variant."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from orders.actions.products import VariantRecord
from orders.imports.errors import BadRow, empty_cell, excerpt
from orders.imports.headers import Header
from orders.imports.products.gathering import Gathering
from orders.imports.table import Row
from orders.imports.text_cells import tidy
from orders.rules.keywords import option_pairs

_TAGS = ("type", "brand", "tags")


def read_products(header: Header, rows: Sequence[Row], gathering: Gathering) -> None:
    headers = {column: tidy(header.cells[index]) for index, column in header.columns.items()}
    has_tags = not headers.keys().isdisjoint(_TAGS)
    sku_rows: dict[str, int] = {}
    for row in rows:
        with gathering.reading(row):
            cents, currency = gathering.price(row)
            title, sku = gathering.text(row, "title"), gathering.code(row, "sku")
            key_column = "product_id" if "product_id" in headers else "title"
            if not (key := gathering.code(row, "product_id") if "product_id" in headers else title[:255]):
                raise empty_cell(key_column)
            if sku.casefold() in sku_rows:
                message = _("The SKU “%(sku)s” is already on row %(row)s.")
                raise BadRow(message % {"sku": excerpt(sku), "row": sku_rows[sku.casefold()]})
            apart = [
                (headers[column], row.cells[column]) for column in ("size", "colour") if column in row.cells
            ]
            options = gathering.options([*option_pairs(row.cells.get("options", "")), *apart])
            stock, is_unlimited = gathering.stock(row)
            variant = VariantRecord(
                sku, cents, currency, options, stock, is_unlimited, url=gathering.link(row)
            )
            tags = (row.cells.get(column, "") for column in _TAGS) if has_tags else None
            gathering.add(row, key, title or gathering.title_of(key), variant, tags)
            if sku:
                sku_rows[sku.casefold()] = row.number
