"""One export writes #1042 where another writes 1042. As two orders, it could be refunded twice."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from orders.actions.bulk import among
from orders.actions.orders import OrderRecord
from orders.models import Order


class Twins:
    def __init__(self, source: str) -> None:
        self._source = source
        # Only what was there before the import, so that the size of a batch changes nothing.
        self._last_id = Order.objects.order_by("pk").values_list("pk", flat=True).last() or 0

    def under_stored_numbers(self, records: Sequence[OrderRecord]) -> list[OrderRecord]:
        """Each record, renumbered if its customer already has the order under the other spelling."""
        emails = self._stored_emails(_twin(record.number) for record in records) if self._last_id else {}
        twinned = {record.number for record in records if emails.get(_twin(record.number)) == record.email}
        twinned -= self._stored_emails(twinned).keys()
        return [
            replace(record, number=_twin(record.number)) if record.number in twinned else record
            for record in records
        ]

    def _stored_emails(self, numbers: Iterable[str]) -> dict[str, str | None]:
        orders = Order.objects.filter(among("number", numbers), source=self._source)
        found = orders.values_list("pk", "number", "customer__email")
        return {number: email for order_id, number, email in found if order_id <= self._last_id}


def _twin(number: str) -> str:
    return number[1:] if number.startswith("#") else f"#{number}"
