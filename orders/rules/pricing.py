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
    missing: int = 0  # Those of the returned units that never arrived.
    unpaid: int = 0
    unshipped: int = 0
    withheld: int = 0  # Returned units that had not shipped, and that the shop must now hold back.
    refunded: int = 0  # Units that the shop refunded, wholly or in part, other than to pay a voucher.
    refunded_cents: int = 0  # Those refunds, less what vouchers have already allowed for.
    returning: int = 0  # In a return that is open in the shop.
    is_worth_known: bool = True
    is_another_item: bool = False  # It is not the item that it was when a voucher was issued for it.

    @property
    def kept(self) -> int:
        return max(self.bought - self.returned, 0)

    @property
    def returnable(self) -> int:
        return max(self.kept - self.reserved, 0)

    @property
    def to_ship(self) -> int:
        return max(self.unshipped - self.withheld, 0)

    def unshipped_among(self, quantity: int) -> int:
        """How many of these units have not shipped. A return is taken to be for the shipped ones first."""
        return max(quantity - max(self.kept - self.to_ship, 0), 0)

    @property
    def has_known_worth(self) -> bool:
        """A free item has no known worth: it may be part of a dear one, or its replacement."""
        return self.is_worth_known and self.paid_cents > 0

    @property
    def holds_its_returns(self) -> bool:
        """Whether it is still the line that its vouchers name. If not, units could be returned twice."""
        return self.returned <= self.bought and not self.is_another_item

    @property
    def overpaid_cents(self) -> int:
        """What the shop has refunded for units that are also on a voucher."""
        return max(self.refunded_cents - max(self.paid_cents - self.returned_cents, 0), 0)


@dataclass(frozen=True)
class Balance:
    """An order, less its live vouchers."""

    lines: Mapping[int, LineBalance]
    shipping_cents: int
    is_shipping_returned: bool = False
    vouchers_cents: int = 0  # With the fees that came off them.
    goodwill_cents: int = 0  # The part of that which is for no unit.
    kept_fees_cents: int = 0  # The part that settled vouchers kept, and that only goodwill can give back.
    shop_refunds_cents: int = 0  # The shop's refunds that match no voucher.
    refunded_shipping_cents: int = 0  # The part of them that was for delivery.
    unexplained_cents: int = 0
    unpaid_cents: int = 0
    prepaid_cents: int = 0  # Paid by gift card or with store credit.
    promised_money_cents: int = 0  # By vouchers, swaps under way and a cancellation, paid or not.
    adds_up: bool = True
    is_cancelled: bool = False  # By Comptoir, which paid back all that was left.

    @property
    def remaining_cents(self) -> int:
        return max(self._unrefunded_cents - self.vouchers_cents, 0)

    @property
    def excess_cents(self) -> int:
        """Above zero if the shop refunded, or lowered the order, after its vouchers were issued."""
        return max(self.vouchers_cents - self._unrefunded_cents, 0)

    @property
    def goodwill_room_cents(self) -> int:
        return max(self.remaining_cents - self.excess_cents + self.kept_fees_cents, 0)

    @property
    def shipping_left_cents(self) -> int:
        return max(self.shipping_cents - self.refunded_shipping_cents, 0)

    def beyond_money(self, cents: int) -> int:
        """The part of a refund that goes back as credit: money goes first, but no more than was paid."""
        money_left = self._unrefunded_cents - self.prepaid_cents - self.promised_money_cents
        return min(max(cents - max(money_left, 0), 0), self.prepaid_cents)

    def credit_part(self, remedy: str, cents: int, difference_cents: int = 0) -> int:
        if difference_cents < 0:  # All that an exchange pays.
            return self.beyond_money(-difference_cents)
        return {"refund": self.beyond_money(cents), "store_credit": cents}.get(remedy, 0)

    def goodwill_off(self, price: "Price") -> int:
        """The part of what the cap takes off this price that earlier goodwill explains."""
        unrefunded = price.uncapped_cents - sum(item.refunded_cents for item in price.items)
        return min(self.goodwill_cents, unrefunded - price.total_cents)

    @property
    def _unrefunded_cents(self) -> int:
        total = sum(line.paid_cents for line in self.lines.values()) + self.shipping_cents
        return total - self.unpaid_cents - self.shop_refunds_cents


@dataclass(frozen=True)
class PricedItem:
    line: int
    quantity: int
    cents: int
    refunded_cents: int = 0  # The part of that which the shop has already refunded.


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
        return min(self.uncapped_cents - sum(item.refunded_cents for item in self.items), self.cap_cents)


class ImpossibleReturn(Exception):
    """The only kind of return that code declines."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def price_return(balance: Balance, quantities: Mapping[int, int], *, with_delivery: bool = True) -> Price:
    """Price units by line number. Delivery goes back with the return that completes the order."""
    if balance.is_cancelled:
        raise ImpossibleReturn("already_cancelled", "This order was cancelled, and all of it paid back.")
    if not quantities:
        raise ImpossibleReturn("no_items", "A return needs at least one item.")
    items = tuple(_price_item(balance, line, quantity) for line, quantity in sorted(quantities.items()))
    completes_order = all(line.kept == quantities.get(number, 0) for number, line in balance.lines.items())
    has_delivery = with_delivery and completes_order and not balance.is_shipping_returned
    shipping_cents = balance.shipping_left_cents if has_delivery else 0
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
    cents = share_of_units(cents_left, line.kept, quantity)
    return PricedItem(number, quantity, cents, min(max(cents + line.refunded_cents - cents_left, 0), cents))


def units_worth(cents: int, line_cents: int, bought: int) -> int:
    """How many of a line's units an amount reaches into. The shop may round each of them up."""
    if not (cents and bought):
        return 0
    most_for_one = line_cents // bought + 1
    return min(-(-cents // most_for_one), bought)
