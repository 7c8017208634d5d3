"""Where an order stands on its way to the customer, when it should arrive, and whether it is in trouble."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta, tzinfo
from enum import StrEnum

from orders.parcels import Parcel, ParcelStatus
from orders.rules.eligibility import public_holidays

USUAL_DAYS_TO_SHIP = 2
USUAL_DAYS_TO_DELIVER = 5
SILENT_DAYS = 5  # Working days with no event, after which a parcel is stuck.


class Stage(StrEnum):
    PREPARING = "preparing"
    ON_ITS_WAY = "on_its_way"
    AT_PICKUP_POINT = "at_pickup_point"
    DELIVERED = "delivered"
    CANCELLED = "cancelled"


class Trouble(StrEnum):
    """From the gravest."""

    SENT_BACK = "sent_back"
    STUCK = "stuck"
    LATE = "late"
    LATE_TO_SHIP = "late_to_ship"
    NOT_RECEIVED = "not_received"  # It is marked delivered. Only the customer can tell us otherwise.


@dataclass(frozen=True)
class DeliveryTerms:
    """In working days: Monday to Friday, less the country's public holidays."""

    days_to_ship: int = USUAL_DAYS_TO_SHIP
    days_to_deliver: int = USUAL_DAYS_TO_DELIVER
    country: str = "FR"

    def working_days_after(self, day: date, count: int) -> date:
        """With a count of 0, that day or the first working day after it."""
        while count or not self._is_working_day(day):
            day += timedelta(days=1)
            if count and self._is_working_day(day):
                count -= 1
        return day

    def ship_by(self, ordered_on: date) -> date:
        return self.working_days_after(ordered_on, self.days_to_ship)

    def _is_working_day(self, day: date) -> bool:
        return day.weekday() < 5 and day not in public_holidays(self.country, day.year)


@dataclass(frozen=True)
class Consignment:
    """What the shop's data says of an order's delivery."""

    status: str
    ordered_on: date
    parcels: Sequence[Parcel] = ()
    is_in_transit: bool = False  # The shop would know if it had arrived.
    has_more_to_ship: bool = False
    is_unpaid: bool = False


@dataclass(frozen=True)
class Outlook:
    stage: Stage
    ship_by: date | None = None  # While all or part of it has yet to leave.
    expected_on: date | None = None  # Never in the past.
    is_estimate: bool = True  # Counted from the shop's usual days, rather than announced by the carrier.
    was_expected_on: date | None = None  # In place of `expected_on`, once that has passed.
    trouble: Trouble | None = None


def outlook_of(order: Consignment, terms: DeliveryTerms, today: date, zone: tzinfo) -> Outlook:
    """With several parcels, it is that of the one in the worst trouble, or else of the last to arrive."""
    if order.status == "cancelled":
        return Outlook(Stage.CANCELLED)
    if order.status == "delivered":
        return Outlook(Stage.DELIVERED)
    # A label alone, on an order that is being prepared, does not show that a parcel has left.
    sent = [each for each in order.parcels if order.status != "pending" or each.shipped_on]
    if order.status != "pending" and not sent:
        sent = [Parcel()]
    awaited = [_of_parcel(each, order, terms, today, zone) for each in sent if not each.is_delivered]
    if not awaited:
        is_whole = sent and not order.has_more_to_ship
        return Outlook(Stage.DELIVERED) if is_whole else _before_shipping(order, terms, today)
    ranks = [*Trouble, None]
    worst = min(
        awaited,
        key=lambda each: (
            ranks.index(each.trouble),
            each.stage == Stage.AT_PICKUP_POINT,
            today - (each.expected_on or each.was_expected_on or today),
        ),
    )
    return replace(worst, ship_by=terms.ship_by(order.ordered_on)) if order.has_more_to_ship else worst


def _before_shipping(order: Consignment, terms: DeliveryTerms, today: date) -> Outlook:
    ship_by = terms.ship_by(order.ordered_on)
    if ship_by >= today:
        return Outlook(Stage.PREPARING, ship_by, terms.working_days_after(ship_by, terms.days_to_deliver))
    # The shop may be waiting for a bank transfer.
    return Outlook(Stage.PREPARING, ship_by, trouble=None if order.is_unpaid else Trouble.LATE_TO_SHIP)


def _of_parcel(
    parcel: Parcel, order: Consignment, terms: DeliveryTerms, today: date, zone: tzinfo
) -> Outlook:
    if parcel.status == ParcelStatus.READY_FOR_PICKUP:
        return Outlook(Stage.AT_PICKUP_POINT)
    if parcel.status == ParcelStatus.SENT_BACK:
        return Outlook(Stage.ON_ITS_WAY, trouble=Trouble.SENT_BACK)
    moved_on = parcel.last_event_at and parcel.last_event_at.astimezone(zone).date()
    announced = (
        today if (parcel.status, moved_on) == (ParcelStatus.OUT_FOR_DELIVERY, today) else parcel.expected_on
    )
    if parcel.status != ParcelStatus.HELD and announced and announced >= today:
        return Outlook(Stage.ON_ITS_WAY, expected_on=announced, is_estimate=False)
    if parcel.status == ParcelStatus.HELD or (
        moved_on and terms.working_days_after(moved_on, SILENT_DAYS) < today
    ):
        return Outlook(Stage.ON_ITS_WAY, trouble=Trouble.STUCK)
    if (
        parcel.status == ParcelStatus.ATTEMPTED and moved_on
    ):  # The carrier tells the customer what comes next.
        return Outlook(Stage.ON_ITS_WAY)
    left_on = parcel.shipped_on or min(terms.ship_by(order.ordered_on), today)
    due = announced or terms.working_days_after(left_on, terms.days_to_deliver)
    if due >= today:
        return Outlook(Stage.ON_ITS_WAY, expected_on=due)
    is_followed = order.is_in_transit or parcel.status
    trouble = Trouble.LATE if is_followed else None
    return Outlook(Stage.ON_ITS_WAY, is_estimate=not announced, was_expected_on=due, trouble=trouble)
