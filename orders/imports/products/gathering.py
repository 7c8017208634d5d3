"""What the readers of products share: how a cell reads, and where its variants and its faults go."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from orders.actions.products import MOST_VARIANTS, ProductRecord, VariantRecord, tags_of, web_address
from orders.imports import amounts, limits
from orders.imports.advice import advice
from orders.imports.drafts import check_width
from orders.imports.errors import BadRow, BadValue, empty_cell
from orders.imports.report import Skipped
from orders.imports.table import Row
from orders.imports.text_cells import keyword, plain_order_number, read_order_number, read_text
from orders.models import Product, Variant
from orders.rules.keywords import option_values

_Value = TypeVar("_Value")
_ROWS_NAMED = 5
_LONGEST_SHOP_URL = 200
_LENGTHS = {
    "title": limits.max_length(Product, "title"),
    "product_id": limits.max_length(Product, "key"),
    "sku": limits.max_length(Variant, "sku"),
    "options": limits.max_length(Variant, "options"),
}
_PLENTY = {"instock", "enstock", "available", "disponible", "yes", "oui", "unlimited", "illimite"}
_NONE_LEFT = {"outofstock", "soldout", "epuise", "rupture", "enrupture", "rupturedestock", "no", "non"}
_SPREADSHEETS_WORK = re.compile(r"#.*|NaN|\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
_UNREADABLE_STOCK = gettext_lazy("The stock is not a whole number, so it is unknown.")
_BAD_LINK = gettext_lazy("The link is not an http or https address, so it was left out.")
_NO_SKU = gettext_lazy("No SKU, so one was made up. An order's line may not find this variant.")
_OFF_SALE = gettext_lazy("Not on sale in the shop, so customers will not find it.")


@dataclass
class _Gathered:
    title: str
    tags: str | None
    variants: list[VariantRecord] = field(default_factory=list)
    rows: dict[object, int] = field(default_factory=dict)  # The row of each variant, by what sets it apart.


class Gathering:
    def __init__(self, *, currency: str, is_currency_said: bool, decimal_mark: str, shop_url: str) -> None:
        self.shop_url, self._decimal_mark = shop_url, decimal_mark
        self._currency, self._is_currency_said = currency, is_currency_said
        self._products: dict[str, _Gathered] = {}
        self._warned: dict[str, list[int]] = defaultdict(list)
        self._assumed: list[int] = []
        self.skipped: list[Skipped] = []

    @contextmanager
    def reading(self, row: Row) -> Iterator[None]:
        """A fault skips this row alone."""
        try:
            yield
        except BadRow as fault:
            self.skipped.append(Skipped(row.number, str(fault), row.cells.get("sku", "")[: _LENGTHS["sku"]]))

    def warn(self, row: Row, warning: object) -> None:
        self._warned[str(warning)].append(row.number)

    def text(self, row: Row, column: str) -> str:
        return _read(row, column, lambda cell: read_text(cell, _LENGTHS[column])) or ""

    def code(self, row: Row, column: str) -> str:
        """Less what a spreadsheet does to a number, which would make it another product's."""
        if _SPREADSHEETS_WORK.fullmatch(cell := self.text(row, column)):
            return _read(row, column, read_order_number) or ""
        return plain_order_number(cell) if re.fullmatch(r"'.+|=\".+\"|\d+\.0", cell) else cell

    def options(self, pairs: Iterable[tuple[str, str]]) -> str:
        written = "; ".join(f"{name}: {value}" if name else value for name, value in pairs if value)
        return self.text(Row(0, {"options": written}), "options")

    def price(self, row: Row, column: str = "price") -> tuple[int, str]:
        check_width(row)
        currency = _read(row, "currency", amounts.read_currency) or self._currency
        cents = _read(row, column, lambda cell: amounts.read_cents(cell, currency, self._decimal_mark))
        if cents is None:
            raise empty_cell(column)
        return cents, currency

    def stock(self, row: Row) -> tuple[int | None, bool]:
        """The count, and whether the row only says that there is some."""
        if not (cell := row.cells.get("stock", "").removeprefix("'")):
            return None, False
        if re.fullmatch(r"[-−]?(?:[0-9]{1,12}|[0-9]{1,3}(?:[ ,][0-9]{3})+)(?:[.,]0{1,2})?", cell):
            whole = re.sub(r"[.,]0{1,2}$|[ ,]", "", cell)
            return int(whole.replace("−", "-")), False
        if keyword(cell) in _NONE_LEFT:
            return 0, False
        if keyword(cell) not in _PLENTY:
            self.warn(row, _UNREADABLE_STOCK)
        return None, keyword(cell) in _PLENTY

    def link(self, row: Row) -> str:
        url = web_address(cell := row.cells.get("url", ""))
        if cell and not url:
            self.warn(row, _BAD_LINK)
        return url

    def title_of(self, key: str) -> str:
        return self._products[key].title if key in self._products else ""

    def add(self, row: Row, key: str, title: str, variant: VariantRecord, tags: Iterable[str] | None) -> None:
        if not title:
            raise empty_cell("title")
        if key not in self._products:
            self._products[key] = _Gathered(title, None if tags is None else tags_of(tags))
        product = self._products[key]
        identity = variant.shop_id or (variant.sku.casefold(), option_values(variant.options))
        if identity in product.rows:
            raise BadRow(_("Row %(row)s is already this variant.") % {"row": product.rows[identity]})
        if len(product.variants) >= MOST_VARIANTS:
            raise BadRow(_("The product has more than %(limit)s variants.") % {"limit": MOST_VARIANTS})
        product.rows[identity] = row.number
        product.variants.append(variant)
        if not variant.is_on_sale:
            self.warn(row, _OFF_SALE)
        elif not (variant.sku or variant.shop_id):
            self.warn(row, _NO_SKU)
        if not (self._is_currency_said or "currency" in row.cells):
            self._assumed.append(row.number)

    @property
    def records(self) -> list[ProductRecord]:
        return [
            ProductRecord(key, each.title, each.variants, each.tags) for key, each in self._products.items()
        ]

    @property
    def warnings(self) -> list[str]:
        assumed = {advice().assumed_currency(self._currency): self._assumed} if self._assumed else {}
        return [_with_rows(warning, rows) for warning, rows in (assumed | self._warned).items()]


def read_shop_url(cell: str) -> str:
    if len(cell) > _LONGEST_SHOP_URL or not web_address(cell):
        raise BadValue(
            _("is not an http or https address of %(limit)s characters at most")
            % {"limit": _LONGEST_SHOP_URL}
        )
    return cell


def _read(row: Row, column: str, read: Callable[[str], _Value]) -> _Value | None:
    if not (cell := row.cells.get(column)):
        return None
    try:
        return read(cell)
    except BadValue as problem:
        raise problem.in_cell(column, cell) from None


def _with_rows(warning: str, rows: list[int]) -> str:
    named = [*map(str, rows[:_ROWS_NAMED]), *["…"] * (len(rows) > _ROWS_NAMED)]
    message = ngettext(
        "%(warning)s (%(count)s row: %(rows)s)", "%(warning)s (%(count)s rows: %(rows)s)", len(rows)
    )
    return message % {"warning": warning, "count": len(rows), "rows": ", ".join(named)}
