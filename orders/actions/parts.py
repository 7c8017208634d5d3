"""Makes the lines and shipments of locked orders match their records."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from orders.actions import bulk
from orders.actions.numbering import StoredLine, number_items, paid_by_line
from orders.actions.records import OrderRecord
from orders.models import Line, Shipment


class Parts:
    """Gathers what must be written, as plain values: a model for each line would double an import's time."""

    def __init__(self, stored_order_ids: Collection[int]) -> None:
        self._lines = defaultdict[int, list[StoredLine]](list)
        self._shipments = defaultdict[int, dict[str, Any]](dict)
        of_orders = bulk.among("order_id", stored_order_ids)
        for order_id, *line in Line.objects.filter(of_orders).values_list("order_id", *StoredLine._fields):
            self._lines[order_id].append(StoredLine(*line))
        shipments = Shipment.objects.filter(of_orders).order_by()
        for order_id, number, day in shipments.values_list("order_id", "tracking_number", "delivered_on"):
            self._shipments[order_id][number] = day
        self._new_lines: list[bulk.Values] = []
        self._changed_lines: list[bulk.Values] = []
        self._new_shipments: list[bulk.Values] = []
        self._reshipped_order_ids: list[int] = []

    def match_lines(self, order_id: int, record: OrderRecord) -> bool:
        """Whether anything changes."""
        stored = self._lines.get(order_id, [])
        items = number_items(record.lines, stored)
        paid = paid_by_line(record, items)
        wanted = {number: {**vars(items[number]), "paid_cents": cents} for number, cents in paid.items()}
        removed = {"quantity": 0, "paid_cents": 0}
        matched = [line._replace(**wanted.pop(line.number, removed)) for line in stored]
        changed = [line._asdict() for line, before in zip(matched, stored, strict=True) if line != before]
        self._changed_lines += changed
        self._new_lines += [{"order_id": order_id, "number": n, **fields} for n, fields in wanted.items()]
        return bool(changed or wanted)

    def match_shipments(self, order_id: int, record: OrderRecord) -> bool:
        """Whether anything changes. A delivery without a tracking number is a shipment too."""
        stored = self._shipments.get(order_id, {})
        numbers = record.tracking_numbers or ([""] if record.delivered_on else [])
        wanted = dict.fromkeys(numbers, record.delivered_on)
        # WooCommerce has no field for either, so its silence must not wipe what a spreadsheet gave.
        if wanted == stored or (record.shop_id and not wanted):
            return False
        if stored:
            self._reshipped_order_ids.append(order_id)
        self._new_shipments += [
            {"order_id": order_id, "tracking_number": number, "delivered_on": day}
            for number, day in wanted.items()
        ]
        return True

    def save(self) -> None:
        bulk.update(Line, self._changed_lines)
        bulk.insert(Line, self._new_lines)
        if self._reshipped_order_ids:
            Shipment.objects.filter(bulk.among("order_id", self._reshipped_order_ids)).delete()
        bulk.insert(Shipment, self._new_shipments)
