"""Follows our store-credit codes into the orders that spend them, and issues again what is left of one."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from orders.actions.changes import announce
from orders.actions.customers import lock_customer
from orders.actions.records import OrderRecord
from orders.actors import Actor
from orders.models import Order, Remainder, Voucher
from orders.models.vouchers import CREDIT_CODE_LETTERS

_MAY_BE_OURS = re.compile(f"[A-Z2-9]{{{CREDIT_CODE_LETTERS}}}")


@dataclass
class _Code:
    voucher_id: int
    cents: int
    currency: str
    reissued: dict[int, int] = field(default_factory=dict)  # The cents that each order left of it, by its id.

    def value_for(self, order_id: int | None) -> int:
        """A shop revives the code of a cancelled order, so it can be spent again, less what was reissued."""
        return self.cents - sum(cents for each, cents in self.reissued.items() if each != order_id)


class OurCodes:
    """Those that some records have used. Nearly all use none, which takes no query."""

    def __init__(self, records: Iterable[OrderRecord]) -> None:
        self._codes: dict[str, _Code] = {}
        used = [code for record in records for code in record.codes or () if _MAY_BE_OURS.fullmatch(code)]
        if not used:
            return
        vouchers = Voucher.objects.live().filter(credit_code__in=used).exclude(credit_code="")
        remainders = Remainder.objects.filter(code__in=used)
        for code, *terms in [
            *vouchers.values_list("credit_code", "pk", "credit_cents", "currency"),
            *remainders.values_list("code", "voucher", "cents", "voucher__currency"),
        ]:
            self._codes[code] = _Code(*terms)  # type: ignore[arg-type]
        for reissued in Remainder.objects.filter(spent_code__in=self._codes):
            self._codes[reissued.spent_code].reissued[reissued.order_id] = reissued.cents

    def values_in(self, record: OrderRecord, order_id: int | None) -> dict[str, int]:
        ours = ((code, self._codes[code]) for code in record.codes or () if code in self._codes)
        return {code: each.value_for(order_id) for code, each in ours if each.currency == record.currency}

    def reissue_what_is_left(self, order: Order, spent: Mapping[str, int], *, actor: Actor) -> None:
        """Under the order's lock. A checkout that was never paid has not used its code up."""
        if order.status == Order.Status.CANCELLED or order.unpaid_cents:
            return
        for name, cents in spent.items():
            code = self._codes[name]
            if order.pk not in code.reissued and (left := code.value_for(order.pk) - cents) > 0:
                code.reissued[order.pk] = left
                remainder = Remainder.objects.create(
                    voucher_id=code.voucher_id, order=order, spent_code=name, spent_cents=cents, cents=left
                )
                _announce("credit.left_over", remainder, actor)


@transaction.atomic
def finish_remainder(remainder: Remainder, *, actor: Actor) -> None:
    """Its code now exists in the shop. Saying so twice changes nothing."""
    lock_customer(remainder.voucher.customer_id)
    if Remainder.objects.filter(pk=remainder.pk, made_at=None).update(made_at=timezone.now()):
        _announce("credit.reissued", remainder, actor)


def _announce(event: str, remainder: Remainder, actor: Actor) -> None:
    ids = {"voucher": remainder.voucher_id, "remainder": remainder.pk}
    order = remainder.order
    announce(event, order, actor=actor, amount_cents=remainder.cents, currency=order.currency, **ids)
