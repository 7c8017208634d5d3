"""What changes hands when units are exchanged for another variant of their product."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from orders.money import plain_amount, share_of_units


@dataclass(frozen=True)
class WantedVariant:
    """What is sent for some units of a line. It is a copy, since the catalogue changes."""

    sku: str
    name: str
    quantity: int
    difference_cents: int = 0  # For all these units. Below zero, it goes back to the customer.
    product_id: str = ""  # The shop's own ids, where the catalogue has them.
    variant_id: str = ""

    def __str__(self) -> str:
        return f"{self.quantity} × {self.name}" + (f" · {self.sku}" if self.sku else "")

    def published(self, currency: str) -> dict[str, str | int | None]:
        """As a program reads it. With no SKU, its title may be the customer's words."""
        difference = plain_amount(self.difference_cents, currency)
        return {
            "sku": self.sku or None,
            "title": self.name,
            "quantity": self.quantity,
            "difference": difference,
        }


def difference_for(
    quantity: int, *, old_price_cents: int, new_price_cents: int, list_price_cents: int, paid_cents: int
) -> int:
    """Signed. The prices are of one unit: two from the catalogue, and the one that the order lists.

    `paid_cents` is for all the units. A cheaper variant gives back only the part of the gap that was paid.
    """
    gap = (new_price_cents - old_price_cents) * quantity
    if gap >= 0:
        return gap
    listed = max(list_price_cents * quantity, paid_cents, 1)
    to_the_nearest_cent = (2 * -gap * paid_cents + listed) // (2 * listed)
    return -min(to_the_nearest_cent, paid_cents)


def for_units(wanted: Iterable[WantedVariant], units: int) -> Iterator[WantedVariant]:
    """What is owed for the first `units`, when not all of them came back."""
    for each in wanted:
        if taken := min(each.quantity, units):
            cents = share_of_units(abs(each.difference_cents), each.quantity, taken)
            yield replace(
                each, quantity=taken, difference_cents=-cents if each.difference_cents < 0 else cents
            )
        units -= taken
