"""One file writes #01042 where another writes 1042. As two orders, it could be refunded twice."""

from collections.abc import Sequence
from dataclasses import replace

from orders.actions.bulk import among
from orders.actions.orders import OrderRecord
from orders.mailboxes import mailbox, spellings
from orders.models import Customer, Order
from orders.numbers import bare_number


class Twins:
    def __init__(self, source: str) -> None:
        self._source = source
        # Only what was there before the import, so that the size of a batch changes nothing.
        self._last_id = Order.objects.order_by("pk").values_list("pk", flat=True).last() or 0

    def under_stored_numbers(self, records: list[OrderRecord]) -> list[OrderRecord]:
        """Each record, renumbered if its customer already has the order under another spelling."""
        if not self._last_id:
            return records
        numbers = among("number", (record.number for record in records))
        known = set(Order.objects.filter(numbers, source=self._source).values_list("number", flat=True))
        twins = self._stored_numbers(
            [each for record in records if record.number not in known for each in spellings(record.email)]
        )
        return [
            replace(record, number=twin)
            if record.number not in known
            and (twin := twins.get((mailbox(record.email), bare_number(record.number))))
            else record
            for record in records
        ]

    def _stored_numbers(self, emails: Sequence[str]) -> dict[tuple[str, str], str]:
        """These customers' stored order numbers, by mailbox and bare number."""
        customers = Customer.objects.filter(among("email", emails)).values_list("pk", "email")
        email_of = {pk: mailbox(email) for pk, email in customers}
        orders = Order.objects.filter(among("customer_id", email_of))
        return {
            (email_of[customer_id], bare_number(number)): number
            # Sifted here, since the planner would walk a whole source while its statistics are stale.
            for pk, source, customer_id, number in orders.values_list("pk", "source", "customer", "number")
            if source == self._source and pk <= self._last_id
        }
