"""Where an order goes. It is personal data."""

from dataclasses import dataclass
from typing import Any

PART_CHARACTERS = 255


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

    def __str__(self) -> str:
        town = f"{self.postcode} {self.city}".strip()
        return ", ".join(
            filter(None, (self.name, self.address_1, self.address_2, town, self.region, self.country))
        )

    def as_json(self) -> dict[str, Any]:
        """As `asdict`, which is too slow for an import."""
        return {part: getattr(self, part) for part in self.__dataclass_fields__}
