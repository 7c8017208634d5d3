"""Whether an order's state and dates allow a return. These rules never refuse: they grant or doubt."""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from functools import cache

import holidays
from dateutil.relativedelta import relativedelta

LEGAL_WITHDRAWAL_DAYS = 14
LEGAL_GUARANTEE_MONTHS = 24
USUAL_JOURNEY = timedelta(days=7)  # From the order to the door, where the shop follows no parcel.


class Doubt(StrEnum):
    NOT_SHIPPED = "not_shipped"
    ORDER_CANCELLED = "order_cancelled"
    LATE = "late"
    POSSIBLY_LATE = "possibly_late"
    ODD_DATES = "odd_dates"
    DOUBTFUL_ORDER = "doubtful_order"
    LINES_CHANGED = "lines_changed"
    UNEXPLAINED_REFUND = "unexplained_refund"
    UNPAID = "unpaid"
    UNKNOWN_WORTH = "unknown_worth"
    ALREADY_REFUNDED = "already_refunded"
    RETURN_IN_SHOP = "return_in_shop"
    IN_TRANSIT = "in_transit"
    WHOLE_PARCEL = "whole_parcel"


@dataclass(frozen=True)
class Windows:
    withdrawal_days: int = LEGAL_WITHDRAWAL_DAYS
    guarantee_months: int = LEGAL_GUARANTEE_MONTHS
    country: str = "FR"


@dataclass(frozen=True)
class Journey:
    """What the shop's data says of an order's way to the customer."""

    status: str
    ordered_on: date
    delivered_on: date | None
    is_in_transit: bool = False
    parcels: int = 1

    @property
    def earliest_receipt(self) -> date:
        """Nothing arrives before it is ordered, so a window counted from that day is safe to grant."""
        return self.delivered_on or self.ordered_on

    @property
    def is_awaited(self) -> bool:
        """The shop says that all or part of it is still to come."""
        return self.status == "pending" or self.is_in_transit

    def has_arrived_by(self, day: date) -> bool:
        if self.status == "delivered" or self.delivered_on:
            return True
        return not self.is_in_transit and day >= self.ordered_on + USUAL_JOURNEY


def withdrawal_deadline(journey: Journey, windows: Windows) -> date:
    """The day of receipt does not count, and a day off moves the deadline to the next working day."""
    deadline = journey.earliest_receipt + timedelta(days=windows.withdrawal_days)
    while deadline.weekday() >= 5 or deadline in public_holidays(windows.country, deadline.year):
        deadline += timedelta(days=1)
    return deadline


def guarantee_deadline(journey: Journey, windows: Windows) -> date:
    return journey.earliest_receipt + relativedelta(months=windows.guarantee_months)


def has_deadlines(journey: Journey, today: date, windows: Windows) -> bool:
    """Whether to show deadlines. With no sign of delivery, they count from the order until one passes."""
    if journey.is_awaited:
        return False
    if journey.delivered_on or journey.status == "delivered":
        return True
    return journey.status == "shipped" and today <= withdrawal_deadline(journey, windows)


def find_doubt(journey: Journey, reason: str, asked_on: date, windows: Windows) -> Doubt | None:
    """Why a person must look at this return, or None if it is eligible."""
    if journey.status == "cancelled":
        return Doubt.ORDER_CANCELLED
    if journey.status == "pending":
        return Doubt.NOT_SHIPPED
    if not journey.ordered_on <= journey.earliest_receipt <= asked_on:
        return Doubt.ODD_DATES
    deadline = withdrawal_deadline if reason == "changed_mind" else guarantee_deadline
    if asked_on <= deadline(journey, windows):
        return None
    return Doubt.LATE if journey.delivered_on and not journey.is_awaited else Doubt.POSSIBLY_LATE


@cache
def public_holidays(country: str, year: int) -> frozenset[date]:
    return frozenset(holidays.country_holidays(country, years=year))
