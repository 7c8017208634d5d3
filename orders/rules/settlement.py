"""What happens after a voucher is issued: the parcel, the amount for what came back, and the deadline."""

from datetime import date, timedelta

from orders.rules.pricing import Balance, Price

LEGAL_SENDING_DAYS = 14
TRANSIT = timedelta(days=14)  # A parcel sent on the last day must still find its voucher.
_REFUND = timedelta(days=14)
_REPLACEMENT = timedelta(days=30)


def unshipped_units(reason: str, balance: Balance, price: Price) -> dict[int, int]:
    """By line number. Whoever reports a fault has the goods, whatever the shop's status says."""
    may_lack_them = reason in ("changed_mind", "missing")
    return {
        item.line: balance.lines[item.line].unshipped_among(item.quantity) if may_lack_them else 0
        for item in price.items
    }


def needs_parcel(reason: str, balance: Balance, price: Price, keep_under_cents: int) -> bool:
    if reason == "damaged":
        return any(item.cents >= keep_under_cents * item.quantity for item in price.items)
    unshipped = unshipped_units(reason, balance, price)
    return reason != "missing" and any(item.quantity > unshipped[item.line] for item in price.items)


def legal_deadline(remedy: str, asked_on: date, received_on: date | None) -> date:
    """The day to settle by: counted from the customer's request, or the goods' return if that is later."""
    deadline = asked_on + (_REPLACEMENT if remedy == "replacement" else _REFUND)
    return max(deadline, received_on or deadline)


def amount_for_part(received_cents: int, *, priced_cents: int, granted_cents: int) -> int:
    """What came back, under the voucher's cap, and reduced in the proportion that staff chose."""
    return min(received_cents, priced_cents) * granted_cents // priced_cents if priced_cents else 0
