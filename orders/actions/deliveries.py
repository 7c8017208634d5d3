"""Sets what a record says of an order's address and parcels against what is stored. It writes nothing."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from orders.actions.records import OrderRecord
from orders.characters import letters_and_digits
from orders.models import Order
from orders.parcels import Parcel, ParcelStatus
from orders.postal_addresses import Address

Parcels = Mapping[str, Parcel]  # By tracking number, which one of them may lack.


def revised_address(said: Address, stored: Address | None, unsaid: frozenset[str]) -> dict[str, Any]:
    """A source that tells less of the same place takes nothing away. Another place keeps nothing."""
    if not (stored and _is_same_place(said, stored)):
        return said.as_json()
    merged = Address(**{part: value or getattr(stored, part) for part, value in said.as_json().items()})
    if said.address_1 and "address_2" not in unsaid:
        merged = replace(merged, address_2=said.address_2)
    return merged.as_json()


def _is_same_place(one: Address, other: Address) -> bool:
    pairs = (
        (getattr(one, part), getattr(other, part)) for part in ("address_1", "postcode", "city", "country")
    )
    return all(a == b or letters_and_digits(a) == letters_and_digits(b) for a, b in pairs if a and b)


def revised_parcels(record: OrderRecord, stored: Parcels, status: str) -> Parcels:
    """A parcel without a tracking number is a parcel too."""
    told = {number: Parcel(number) for number in record.tracking_numbers}
    told |= {parcel.tracking_number: parcel for parcel in record.parcels}
    if stored:
        told = _with_stored(record, told, stored, has_left=status != Order.Status.PENDING)
    if not (day := record.delivered_on):
        return told
    told = told or {"": Parcel()}
    return {
        number: each if each.delivered_on else each._replace(delivered_on=day)
        for number, each in told.items()
    }


def _with_stored(record: OrderRecord, told: Parcels, stored: Parcels, *, has_left: bool) -> dict[str, Parcel]:
    kept = {number: _still_true(parcel, record) for number, parcel in stored.items()}
    if not (unnumbered := kept.pop("", Parcel())).delivered_on and not has_left:
        unnumbered = Parcel()
    if "tracking_numbers" in record.unsaid and kept and not any(told):
        # What it says of the whole order is vaguer than what is known of each parcel, but for its progress.
        general = told.get("", Parcel())
        news = general._replace(shipped_on=None, carrier="", tracking_url="")
        return {number: news.completed_by(each).completed_by(general) for number, each in kept.items()}
    if not told:
        day = max(filter(None, (each.delivered_on for each in kept.values())), default=None)
        left = unnumbered.completed_by(Parcel(delivered_on=day))
        return {"": left} if any(left) else {}
    # One that is given its number is the parcel that had none.
    return {number: each.completed_by(kept.get(number, unnumbered)) for number, each in told.items()}


def _still_true(parcel: Parcel, record: OrderRecord) -> Parcel:
    if "delivered_on" not in record.unsaid and parcel.is_delivered:
        status = "" if parcel.status == ParcelStatus.DELIVERED else parcel.status
        return parcel._replace(delivered_on=None, status=status)
    if record.is_in_transit is False and not parcel.is_delivered:  # It is no longer followed.
        return parcel._replace(status="", last_event="", last_event_at=None, expected_on=None)
    return parcel
