"""Reads an order's address and parcels, from any source. A bad cell is left out with a warning."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import quote, urlsplit

from django.utils.translation import gettext as _

from orders.carriers import carriers_named
from orders.imports import dates, limits, places
from orders.imports.errors import BadValue
from orders.imports.text_cells import keyword, read_text, status_key
from orders.models import Shipment
from orders.parcels import Parcel, ParcelStatus
from orders.postal_addresses import PART_CHARACTERS, Address

Cells = Mapping[str, str]

_LINK_CHARACTERS = limits.max_length(Shipment, "tracking_url")
_EVENT_CHARACTERS = limits.max_length(Shipment, "last_event")
_LENGTHS = {column: limits.max_length(Shipment, column) for column in ("tracking_number", "carrier")}
_DAYS = ("shipped_at", "expected_at", "delivered_at")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
_PLACEHOLDERS = frozenset(
    ("-", "--", "—", "n/a", "#n/a", "null", "none", "0000-00-00", "0000-00-00 00:00:00")
)
_STATUS_WORDS = {
    ParcelStatus.ANNOUNCED: "label printed|label purchased|label created|confirmed|étiquette créée",
    ParcelStatus.IN_TRANSIT: "carrier picked up|en transit|en cours d'acheminement|pris en charge|lpc_transit"
    "|Colissimo in transit|Colissimo en transit|en cours de livraison|Colissimo en cours de livraison",
    ParcelStatus.OUT_FOR_DELIVERY: "en livraison|en tournée",
    ParcelStatus.READY_FOR_PICKUP: "available for pickup|à retirer|disponible en point relais",
    ParcelStatus.ATTEMPTED: "attempted delivery|delivery attempted|failed attempt|avis de passage|absent",
    ParcelStatus.DELAYED: "retardé|en retard",
    ParcelStatus.HELD: "exception|anomalie|bloqué|lpc_anomaly|Colissimo anomaly|Colissimo anomalie"
    "|Colissimo en anomalie",
    ParcelStatus.SENT_BACK: "failure|not delivered|returned to sender|return to sender|retour expéditeur"
    "|retourné à l'expéditeur|retour à l'expéditeur",
    ParcelStatus.DELIVERED: "picked up|livré|livrée|retiré|lpc_delivered",
}
_STATUSES = {
    keyword(word): each.value for each, words in _STATUS_WORDS.items() for word in (each, *words.split("|"))
}


class DeliveryReader:
    """For one order."""

    def __init__(self, date_order: str = "") -> None:
        self._date_order = date_order
        self.warnings: list[str] = []

    def address(self, cells: Cells, *, is_pickup_point: bool = False) -> Address | None:
        how_sent = f"{cells.get('carrier', '')} {cells.get('shipping_method', '')}"
        is_pickup_point = is_pickup_point or places.is_pickup_method(how_sent)
        street, more, postcode, city = (
            self._value(cells, column) for column in ("address_1", "address_2", "postcode", "city")
        )
        if not (street or postcode or city):
            return Address(is_pickup_point=True) if is_pickup_point else None
        country, company = self._value(cells, "country"), self._value(cells, "company")
        names = (self._value(cells, column) for column in ("recipient_first_name", "recipient"))
        is_pickup_point = is_pickup_point or places.names_a_pickup_point(f"{company} {street} {more}")
        return Address(
            name=" ".join(filter(None, names))[:PART_CHARACTERS],
            address_1=street,
            address_2=more or (company if is_pickup_point else ""),  # It is the pickup point's name.
            postcode=postcode and places.clean_postcode(postcode, country),
            city=city,
            region=self._value(cells, "region"),
            country=country,
            is_pickup_point=is_pickup_point,
        )

    def parcel(self, cells: Cells) -> Parcel:
        method = cells.get("shipping_method", "")
        if _ROUNDED.fullmatch(
            number := cells.get("tracking_number", "")
        ):  # It still shows that a parcel left.
            problem = BadValue(_("has lost digits in a spreadsheet; format the column as text"))
            self._warn(str(problem.in_cell("tracking_number", number)))
        return Parcel(
            tracking_number=self._value(cells, "tracking_number"),
            delivered_on=self._value(cells, "delivered_at") or None,
            shipped_on=self._value(cells, "shipped_at") or None,
            carrier=self._value(cells, "carrier") or next((each.name for each in carriers_named(method)), ""),
            tracking_url=self._value(cells, "tracking_url"),
            status=self._value(cells, "parcel_status")
            or _STATUSES.get(status_key(cells.get("status", "")), ""),
            last_event=self._value(cells, "last_event"),
            last_event_at=self._value(cells, "last_event_at") or None,
            expected_on=self._value(cells, "expected_at") or None,
        )

    def _value(self, cells: Cells, column: str) -> Any:
        if not (cell := cells.get(column)) or cell.lower() in _PLACEHOLDERS:
            return ""
        try:
            return self._read(column, cell)
        except BadValue as problem:
            self._warn(_("%(fault)s It was left out.") % {"fault": problem.in_cell(column, cell)})
            return ""

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def _read(self, column: str, cell: str) -> Any:
        if column in _DAYS:
            return dates.read_date(cell, self._date_order)
        match column:
            case "country":
                return places.read_country(cell)
            case "tracking_url":
                return read_link(cell)
            case "last_event_at":
                return dates.read_utc_moment(cell)
            case "last_event":
                return read_text(cell[:_EVENT_CHARACTERS], _EVENT_CHARACTERS)
            case "parcel_status" if status := _STATUSES.get(keyword(cell)):
                return status
            case "parcel_status":
                raise BadValue(_("is not one of %(statuses)s") % {"statuses": ", ".join(ParcelStatus)})
        return read_text(cell, _LENGTHS.get(column, PART_CHARACTERS))


def status_of(word: str) -> str:
    """Blank if it says nothing of where a parcel is."""
    return _STATUSES.get(keyword(word), "")


def read_link(cell: str) -> str:
    """Escaped so that it stays one link in a sentence, in Markdown and in a page."""
    link = f"https://{cell}" if cell.lower().startswith("www.") else cell
    with suppress(ValueError):
        parts = urlsplit(read_text(link, _LINK_CHARACTERS))
        if parts.scheme in ("http", "https") and re.fullmatch(r"[\w-]+(\.[\w-]+)+(:\d+)?", parts.netloc):
            escaped = quote(link[len(parts.scheme) :], safe="%/:?#&=+,;@!$")
            return read_text(parts.scheme + escaped, _LINK_CHARACTERS)
    raise BadValue(_("is not a link that starts with http:// or https://"))
