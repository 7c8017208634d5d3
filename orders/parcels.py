"""One parcel of an order, as far as the shop follows it. Its number, link and events are personal data."""

from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple


class ParcelStatus(StrEnum):
    ANNOUNCED = "announced"  # It has a label, and the carrier does not have it yet.
    IN_TRANSIT = "in_transit"
    OUT_FOR_DELIVERY = "out_for_delivery"
    READY_FOR_PICKUP = "ready_for_pickup"
    ATTEMPTED = "attempted"
    DELAYED = "delayed"
    HELD = "held"  # The carrier reports a problem, and not which.
    SENT_BACK = "sent_back"  # Or its delivery failed for good.
    DELIVERED = "delivered"


class Parcel(NamedTuple):
    """Any part may be unknown, even the number."""

    tracking_number: str = ""
    delivered_on: date | None = None
    shipped_on: date | None = None
    carrier: str = ""  # In the shop's words.
    tracking_url: str = ""  # The shop's own. `carriers.py` builds one if there is none.
    status: str = ""
    last_event: str = ""  # In the carrier's words.
    last_event_at: datetime | None = None
    expected_on: date | None = None  # By the carrier.

    @property
    def is_delivered(self) -> bool:
        return bool(self.delivered_on) or self.status == ParcelStatus.DELIVERED

    def completed_by(self, other: "Parcel") -> "Parcel":
        return Parcel._make(own or others for own, others in zip(self, other, strict=True))
