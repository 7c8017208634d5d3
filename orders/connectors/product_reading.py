"""What Comptoir asks of a platform about its products, and how their text is made fit to store."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Protocol

from babel.numbers import get_currency_precision

from orders.actions.products import ProductRecord
from orders.characters import storable
from orders.connectors.interface import Cursor
from orders.imports import limits
from orders.imports.text_cells import tidy
from orders.models import Product, Variant


@dataclass(frozen=True)
class ProductPage:
    records: Sequence[ProductRecord]  # Those on sale, each with all its variants.
    cursor: Cursor | None  # For the next page. None after the last.


class ProductReader(Protocol):
    """Both call the shop, and may raise `ShopError`.

    There is no "what changed": a sale lowers the stock and leaves the product's own time as it was.
    """

    def page(self, cursor: Cursor) -> ProductPage:
        """An empty cursor starts from the first."""

    def product(self, key: str) -> ProductRecord | None:
        """None if it is gone, or no longer on sale."""


def title_of(text: object) -> str:
    return _fitted(text, limits.max_length(Product, "title"))


def sku_of(text: object) -> str:
    return _fitted(text, limits.max_length(Variant, "sku"))


def options_of(pairs: Iterable[tuple[str, str]]) -> str:
    written = "; ".join(f"{name}: {value}".replace(";", ",") for name, value in pairs if value)
    return _fitted(written, limits.max_length(Variant, "options"))


def cents_of(price: object, currency: str, factor: Decimal = Decimal(1)) -> int | None:
    """None for what has no usable price, and so cannot be bought."""
    try:
        amount = Decimal(str(price)) * factor
        if not 0 <= amount <= limits.AMOUNT:
            return None
    except ArithmeticError:
        return None
    return int(amount.scaleb(get_currency_precision(currency)).to_integral_value(ROUND_HALF_UP))


def _fitted(text: object, length: int) -> str:
    return tidy(storable(str(text or "")))[:length]
