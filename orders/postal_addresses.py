"""Where an order goes. It is personal data."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Address:
    """A shop may leave any part blank."""

    name: str = ""
    address_1: str = ""
    address_2: str = ""
    postcode: str = ""
    city: str = ""
    region: str = ""
    country: str = ""  # ISO 3166 alpha-2.
    is_pickup_point: bool = False  # A relay point, a locker or the shop's own counter.
