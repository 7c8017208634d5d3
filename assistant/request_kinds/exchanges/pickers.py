"""Draws the choice of variants: on an exchange's card, on an order's or a return's, or under a reply."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from assistant import Json
from assistant.customers.presentation.filters import money
from assistant.models import Request
from assistant.request_kinds.exchanges.changes import TOOL, changes_of
from assistant.request_kinds.exchanges.shelves import Shelves
from assistant.request_kinds.returns.units_left import UnitsLeft
from assistant.tools.editors import Page
from assistant.tools.unshipped import is_cancelled
from orders.models import Line, Order, Variant
from orders.money import plain_amount, share_of_units

MOST_CHOICES = 250
MOST_CHARACTERS = 100  # Of a SKU, or of a wish in words.


class Stock(UnitsLeft):
    """With what the pickers of a page need of the catalogue."""

    tool = TOOL

    @cached_property
    def shelves(self) -> Shelves:
        return Shelves(Line.objects.filter(order__in=self.order_ids).select_related("order"))


@dataclass(frozen=True)
class Choice:
    variant: Variant
    is_in_stock: bool | None
    difference_cents: int | None  # For one unit.

    @property
    def label(self) -> str:
        cents, parts = self.difference_cents, [self.variant.label or self.variant.sku]
        if cents is not None:
            amount = money(abs(cents), self.variant.currency)
            parts.append(f"+{amount}" if cents > 0 else f"−{amount}" if cents else _("same price"))
        if not self.is_in_stock:
            parts.append(_("stock to be confirmed") if self.is_in_stock is None else _("out of stock"))
        return " · ".join(parts)


@dataclass(frozen=True)
class Row:
    line: Line
    most: int
    quantity: int  # 0 if it is not ticked.
    sku: str
    choices: Sequence[Choice]  # Empty if the item is not in the catalogue: the wish is then typed.


@dataclass(frozen=True)
class VariantPicker:
    order: Order
    stock: Stock
    ticked: Sequence[Mapping[str, Any]] = ()  # Each has `line` and `quantity`, and may have `sku`.
    template: str = "exchanges/templates/picker.html"
    is_card: bool = False  # It keeps its own rows, whatever has become of them.
    takes_words: bool = False  # Even for lines that are not ticked.

    most_characters = MOST_CHARACTERS

    @classmethod
    def of_card(cls, card: Request, page: Page) -> "VariantPicker | None":
        if not (card.order and card.order.customer_id == card.customer_id):
            return None
        ticked = [
            {"line": each.line, "quantity": each.quantity, "sku": each.asked} for each in changes_of(card)
        ]
        return cls(card.order, Stock.on(page, card.order), ticked, is_card=True)

    @cached_property
    def lines(self) -> list[Row]:
        """Empty if nothing can be exchanged."""
        shelves, rows = self.stock.shelves, []
        if not (self.ticked or self.takes_words or any(map(shelves.offered, self.order.lines.all()))):
            return []
        if is_cancelled(self.order) and not self.is_card:
            return []
        left = self.stock.of(self.order)
        for line in self.order.lines.all():
            ticked = [each for each in self.ticked if each["line"] == line.number]
            for item in ticked or [{}]:
                quantity, sku = item.get("quantity", 0), item.get("sku", "")
                most = max(left.get(line.number, 0), quantity if self.is_card else 0)
                choices = self._choices(line, sku if self.is_card else "")
                takes_words = not shelves.bought(line) and (ticked or self.takes_words)
                if most and (choices or takes_words):
                    is_known = takes_words or any(each.variant.sku == sku for each in choices)
                    rows.append(Row(line, most, min(quantity, most), sku if is_known else "", choices))
        return rows

    @property
    def api_fields(self) -> Json:
        return {"variant_picker": {"order_number": self.order.number, "lines": list(map(_told, self.lines))}}

    def _choices(self, line: Line, kept_sku: str) -> list[Choice]:
        shelves = self.stock.shelves
        variants = shelves.offered(line)[:MOST_CHOICES]
        variants += [
            each for each in shelves.of_product(line) if each.sku == kept_sku and each not in variants
        ]
        paid_cents = share_of_units(line.paid_cents, line.quantity or 1, 1)
        return [
            Choice(each, shelves.has(each), shelves.difference(line, each, 1, paid_cents))
            for each in variants
        ]


def _told(row: Row) -> Json:
    choices = [
        {
            "sku": each.variant.sku,
            "options": each.variant.options,
            "label": each.label,
            "is_in_stock": each.is_in_stock,
            "difference": None
            if each.difference_cents is None
            else plain_amount(each.difference_cents, each.variant.currency),
        }
        for each in row.choices
    ]
    told = {"line": row.line.number, "title": row.line.name, "most": row.most, "quantity": row.quantity}
    return told | {"sku": row.sku or None, "choices": choices}
