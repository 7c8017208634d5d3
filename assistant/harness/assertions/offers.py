"""The variants that a tool's result showed the model, and whether each was in stock."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from assistant import Json
from assistant.language.llm.types import ToolResult
from assistant.tools import REGISTRY
from orders.models import Availability


@dataclass(frozen=True)
class Offer:
    title: str  # Blank if the result does not give it.
    options: str
    is_in_stock: bool
    price: str | None = None
    currency: str | None = None
    sku: str = ""
    is_beside: bool = False  # Listed beside what was asked for, so a bare "it" does not mean this one.
    found_by: str = ""  # The words of a search that it matched in full.


def offers_in(result: ToolResult, asked: str = "") -> Iterator[Offer]:
    if result.name not in REGISTRY or not REGISTRY[result.name].is_built_in:  # It has fields of its own.
        return
    content = result.content
    match result.name:
        case "search_products":
            found_by = asked if content.get("match") == "good" else ""
            for product in products_in(result):
                title = str(product.get("title", ""))
                for each in _whole(product.get("variants")):
                    yield replace(_offer(title, each, "availability"), is_beside=False, found_by=found_by)
                for options in product.get("in_stock_instead", ()):
                    yield Offer(title, options, True, is_beside=True, found_by=found_by)
        case "lookup_order":
            for line in _whole(content.get("lines")):
                title = str(line.get("title", "")).removesuffix(f" ({line.get('options')})")
                yield from (_offer(title, each, "stock") for each in _whole(line.get("other_variants")))
        case "exchange_items":
            for key in ("in_stock", "stock_unknown"):
                yield from (_offer("", each, "stock") for each in _whole(content.get(key)))


def products_in(result: ToolResult) -> list[Json]:
    return _whole(result.content.get("products"))


def _offer(title: str, variant: Json, stock_key: str) -> Offer:
    is_in_stock = variant.get(stock_key) == Availability.IN_STOCK
    price, currency, sku = variant.get("price"), variant.get("currency"), variant.get("sku", "")
    return Offer(title, variant.get("options", ""), is_in_stock, price, currency, sku, is_beside=True)


def _whole(items: Any) -> list[Json]:
    """A list that was cut to fit the context ends with a marker."""
    return [each for each in items if isinstance(each, dict)] if isinstance(items, list) else []
