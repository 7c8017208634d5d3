"""What a file as a whole says of how to read its orders."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any

from orders.imports.layouts import DELIVERY_COLUMNS, USUAL_COLUMNS
from orders.imports.text_cells import keyword

Values = dict[str, Any]  # A row's cells once read, by column.

VAGUE_TOTALS = ("total", "other_total")  # Each may be the line's or the order's.
DISCOUNTS = ("discount", "line_discount", "discount_rate")
_SOURCES = {
    "delivered_on": ("delivered_at",),
    "tracking_numbers": ("tracking_number",),
    "discount_cents": (*DISCOUNTS, "line_total", "order_total", *VAGUE_TOTALS),
    "address_2": ("address_2",),
    "shipping_cents": ("shipping",),
}
_FOR_ONE_UNIT = re.compile("unit|^pu|soldfor|^lineitem")
_WITH_TAX = re.compile(r"\bTTC\b|(?:\b|_)incl?(?:\b|_)|including|^unit_price$|^line_total$", re.IGNORECASE)
_BEFORE_TAX = re.compile(r"\bHT\b|(?:\b|_)excl?(?:\b|_)|excluding|hors taxe|before tax", re.IGNORECASE)


class Scope(Enum):
    LINE = auto()
    ORDER = auto()


@dataclass(frozen=True)
class Sheet:
    headers: Mapping[str, str]  # The file's own, by our column.
    is_amazons: bool = False  # Every amount is then its row's own.
    has_line_discounts: bool = False  # The rows of some order have different discounts.
    scopes: Mapping[str, Scope] = field(default_factory=dict)  # Of the vague totals that its orders settle.

    @cached_property
    def is_plain(self) -> bool:
        return not self.is_amazons and self.headers.keys() <= {*USUAL_COLUMNS, *DELIVERY_COLUMNS}

    @cached_property
    def tells_of_delivery(self) -> bool:
        return not DELIVERY_COLUMNS.isdisjoint(self.headers)

    @cached_property
    def unsaid(self) -> frozenset[str]:
        return frozenset(
            name for name, columns in _SOURCES.items() if self.headers.keys().isdisjoint(columns)
        )

    @cached_property
    def has_discounts(self) -> bool:
        return not self.headers.keys().isdisjoint(DISCOUNTS)

    @cached_property
    def has_one_bare_total(self) -> bool:
        """Whether nothing hints that it is the line's, as a second total or the word "Montant" would."""
        is_alone = self.headers.keys().isdisjoint(("other_total", "order_total")) and not self.scopes
        return is_alone and keyword(self.headers.get("total", "")).startswith("total")

    @cached_property
    def price_may_be_the_lines(self) -> bool:
        return not _FOR_ONE_UNIT.search(keyword(self._price_header))

    @cached_property
    def says_with_tax(self) -> bool:
        return bool(_WITH_TAX.search(self._price_header))

    @cached_property
    def says_before_tax(self) -> bool:
        return bool(_BEFORE_TAX.search(self._price_header))

    @property
    def _price_header(self) -> str:
        return self.headers.get("unit_price") or self.headers.get("line_total", "")
