"""A stand-in for a customer, with a copy of their orders, so that a trial can touch nothing real."""

import secrets
from typing import Any, TypeVar

from django.db import models, transaction

from orders.models import Customer
from orders.models.vouchers import new_code
from orders.queries import orders_of

Row = TypeVar("Row", bound=models.Model)
COPIED_ORDERS = 100


@transaction.atomic
def add_stand_in(customer: Customer) -> Customer:
    """The caller writes one audit entry for the whole copy, in the same transaction."""
    email = f"trial-{secrets.token_hex(8)}@trial.invalid"
    stand_in = Customer.objects.create(email=email, name=customer.name, trial_of=customer)
    sources: dict[str, str] = {}  # The stand-in gets sources of its own, which no import or connection uses.
    for order in orders_of(customer)[:COPIED_ORDERS]:
        source = sources.setdefault(order.source, f"trial-{stand_in.pk}-{len(sources) + 1}")
        copy = _copy(order, customer_id=stand_in.pk, source=source, shop_id="")
        lines = {line.pk: _copy(line, order_id=copy.pk) for line in order.lines.all()}
        for shipment in order.shipments.all():
            _copy(shipment, order_id=copy.pk)
        for voucher in order.vouchers.live().order_by("pk"):
            code = new_code("TRY")
            owners = {"order_id": copy.pk, "customer_id": stand_in.pk}
            twin = _copy(voucher, **owners, code=code, idempotency_key=code, credit_code="")
            for returned in voucher.lines.all():
                _copy(returned, voucher_id=twin.pk, line_id=lines[returned.line_id].pk)
    return stand_in


def _copy(row: Row, **changes: Any) -> Row:
    fields = (field.attname for field in row._meta.concrete_fields if not field.primary_key)
    copy = type(row)(**{name: getattr(row, name) for name in fields} | changes)
    copy.save()
    return copy
