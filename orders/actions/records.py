"""An order as a shop describes it, before it is stored.

None means that the source does not say. What is stored then stays as it is.
Records are never changed once made. They are not frozen only because that slows a large import.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from orders.parcels import Parcel
from orders.postal_addresses import Address
from orders.rules.flaws import Flaws


@dataclass(slots=True)
class LineRecord:
    title: str
    quantity: int
    unit_price_cents: int
    sku: str = ""
    paid_cents: int | None = None  # For all units, after every discount. Else the order's is shared out.
    shop_id: str = ""
    options: str = ""  # As "Size: M; Colour: Blue".
    is_worth_known: bool = True  # Not that of a gift card, which may be spent, or of a bundle's part.
    paid_quantity: int | None = None
    shipped_quantity: int | None = None
    refunded_quantity: int | None = None
    refunded_cents: int | None = None  # If only the units are named, their share is taken as refunded.
    returning_quantity: int | None = None  # Units in a return that is open in the shop.
    code_cents: Mapping[str, int] | None = None  # What each of the order's codes took off this line.
    variant_shop_id: str = ""


@dataclass(slots=True)
class OrderRecord:
    """The whole of an order, as the shop has it now. Amounts include tax."""

    number: str
    email: str
    ordered_on: date
    lines: Sequence[LineRecord]
    name: str = ""
    status: str = "delivered"
    currency: str = "EUR"
    delivered_on: date | None = None
    discount_cents: int = 0
    shipping_cents: int = 0
    tracking_numbers: Sequence[str] = ()
    # Which of the six fields above the source lacks. Their values then serve only for a new order.
    # "unpaid_cents" here means "paid", with no balance given. A stored balance on a part then stays.
    # "address_2" means that the address has no such part, rather than a blank one.
    unsaid: frozenset[str] = frozenset()
    is_in_transit: bool | None = None  # True if the source follows parcels, and this one has not arrived.
    # In place of `tracking_numbers`, where more is known. One with no delivery date takes the order's.
    parcels: Sequence[Parcel] = ()
    address: Address | None = None

    shop_total_cents: int | None = None  # With what gift cards paid, and what is still unpaid.
    unpaid_cents: int | None = None
    gift_card_cents: int | None = None
    # The discount codes used, in capitals, each with what it took off the goods if the source says.
    codes: Mapping[str, int | None] | None = None
    shop_refunds_cents: int | None = None  # All of them, whatever they name.
    refunded_shipping_cents: int | None = None
    swap_refunds_cents: int = 0  # Besides those: differences paid back, which the lines' prices allow for.
    flaws: Flaws = field(default_factory=dict)  # Those that its reader found. Saving checks the total.

    shop_id: str = ""
    shop_updated_at: datetime | None = None
    # Set if its file has waited. Whoever has asked to be erased since then stays out, whatever its date.
    received_at: datetime | None = None

    @property
    def items_cents(self) -> int:
        return sum(line.quantity * line.unit_price_cents for line in self.lines)

    @property
    def states_line_payments(self) -> bool:
        return all(line.paid_cents is not None for line in self.lines)

    @property
    def total_cents(self) -> int:
        """By its own figures. The stored order also counts what our store credit paid."""
        if self.states_line_payments:
            return sum(line.paid_cents or 0 for line in self.lines) + self.shipping_cents
        return max(self.items_cents - self.discount_cents, 0) + self.shipping_cents
