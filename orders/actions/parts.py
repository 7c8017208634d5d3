"""Reads and writes the lines and shipments of many orders at once.

They go as plain values: a model for each line would double an import's time.
"""

from collections import defaultdict
from collections.abc import Mapping

from orders.actions import bulk
from orders.actions.numbering import StoredLine
from orders.actions.revisions import Revision, Stored
from orders.models import Line, Order, Shipment
from orders.parcels import Parcel

_COLUMNS = ("order_id", *StoredLine._fields[1:])
_USUAL_FIELDS = StoredLine._fields.index("shop_id")
_DEFAULTS = StoredLine()[_USUAL_FIELDS:]


def with_parts(orders: Mapping[str, Order]) -> dict[str, Stored]:
    lines, parcels = defaultdict[int, list[StoredLine]](list), defaultdict[int, dict[str, Parcel]](dict)
    of_orders = bulk.among("order_id", (order.pk for order in orders.values()))
    # In its index's order, or PostgreSQL would read the whole table while its statistics are stale.
    stored = Line.objects.filter(of_orders).order_by("order_id", "number")
    for order_id, *line in stored.values_list("order_id", *StoredLine._fields):
        lines[order_id].append(StoredLine(*line))
    shipments = Shipment.objects.filter(of_orders).order_by("order_id", "id")
    for order_id, *parcel in shipments.values_list("order_id", *Parcel._fields):
        parcels[order_id][parcel[0]] = Parcel(*parcel)
    return {number: Stored(order, lines[order.pk], parcels[order.pk]) for number, order in orders.items()}


class PartsToWrite:
    def __init__(self) -> None:
        self._new_lines: list[bulk.Values] = []
        self._changed_lines: list[bulk.Values] = []
        self._new_shipments: list[bulk.Values] = []
        self._reshipped_order_ids: list[int] = []

    def add(self, order_id: int, revision: Revision, stored: Stored | None) -> None:
        for line in revision.lines:
            if not line.id:
                self._new_lines.append(_row(order_id, line))
        if stored:
            pairs = zip(revision.lines, stored.lines, strict=False)  # New lines have the last numbers.
            self._changed_lines += (line._asdict() for line, before in pairs if line != before)
        if stored and revision.parcels == stored.parcels:
            return
        if stored and stored.parcels:
            self._reshipped_order_ids.append(order_id)
        self._new_shipments += [
            {"order_id": order_id}
            | {name: value for name, value in zip(Parcel._fields, parcel, strict=True) if value}
            for parcel in revision.parcels.values()
        ]

    def save(self) -> None:
        bulk.update(Line, self._changed_lines)
        bulk.insert(Line, self._new_lines)
        if self._reshipped_order_ids:
            Shipment.objects.filter(bulk.among("order_id", self._reshipped_order_ids)).delete()
        bulk.insert(Shipment, self._new_shipments)


def _row(order_id: int, line: StoredLine) -> bulk.Values:
    """Most lines have only their first few fields, and the table's defaults for the rest."""
    size = _USUAL_FIELDS if line[_USUAL_FIELDS:] == _DEFAULTS else len(line)
    return dict(zip(_COLUMNS, (order_id, *line[1:size]), strict=False))
