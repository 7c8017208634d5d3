"""What Comptoir asks of a shop's platform."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Protocol

from orders.actions.orders import OrderRecord
from orders.connectors.writes import Writer

Cursor = dict[str, Any]

# A change can become visible some time after its timestamp, so each pass reaches back into the last.
SYNC_OVERLAP = timedelta(minutes=5)
ORDERS_SEARCHED = 500  # How many of a customer's latest orders are searched for a number.


@dataclass(frozen=True)
class ShopFacts:
    credit_currency: str  # The currency of the shop's codes; blank if we may not create any.
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class UnreadableOrder:
    shop_id: str
    number: str
    reason: str


Reading = OrderRecord | UnreadableOrder


@dataclass(frozen=True)
class Page:
    cursor: Cursor  # To be saved once the page has been dealt with.
    is_last: bool
    readings: Sequence[Reading] = ()
    unread_ids: Sequence[str] = ()  # Changed too, but to be read one at a time.


@dataclass(frozen=True)
class Credit:
    code: str
    amount_cents: int
    currency: str
    email: str
    label: str  # What the shop's staff see beside the code.


class Connector(Writer, Protocol):
    """Every method but the last calls the shop, and may raise `ShopError`."""

    def describe(self) -> ShopFacts:
        """What the shop lets us do. It also proves that orders can be read."""

    def changes(self, cursor: Cursor) -> Page:
        """The next orders that changed. An empty cursor starts from the first."""

    def order(self, shop_id: str) -> Reading | None: ...

    def order_ids_of(self, email: str) -> dict[str, str]:
        """The shop's ids of the orders placed with exactly this address, by order number."""

    def has_credit(self, credit: Credit) -> bool:
        """Whether the shop has the code. Raises if it exists on other terms."""

    def create_credit(self, credit: Credit) -> None: ...

    def lower_credit(self, credit: Credit) -> None:
        """Leave the existing code worth no more than this amount. It may be gone, or lowered already."""

    def notified_order_id(self, headers: Mapping[str, str], body: bytes) -> str | None:
        """The order that a webhook is about, if any. Raises `BadSignature`."""


def plain_id(value: object) -> str:
    """Ids go into addresses and jobs, so nothing but digits passes."""
    if not re.fullmatch(r"[0-9]{1,20}", str(value)):
        raise ValueError("not an id")
    return str(value)


def currency_code(value: str) -> str:
    if not re.fullmatch(r"[A-Z]{3}", value):
        raise ValueError("not a currency")
    return value


def cursor_after_pass(started_at: str) -> Cursor:
    return {"since": (datetime.fromisoformat(started_at) - SYNC_OVERLAP).isoformat(timespec="seconds")}
