"""The address and the parcels that a spreadsheet's rows tell of: one for each tracking number."""

from collections.abc import Iterable, Sequence

from django.utils import timezone

from orders.actions.records import OrderRecord
from orders.imports.deliveries import Cells, DeliveryReader
from orders.models import Order
from orders.parcels import Parcel


def add_delivery(record: OrderRecord, rows: Sequence[Cells], reader: DeliveryReader) -> None:
    """The last step in making the record."""
    record.address = reader.address(
        {column: cell for cells in reversed(rows) for column, cell in cells.items()}
    )
    record.parcels = [parcel for parcel in _parcels_in(rows, reader) if _is_real(parcel, record.status)]
    is_all_there = record.status == Order.Status.DELIVERED and "status" not in record.unsaid
    if record.delivered_on and not is_all_there and not all(parcel.delivered_on for parcel in record.parcels):
        record.delivered_on, record.is_in_transit = None, True
        if record.status == Order.Status.DELIVERED:
            record.status = Order.Status.SHIPPED


def _parcels_in(rows: Sequence[Cells], reader: DeliveryReader) -> list[Parcel]:
    """A row with no number speaks of the whole order."""
    by_number: dict[str, Parcel] = {}
    for parcel in map(reader.parcel, rows):
        if (known := by_number.setdefault(parcel.tracking_number, parcel)) != parcel:
            last_day = max(filter(None, (known.delivered_on, parcel.delivered_on)), default=None)
            by_number[parcel.tracking_number] = known.completed_by(parcel)._replace(delivered_on=last_day)
    if len(by_number) > 1 and (general := by_number.pop("", None)):
        by_number = {number: parcel.completed_by(general) for number, parcel in by_number.items()}
    return [_with_own_link(parcel, by_number) for parcel in by_number.values()]


def _is_real(parcel: Parcel, status: str) -> bool:
    """A carrier is chosen, and a day may be planned, before any parcel exists."""
    if parcel.tracking_number or parcel.delivered_on:
        return True
    if status in (Order.Status.SHIPPED, Order.Status.DELIVERED):
        return any(parcel._replace(status="")) or (bool(parcel.status) and not parcel.is_delivered)
    return bool(parcel.shipped_on and parcel.shipped_on <= timezone.localdate())


def _with_own_link(parcel: Parcel, numbers: Iterable[str]) -> Parcel:
    """A link that is repeated on each row may be that of only one of the parcels."""
    link = parcel.tracking_url
    is_anothers = link and parcel.tracking_number not in link and any(number in link for number in numbers)
    return parcel._replace(tracking_url="") if is_anothers else parcel
