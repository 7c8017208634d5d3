"""What an exchange changes, as its request has it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from assistant.models import Request
from orders.actions.swaps import LineChange
from orders.rules.exchanges import WantedVariant

TOOL = "exchange_items"


@dataclass(frozen=True)
class Change:
    """Units of one line, and the one variant that is wanted for them."""

    line: int
    quantity: int
    asked: str  # The argument `sku`: the variant's, or else the customer's words.
    old_name: str
    old_sku: str
    old_line_id: str
    variant: int | None = None  # None for a wish in words, which has only its title of the following.
    name: str = ""
    sku: str = ""  # The shop's own, which may be blank.
    title: str = ""
    options: str = ""
    product_id: str = ""  # Both are blank unless the catalogue is from the order's own shop.
    variant_id: str = ""
    price_gap_cents: int = 0
    difference_cents: int | None = None  # None if it cannot be worked out.

    @property
    def is_wish(self) -> bool:
        return self.variant is None

    @property
    def on_voucher(self) -> WantedVariant:
        cents, name = self.difference_cents or 0, self.name or self.asked
        return WantedVariant(self.sku, name, self.quantity, cents, self.product_id, self.variant_id)

    @property
    def on_order(self) -> LineChange:
        options = self.asked if self.is_wish else self.options
        cents = self.difference_cents or 0
        return LineChange(
            self.line,
            self.quantity,
            self.sku,
            self.title,
            options,
            self.variant_id,
            cents,
            self.price_gap_cents,
        )


def changes_of(request: Request) -> list[Change]:
    return [Change(**each) for each in request.calculation.get("changes", [])]


def is_swap(request: Request) -> bool:
    """Before shipping, when the order's line is changed and nothing is sent back."""
    return bool(request.calculation.get("is_swap"))


def difference_of(changes: Iterable[Change]) -> int | None:
    """None if none of it can be worked out."""
    known = [each.difference_cents for each in changes if each.difference_cents is not None]
    return sum(known) if known else None


def credit_of(request: Request) -> int:
    """The part of the difference that goes back as a gift card or store credit."""
    return int(request.calculation.get("credit_cents", 0))


def asked_in(request: Request) -> Counter[tuple[int, str]]:
    return Counter({(each.line, each.asked): each.quantity for each in changes_of(request)})


def units_by_variant(changes: Iterable[Change]) -> Counter[int]:
    return sum((Counter({each.variant: each.quantity}) for each in changes if each.variant), Counter())


def wanted_by_line(changes: Iterable[Change]) -> dict[int, list[WantedVariant]]:
    wanted = defaultdict(list)
    for each in changes:
        wanted[each.line].append(each.on_voucher)
    return wanted
