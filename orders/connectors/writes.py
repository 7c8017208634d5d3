"""What Comptoir may do in a shop, and how that can end.

Ids are the shop's own. Amounts include tax, in the order's currency. `mark` is left in the shop with the
write, so that it can be found again after a lost answer: the same write always has the same mark.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar, Protocol

from orders.connectors.errors import ShopError, expecting_documented_answers
from orders.models import Write
from orders.postal_addresses import Address


@dataclass(frozen=True)
class Units:
    line_id: str
    quantity: int
    cents: int = 0  # What goes back for all of them.


@dataclass(frozen=True)
class Wanted(Units):
    """Units of a line, and the variant that is sent for them. With no `variant_id`, the line's own."""

    product_id: str = ""
    variant_id: str = ""


@dataclass(frozen=True, kw_only=True)
class ShopWrite:
    switch: ClassVar[Write]
    order_id: str
    mark: str
    currency: str


@dataclass(frozen=True, kw_only=True)
class Cancellation(ShopWrite):
    """Cancel an order that has not shipped, restock it, and pay back exactly this much."""

    switch = Write.CANCEL
    cents: int


@dataclass(frozen=True, kw_only=True)
class AddressChange(ShopWrite):
    switch = Write.ADDRESS
    address: Address


@dataclass(frozen=True, kw_only=True)
class Swap(ShopWrite):
    """Put other variants on an order that has not shipped, and pay back the items' cents."""

    switch = Write.SWAP
    items: Sequence[Wanted]


@dataclass(frozen=True, kw_only=True)
class Replacement(ShopWrite):
    """A new order that costs nothing, to the first one's address. It takes stock."""

    switch = Write.REPLACEMENT
    items: Sequence[Wanted]


@dataclass(frozen=True, kw_only=True)
class Refund(ShopWrite):
    """Pay back `cents`, which the items and the delivery add up to. With neither, it names nothing."""

    switch = Write.REFUND
    cents: int
    items: Sequence[Units] = ()  # A quantity of 0 pays on the line, and leaves its units with the customer.
    shipping_cents: int = 0
    known_refunds_cents: int | None = None  # The order's so far. With more, it may have been paid by hand.


class WriteRefused(ShopError):
    """Nothing was changed, and trying again will not help: the shop said no, or the order has moved on."""


class WriteUnsure(ShopError):
    """Something was sent, and all or part of it may have been done. The message says what is known."""


class WriteUntraceable(WriteUnsure):
    """The shop keeps no trace of it either way, so looking for its mark is of no use."""


@contextmanager
def unsure_after(known: str) -> Iterator[None]:
    """For whatever follows a change: no failure there may pass for "nothing was done"."""
    try:
        with expecting_documented_answers():
            yield
    except ShopError as error:
        unsure = WriteUntraceable if isinstance(error, WriteUntraceable) else WriteUnsure
        raise unsure(f"{known} {error}") from None


class Writer(Protocol):
    def missing_rights(self, switches: Collection[Write]) -> list[str]:
        """What stands in the way of these writes, in words for an administrator. It changes nothing."""

    def write(self, write: ShopWrite) -> str:
        """Read the order again, then do what is not done yet. Return the number of a new order, or "".

        Once anything may have changed it raises only `WriteUnsure`: any other error means that nothing did.
        """

    def find(self, write: ShopWrite) -> str | None:
        """What `write` would have returned, if the shop shows all of it as done. It changes nothing.

        If the shop shows only a part, it may raise `WriteUnsure` to tell staff which.
        """
