"""Follows our store-credit codes into the orders that spend them, and issues again what is left of one.

A code works once, but a shop may revive it when its order is cancelled. So its value is shared between
the orders that stand and the remainders that were made, and none of it counts twice.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from orders.actions.changes import announce
from orders.actions.customers import lock_customer
from orders.actions.records import OrderRecord
from orders.actions.worth import Spending
from orders.actors import Actor
from orders.models import CreditUse, Order, Remainder, Voucher
from orders.models.vouchers import CREDIT_CODE_LETTERS, credit_code_for

_MAY_BE_OURS = re.compile(f"[A-Z2-9]{{{CREDIT_CODE_LETTERS}}}")


@dataclass
class _Code:
    voucher_id: int
    cents: int  # Less the remainders that were made of it.
    currency: str
    spent: dict[int, int] = field(default_factory=dict)  # By the id of each order that stands.


class OurCodes:
    """The store-credit codes of ours that these records spend. Most spend none, which takes no query."""

    def __init__(self, records: Iterable[OrderRecord]) -> None:
        self._codes: dict[str, _Code] = {}
        used = [code for record in records for code in record.codes or () if _MAY_BE_OURS.fullmatch(code)]
        if not used:
            return
        for voucher in Voucher.objects.live().filter(credit_code__in=used).exclude(credit_code=""):
            self._codes[voucher.credit_code] = _Code(voucher.pk, voucher.credit_cents, voucher.currency)
        for rest in Remainder.objects.filter(code__in=used).select_related("voucher"):
            self._codes[rest.code] = _Code(rest.voucher_id, rest.cents, rest.voucher.currency)
        for rest in Remainder.objects.filter(spent_code__in=self._codes).exclude(made_at=None):
            self._codes[rest.spent_code].cents -= rest.cents
        for use in CreditUse.objects.filter(code__in=self._codes).exclude(
            order__status=Order.Status.CANCELLED
        ):
            self._codes[use.code].spent[use.order_id] = use.cents

    def values_in(self, record: OrderRecord, order_id: int | None) -> dict[str, int]:
        """By code, the most that each of our codes in this record can have paid."""
        ours = ((name, self._codes[name]) for name in record.codes or () if name in self._codes)
        return {
            name: max(code.cents - sum(code.spent.values()) + code.spent.get(order_id or 0, 0), 0)
            for name, code in ours
            if code.currency == record.currency
        }

    def follow(self, order: Order, spendings: Mapping[str, Spending], *, actor: Actor) -> None:
        """Record what the order spent of each code, and what is left to reissue. Hold the order's lock."""
        for name, spending in spendings.items():
            code = self._codes[name]
            CreditUse.objects.update_or_create(code=name, order=order, defaults={"cents": spending.cents})
            is_cancelled = order.status == Order.Status.CANCELLED
            code.spent[order.pk] = 0 if is_cancelled else spending.cents
            spent = sum(code.spent.values())
            left = code.cents - spent if spent else 0
            pending = Remainder.objects.filter(spent_code=name, made_at=None)
            pending.exclude(cents=max(left, 0)).delete()
            is_proved = spending.is_sure and not (is_cancelled or order.unpaid_cents or order.flaws)
            if is_proved and left > 0 and not pending.exists():
                remainder, is_new = Remainder.objects.get_or_create(
                    code=credit_code_for(f"{name}:{spent}:{left}"),
                    voucher_id=code.voucher_id,
                    spent_code=name,
                    spent_cents=spent,
                    cents=left,
                    defaults={"order": order},
                )
                if is_new:
                    _announce("credit.left_over", remainder, actor)


@transaction.atomic
def finish_remainder(remainder: Remainder, *, actor: Actor) -> None:
    """Record that the remainder's code now exists in the shop. Saying so twice changes nothing."""
    lock_customer(remainder.voucher.customer_id)
    if Remainder.objects.filter(pk=remainder.pk, made_at=None).update(made_at=timezone.now()):
        _announce("credit.reissued", remainder, actor)


def _announce(event: str, remainder: Remainder, actor: Actor) -> None:
    ids = {"voucher": remainder.voucher_id, "remainder": remainder.pk}
    order = remainder.order
    announce(event, order, actor=actor, amount_cents=remainder.cents, currency=order.currency, **ids)
