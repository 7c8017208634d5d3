"""Shopify's export of products. A product's own cells, and its options' names, are on its first row only."""

from collections.abc import Sequence
from urllib.parse import quote

from django.utils.translation import gettext as _

from orders.actions.products import VariantRecord
from orders.imports.errors import empty_cell
from orders.imports.headers import Header
from orders.imports.products.gathering import Gathering
from orders.imports.products.layouts import SHOPIFY_OPTIONS
from orders.imports.table import Row
from orders.imports.text_cells import keyword

NO_OPTION = "Default Title"  # The value of the one option of a product that has none.


def read_products(header: Header, rows: Sequence[Row], gathering: Gathering) -> None:
    # A spreadsheet may have sorted the rows.
    heads = {row.cells.get("product_id"): row for row in reversed(rows) if "title" in row.cells}
    has_tracker = "tracker" in header.columns.values()
    unknown_stock = _("The export gives no stock, as when the shop has several locations, so it is unknown.")
    untracked = _("Shopify does not track this stock, so it is unknown.")
    for row in rows:
        if row.cells.keys().isdisjoint(("price", "sku", "option1_value")):
            continue  # It only adds a picture.
        with gathering.reading(row):
            if not (handle := gathering.code(row, "product_id")):
                raise empty_cell("product_id")
            head = heads.get(row.cells["product_id"], row)
            cents, currency = gathering.price(row)
            stock, _says_in_stock = gathering.stock(row)
            if "stock" not in header.columns.values():
                gathering.warn(row, unknown_stock)
            elif has_tracker and "tracker" not in row.cells and (stock or 0) <= 0:
                stock = None
                gathering.warn(row, untracked)
            pairs = (
                (head.cells.get(f"option{place}_name", ""), row.cells.get(f"option{place}_value", ""))
                for place in SHOPIFY_OPTIONS
            )
            variant = VariantRecord(
                gathering.code(row, "sku"),
                cents,
                currency,
                gathering.options(pair for pair in pairs if pair[1] != NO_OPTION),
                stock,
                is_on_sale=_is_on_sale(head),
                url=gathering.shop_url and f"{gathering.shop_url}/products/{quote(handle)}",
            )
            # "Apparel > Clothing > Dresses" is a dress, and would else be found by any of those words.
            category = head.cells.get("category", "").rpartition(">")[2]
            tags = [
                head.cells.get("type", ""),
                category,
                head.cells.get("brand", ""),
                head.cells.get("tags", ""),
            ]
            gathering.add(row, handle, gathering.text(head, "title"), variant, tags)


def _is_on_sale(head: Row) -> bool:
    is_published = keyword(head.cells.get("published", "")) not in ("false", "faux", "0", "no")
    return is_published and keyword(head.cells.get("status", "active")) == "active"
