"""What the records must show before a return is granted with no person. Each gap is a doubt for staff."""

from collections.abc import Callable, Mapping
from datetime import date

from orders.rules.eligibility import Doubt, Journey
from orders.rules.pricing import Balance, LineBalance, Price


def unproved(balance: Balance, price: Price) -> list[Doubt]:
    """The doubts about money: does the order add up, and were these units paid for, sent and not refunded?"""
    asked = [(item, balance.lines[item.line]) for item in price.items]

    def avoids(count: Callable[[LineBalance], int]) -> bool:
        """Whether enough units are left without the counted ones and the refunded ones, which may differ."""
        return all(
            item.quantity <= line.returnable - count(line) - line.refunded
            for item, line in asked
            if count(line)
        )

    proofs = {
        Doubt.DOUBTFUL_ORDER: balance.adds_up,
        Doubt.LINES_CHANGED: all(line.holds_its_returns for line in balance.lines.values()),
        Doubt.UNEXPLAINED_REFUND: not balance.unexplained_cents,
        Doubt.UNPAID: avoids(lambda line: line.unpaid),
        Doubt.NOT_SHIPPED: avoids(lambda line: line.to_ship),
        Doubt.UNKNOWN_WORTH: all(line.has_known_worth for _item, line in asked),
        Doubt.ALREADY_REFUNDED: all(item.quantity <= line.returnable - line.refunded for item, line in asked)
        and bool(price.total_cents or not price.uncapped_cents or balance.unpaid_cents),
        Doubt.RETURN_IN_SHOP: avoids(lambda line: line.returning),
    }
    return [doubt for doubt, is_proved in proofs.items() if not is_proved]


def doubt_about_missing(
    balance: Balance, journey: Journey, missing: Mapping[int, int], asked_on: date
) -> Doubt | None:
    """Nothing comes back for a missing item, so the rest of its parcel must be known to have arrived.

    `missing` counts the units reported missing in this request, and in those that wait for staff.
    """
    if any(balance.lines[number].to_ship for number in missing):  # The shop may yet send them.
        return Doubt.NOT_SHIPPED
    if not journey.has_arrived_by(asked_on):
        return Doubt.IN_TRANSIT
    # A free sample proves nothing, and a unit that the shop refunded may have been missing too.
    is_any_there = any(
        line.bought > line.unshipped + line.refunded + line.missing + missing.get(number, 0)
        for number, line in balance.lines.items()
        if line.has_known_worth
    )
    # No record says which items went in which parcel.
    return None if is_any_there and journey.parcels <= 1 else Doubt.WHOLE_PARCEL
