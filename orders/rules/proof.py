"""What the records must show before a return is granted with no person. Each gap is a doubt for staff."""

from collections.abc import Mapping
from datetime import date

from orders.rules.eligibility import Doubt, Journey
from orders.rules.pricing import Balance, Price


def unproved(balance: Balance, price: Price) -> list[Doubt]:
    """Of the money: the order adds up, and these units were paid for, sent, and not paid back since."""
    claimed = [(item, balance.lines[item.line]) for item in price.items]
    # The units of each line that the claim leaves alone. Those that are in doubt must fit among them.
    spared = [(line.returnable - item.quantity, line) for item, line in claimed]
    proofs = {
        Doubt.DOUBTFUL_ORDER: balance.adds_up,
        Doubt.LINES_CHANGED: all(line.holds_its_returns for line in balance.lines.values()),
        Doubt.UNEXPLAINED_REFUND: not balance.unexplained_cents,
        Doubt.UNPAID: all(line.unpaid <= left for left, line in spared),
        Doubt.NOT_SHIPPED: all(line.unshipped <= left for left, line in spared),
        Doubt.UNKNOWN_WORTH: all(line.has_known_worth for _item, line in claimed),
        Doubt.ALREADY_REFUNDED: all(line.refunded <= left for left, line in spared)
        and (price.total_cents > 0 or not price.uncapped_cents),
        Doubt.RETURN_IN_SHOP: all(
            line.returning + line.refunded <= left for left, line in spared if line.returning
        ),
    }
    return [doubt for doubt, is_proved in proofs.items() if not is_proved]


def doubt_about_missing(
    balance: Balance, journey: Journey, missing: Mapping[int, int], asked_on: date
) -> Doubt | None:
    """Nothing comes back for a missing item, so the rest of its parcel must be known to have arrived.

    `missing` counts the units of this claim, and of the like claims that wait for staff.
    """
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
