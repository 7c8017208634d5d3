"""An order as a shop describes it, before it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime


@dataclass(frozen=True)
class LineRecord:
    title: str
    quantity: int
    unit_price_cents: int
    sku: str = ""
    paid_cents: int | None = None  # For all units, if the shop says. Else the discount is shared out.
    refunded_quantity: int = 0  # Units that the shop has refunded, if it names them.


@dataclass(frozen=True)
class OrderRecord:
    """The whole of an order, as the shop has it now. Prices include tax."""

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
    shop_refunds_cents: int | None = None  # None if the shop says nothing of refunds.
    shop_id: str = ""
    shop_updated_at: datetime | None = None

    @property
    def items_cents(self) -> int:
        return sum(line.quantity * line.unit_price_cents for line in self.lines)

    @property
    def states_line_payments(self) -> bool:
        return all(line.paid_cents is not None for line in self.lines)

    @property
    def total_cents(self) -> int:
        paid = [line.paid_cents for line in self.lines if line.paid_cents is not None]
        if len(paid) == len(self.lines):
            return sum(paid) + self.shipping_cents
        return self.items_cents - self.discount_cents + self.shipping_cents
