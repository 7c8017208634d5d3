"""The oracle for all four kinds: the goods, and each cent that really changes hands."""

from collections import Counter
from dataclasses import dataclass, field

from tests.stateful.books import THRESHOLD_CENTS

RETURN, CANCEL, ADDRESS = "create_return_voucher", "cancel_order", "change_address"
EXCHANGE, GOODWILL = "exchange_items", "make_goodwill_gesture"
ROUNDING_CENTS = 3


@dataclass(eq=False)
class Row:
    """Units of one variant, on one line."""

    sku: str
    quantity: int
    list_price: int
    paid: int  # For all units, after the differences of exchanges.
    first_sku: str
    first_paid: int
    collected: int = 0
    refunded_by_hand: int = 0  # Units.
    cents_by_hand: int = 0

    def worth(self, units):
        return self.paid * units // self.quantity


@dataclass(eq=False)
class Wish:
    """A request that the customer has confirmed."""

    tool: str
    units: Counter
    cents: int
    state: str = ""  # The request's, then "settled" or "void" as its voucher goes.
    has_voucher: bool = False

    @property
    def holds_units(self):
        is_over = self.tool == EXCHANGE and self.state == "completed" and not self.has_voucher
        return self.stands and not is_over

    @property
    def stands(self):
        return self.is_pending or self.state in ("completed", "settled")

    @property
    def is_pending(self):
        return self.state in ("awaiting_approval", "under_way")


@dataclass(eq=False)
class Sale:
    number: str
    rows: dict[int, Row]
    delivery: int
    gift_card: int = 0
    status: str = "pending"
    city: str = "Paris"
    wishes: dict[object, Wish] = field(default_factory=dict)
    money_out: int = 0
    credit_out: int = 0
    fees: int = 0
    replaced: int = 0  # What was paid for the units that were replaced, less any difference given back.
    for_nothing: int = 0  # Goodwill, and amounts refunded by hand.
    was_judged: bool = False  # A person was warned about its money, or said no.

    @property
    def paid(self):
        return sum(row.first_paid + row.collected for row in self.rows.values()) + self.delivery

    @property
    def left(self):
        return self.paid - self.money_out - self.credit_out

    def held(self, *, with_waiting=True):
        wishes = [each for each in self.wishes.values() if with_waiting or each.state != "awaiting_approval"]
        return sum((each.units for each in wishes if each.holds_units), Counter())

    def free(self):
        return Counter({n: row.quantity - row.refunded_by_hand for n, row in self.rows.items()}) - self.held()

    def swap(self, line, units, sku, gap, difference):
        row = self.rows[line]
        if units < row.quantity:
            shares = {
                name: getattr(row, name) * units // row.quantity
                for name in ("quantity", "paid", "first_paid", "collected")
            }
            for name, share in shares.items():
                setattr(row, name, getattr(row, name) - share)
            row = Row(sku=sku, list_price=row.list_price, first_sku=row.first_sku, **shares)
            self.rows[len(self.rows) + 1] = row
        row.sku, row.list_price, row.paid = sku, row.list_price + gap, row.paid + difference
        row.collected += max(difference, 0)

    def check(self):
        assert self.left >= 0, "Invariant 3: more went back than was paid"
        assert self.left + self.for_nothing >= self.replaced, "Invariant 3: a unit was refunded and replaced"
        assert self.money_out <= self.paid - self.gift_card, "Invariant 3: a gift card went back as money"
        standing = [each for each in self.wishes.values() if each.stands]
        cancellations = [each for each in standing if each.tool == CANCEL]
        assert len(cancellations) <= 1, "Invariant 5: an order is cancelled twice"
        rivals = [each for each in standing if each.is_pending and each.tool not in (CANCEL, ADDRESS)]
        assert not (cancellations and rivals), "Invariant 5: conflicting requests both stand"
        held, granted = self.held(), self.held(with_waiting=False)
        for number, row in self.rows.items():
            by_hand = 0 if cancellations else row.refunded_by_hand  # A cancellation pays what is left.
            is_once = max(held[number], granted[number] + by_hand) <= row.quantity
            assert is_once, "Invariant 3: a unit moves twice"

    def check_paid_in_full(self):
        """Once all has come back. Delivery is owed only if the customer is left with nothing."""
        keeps_goods = self.replaced or any(row.refunded_by_hand for row in self.rows.values())
        short = self.left - self.fees - self.replaced - (self.delivery if keeps_goods else 0)
        assert short <= ROUNDING_CENTS, f"Invariant 6: the customer is {short} short, and nobody was asked"


def check_threshold(sales):
    """Call it when money or goods have just been granted with no person."""
    total = sum(wish.cents for sale in sales for wish in sale.wishes.values() if wish.stands)
    assert total <= THRESHOLD_CENTS, "Invariant 4: over the threshold without a person"
