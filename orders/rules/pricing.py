"""What a return is worth, from what was paid and what has already gone back."""

from collections.abc import Mapping
from dataclasses import dataclass

from orders.money import share_of_units


@dataclass(frozen=True)
class LineBalance:
    bought: int
    paid_cents: int
    returned: int = 0
    returned_cents: int = 0  # The full share of the returned units, even if their voucher was reduced.
    reserved: int = 0  # Units in requests that wait for staff.

    @property
    def kept(self) -> int:
        return max(self.bought - self.returned, 0)

    @property
    def returnable(self) -> int:
        return max(self.kept - self.reserved, 0)


@dataclass(frozen=True)
class Balance:
    """An order, less its live vouchers."""

    lines: Mapping[int, LineBalance]
    shipping_cents: int
    is_shipping_returned: bool = False
    vouchers_cents: int = 0
    shop_refunds_cents: int = 0  # Those that match no voucher.

    @property
    def remaining_cents(self) -> int:
        return max(self._net_cents, 0)

    @property
    def excess_cents(self) -> int:
        """Above zero if the shop refunded, or lowered the order, after its vouchers were issued."""
        return max(-self._net_cents, 0)

    @property
    def _net_cents(self) -> int:
        paid = sum(line.paid_cents for line in self.lines.values()) + self.shipping_cents
        return paid - self.vouchers_cents - self.shop_refunds_cents


@dataclass(frozen=True)
class PricedItem:
    line: int
    quantity: int
    cents: int


@dataclass(frozen=True)
class Price:
    items: tuple[PricedItem, ...]
    shipping_cents: int
    cap_cents: int

    @property
    def uncapped_cents(self) -> int:
        return sum(item.cents for item in self.items) + self.shipping_cents

    @property
    def total_cents(self) -> int:
        return min(self.uncapped_cents, self.cap_cents)


class ImpossibleReturn(Exception):
    """The only kind of return that code declines."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def price_return(balance: Balance, quantities: Mapping[int, int]) -> Price:
    """Price units by line number. Delivery goes back with the return that completes the order."""
    if not quantities:
        raise ImpossibleReturn("no_items", "A return needs at least one item.")
    items = tuple(_price_item(balance, line, quantity) for line, quantity in sorted(quantities.items()))
    completes_order = all(line.kept == quantities.get(number, 0) for number, line in balance.lines.items())
    shipping_cents = balance.shipping_cents if completes_order and not balance.is_shipping_returned else 0
    return Price(items, shipping_cents, cap_cents=balance.remaining_cents)


def _price_item(balance: Balance, number: int, quantity: int) -> PricedItem:
    line = balance.lines.get(number)
    if line is None or not line.bought:
        raise ImpossibleReturn("unknown_line", f"This order has no line {number}.")
    if not 0 < quantity <= line.bought:
        raise ImpossibleReturn("more_than_bought", f"Only {line.bought} of line {number} were bought.")
    if quantity > line.kept:
        raise ImpossibleReturn("already_returned", f"Only {line.kept} of line {number} have no voucher yet.")
    if quantity > line.returnable:
        raise ImpossibleReturn("already_waiting", f"{line.reserved} of line {number} already wait for staff.")
    # Sharing out what is left, not what was paid, keeps the odd cents right when a voucher is cancelled.
    cents_left = max(line.paid_cents - line.returned_cents, 0)
    return PricedItem(number, quantity, share_of_units(cents_left, line.kept, quantity))
