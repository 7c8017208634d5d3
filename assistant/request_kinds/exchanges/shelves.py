"""The variants that lines can be exchanged for, and how many of each can still be promised."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

from assistant import Json
from orders.catalogue import variants_of
from orders.models import Availability, Line, Promise, Variant
from orders.money import plain_amount
from orders.rules.exchanges import difference_for


class Shelves:
    """Three queries at most, however many lines. `but` is the key of a promise to leave out."""

    def __init__(self, lines: Iterable[Line], *, but: str = "") -> None:
        self._bought, self._but = variants_of(lines), but

    @property
    def product_ids(self) -> set[int]:
        return {variant.product_id for variant in self._bought.values()}

    def bought(self, line: Line) -> Variant | None:
        return self._bought.get(line.pk)

    def of_product(self, line: Line) -> list[Variant]:
        """With the line's own, and those that are off sale."""
        bought = self.bought(line)
        return self._by_product[bought.product_id] if bought else []

    def others(self, line: Line) -> list[Variant]:
        return [each for each in self.of_product(line) if each.is_on_sale and each != self.bought(line)]

    def offered(self, line: Line) -> list[Variant]:
        """The others that are not known to be out of stock."""
        return [each for each in self.others(line) if self.has(each) is not False]

    def has(self, variant: Variant, quantity: int = 1) -> bool | None:
        """None if it is not known."""
        return variant.has_in_stock(quantity + self._promised[variant.pk])

    def difference(self, line: Line, wanted: Variant, quantity: int, paid_cents: int) -> int | None:
        """None if the catalogue is in another currency."""
        bought = next(each for each in self.of_product(line) if each == self.bought(line))
        if {bought.currency, wanted.currency} != {line.order.currency}:
            return None
        prices = {"old_price_cents": bought.price_cents, "new_price_cents": wanted.price_cents}
        return difference_for(
            quantity, **prices, list_price_cents=line.unit_price_cents, paid_cents=paid_cents
        )

    def facts(self, variant: Variant) -> Json:
        """For a model."""
        stock = {True: Availability.IN_STOCK, False: Availability.OUT_OF_STOCK, None: Availability.UNKNOWN}
        return {
            "sku": variant.sku,
            "options": variant.options,
            "price": plain_amount(variant.price_cents, variant.currency),
            "stock": stock[self.has(variant)].value,
        }

    @cached_property
    def _by_product(self) -> dict[int, list[Variant]]:
        found = defaultdict(list)
        for variant in Variant.objects.filter(product__in=self.product_ids).select_related("product"):
            found[variant.product_id].append(variant)
        return found

    @cached_property
    def _promised(self) -> Counter[int]:
        counted = [each.pk for variants in self._by_product.values() for each in variants if each.stock]
        return Promise.objects.exclude(key=self._but).units_of(counted)
