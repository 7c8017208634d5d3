"""The cards of the products that a search found. They show the price and the stock as they are now."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from assistant.models import Entry, Event
from orders.models import Product, Variant


@dataclass(frozen=True)
class ProductCard:
    product: Product
    at: datetime
    variants: list[Variant] = field(default_factory=list)

    @property
    def url(self) -> str:
        return next((each.url for each in self.variants if re.match(r"https?://", each.url, re.I)), "")


def product_cards_in(entries: Sequence[Entry]) -> dict[int, list[ProductCard]]:
    """By the position of each search. A sub-agent's searches show none."""
    searches = [
        each
        for each in entries
        if each.event == Event.TOOL_CALLED and "variants" in each.data and not each.task
    ]
    ids = {variant_id for entry in searches for variant_id in entry.data["variants"]}
    variants = Variant.objects.select_related("product").defer("product__keywords").in_bulk(ids)
    cards = {}
    for entry in searches:
        by_product: dict[int, ProductCard] = {}
        for variant in filter(None, map(variants.get, entry.data["variants"])):
            by_product.setdefault(variant.product_id, ProductCard(variant.product, entry.at)).variants.append(
                variant
            )
        cards[entry.position] = list(by_product.values())
    return cards
