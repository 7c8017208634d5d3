"""What a voucher would pay if it were settled now."""

from dataclasses import dataclass

from orders.models import Remedy, Voucher, VoucherLine
from orders.money import share_of_units
from orders.queries import balance_of, refunds_by_voucher
from orders.rules.settlement import amount_for_part


@dataclass(frozen=True)
class Due:
    not_received_cents: int
    excess_cents: int  # Paying this too would give back more than the order cost.
    amount_cents: int
    refunded_cents: int  # What the shop has already refunded towards this voucher.

    @property
    def left_cents(self) -> int:
        return self.amount_cents - self.refunded_cents


def due_on(voucher: Voucher) -> Due:
    order, amount = voucher.order, voucher.amount_cents
    if voucher.is_partly_received:
        received = sum(map(received_value, voucher.lines.all()))
        amount = amount_for_part(received, priced_cents=voucher.priced_cents, granted_cents=amount)
    not_received = voucher.amount_cents - amount
    excess = 0
    if voucher.remedy != Remedy.REPLACEMENT:
        excess = min(max(balance_of(order).excess_cents - not_received, 0), amount)
    refunded = refunds_by_voucher(order, order.vouchers.live()).get(voucher.pk, 0)
    return Due(not_received, excess, amount - excess, min(refunded, amount - excess))


def received_value(line: VoucherLine) -> int:
    return share_of_units(line.value_cents, line.quantity, line.received_quantity) if line.quantity else 0
