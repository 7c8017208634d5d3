"""One export writes #1042 where another writes 1042. As two orders, it could be refunded twice."""

from dataclasses import replace

from orders.imports.drafts import Draft
from orders.models import Order


class Twins:
    def __init__(self, source: str) -> None:
        self._emails = dict(Order.objects.filter(source=source).values_list("number", "customer__email"))

    def under_stored_number(self, draft: Draft) -> Draft:
        """The draft, renumbered if its customer already has the order under the other spelling."""
        record = draft.record
        if record is None or record.number in self._emails:
            return draft
        twin = record.number[1:] if record.number.startswith("#") else f"#{record.number}"
        if self._emails.get(twin) != record.email:
            return draft
        return replace(draft, record=replace(record, number=twin))
