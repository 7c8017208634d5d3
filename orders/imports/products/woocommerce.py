"""WooCommerce's export of products. A variation is a row of its own, which names its parent's id or SKU."""

import html
from collections.abc import Sequence
from datetime import date

from django.utils import timezone
from django.utils.translation import gettext as _

from orders.actions.products import VariantRecord
from orders.imports.dates import read_date
from orders.imports.errors import BadRow, BadValue, empty_cell, excerpt
from orders.imports.headers import Header
from orders.imports.products.gathering import Gathering
from orders.imports.products.layouts import WOOCOMMERCE_ATTRIBUTES
from orders.imports.table import Row
from orders.imports.text_cells import keyword, read_shop_id


def read_products(header: Header, rows: Sequence[Row], gathering: Gathering) -> None:
    parents: dict[str | None, Row] = {}
    for row in rows:
        if _type(row).startswith("variable"):
            parents |= {f"id:{read_shop_id(row.cells.get('id', ''))}": row, row.cells.get("sku"): row}
    for row in rows:
        if _type(row).startswith(("variable", "grouped")):
            continue  # Only its variations, or the products that it groups, are sold.
        with gathering.reading(row):
            name = row.cells.get("parent", "")
            if not _type(row).endswith("variation"):
                _read_variant(row, row, gathering)
            elif not name:
                raise empty_cell("parent")
            elif parent := parents.get(name) or parents.get(name.replace(" ", "")):
                _read_variant(row, parent, gathering)
            else:
                message = _("Its parent “%(parent)s” is not in the file. Export all the types of product.")
                raise BadRow(message % {"parent": excerpt(name)})


def _read_variant(row: Row, product: Row, gathering: Gathering) -> None:
    title = html.unescape(gathering.text(product, "title"))
    product_id = read_shop_id(product.cells.get("id", ""))
    cents, currency = gathering.price(row, "sale_price" if _is_reduced(row) else "price")
    stock, is_unlimited = _stock(row, product, gathering)
    is_hidden = keyword(product.cells.get("visibility", "")) == "hidden"
    variant = VariantRecord(
        # An order's line shows the parent's SKU when its variation has none.
        gathering.code(row, "sku") or gathering.code(product, "sku"),
        cents,
        currency,
        gathering.options(_attributes(row) if row is not product else ()),
        stock,
        is_unlimited,
        is_on_sale=_is_published(row) and _is_published(product) and not is_hidden,
        shop_id=read_shop_id(row.cells.get("id", "")),
        url=gathering.shop_url and product_id and f"{gathering.shop_url}/?p={product_id}",
    )
    # A parent lists every size, even one that no variation has.
    varying = {name for name, _value in _attributes(row)} if row is not product else set()
    tags = [html.unescape(product.cells.get(column, "")) for column in ("category", "brand", "tags")]
    tags += [value for name, value in _attributes(product) if name not in varying]
    gathering.add(row, product_id or gathering.code(product, "sku") or title[:255], title, variant, tags)


def _type(row: Row) -> str:
    """Without the "virtual" or "downloadable" that may follow it."""
    return keyword(row.cells.get("type", "").partition(",")[0])


def _is_published(row: Row) -> bool:
    """A draft is -1, a private product 0, and one under review 2."""
    return row.cells.get("published", "1").lower() in ("1", "true")


def _attributes(row: Row) -> list[tuple[str, str]]:
    """A variation that stands for any size has no value for it."""
    return [
        (row.cells.get(f"attribute_{place}_name", ""), html.unescape(value.replace("\\,", ",")))
        for place in WOOCOMMERCE_ATTRIBUTES
        if (value := row.cells.get(f"attribute_{place}_values"))
    ]


def _stock(row: Row, product: Row, gathering: Gathering) -> tuple[int | None, bool]:
    """A variation that does not count its own stock draws on its parent's, if that is counted."""
    status = keyword(row.cells.get("in_stock", ""))
    if status in ("0", "false", "backorder"):
        return 0, False
    counted = product if keyword(row.cells.get("stock", "")) in ("", "parent") else row
    if "stock" in counted.cells:
        return gathering.stock(counted)
    return None, status in ("1", "true") and _type(row) != "external"


def _is_reduced(row: Row) -> bool:
    if "sale_price" not in row.cells:
        return False
    today = timezone.localdate()
    return _day(row, "sale_starts", today) <= today <= _day(row, "sale_ends", today)


def _day(row: Row, column: str, default: date) -> date:
    if not (cell := row.cells.get(column)):
        return default
    try:
        return date.fromisoformat(cell[:10])
    except ValueError:  # A spreadsheet has saved it again.
        try:
            return read_date(cell, "")
        except BadValue as problem:
            raise problem.in_cell(column, cell) from None
