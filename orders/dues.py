"""What a voucher would pay if it were settled now."""

from copy import copy
from dataclasses import dataclass, replace

from orders.models import Remedy, Voucher, VoucherLine
from orders.money import share_of_units
from orders.queries import balance_of, refunds_of
from orders.rules.settlement import amount_for_part


@dataclass(frozen=True)
class Due:
    not_received_cents: int
    excess_cents: int  # Paying this too would give back more than the order cost.
    amount_cents: int
    refunded_cents: int  # What the shop has already refunded towards this voucher.
    other_refunds_cents: int  # Made since a credit or replacement was granted, perhaps in its place.
    has_cheaper_lines: bool  # The shop has lowered or removed one of its lines since.

    @property
    def left_cents(self) -> int:
        return self.amount_cents - self.refunded_cents


def due_on(voucher: Voucher) -> Due:
    order, amount = voucher.order, amount_for_what_came(voucher)
    others = [each for each in order.vouchers.live() if each != voucher]
    voucher_now = copy(voucher)
    voucher_now.amount_cents = amount
    refunds, balance = refunds_of(order, [*others, voucher_now]), balance_of(order)
    balance = replace(
        balance,
        vouchers_cents=sum(each.amount_cents for each in others) + amount,
        shop_refunds_cents=refunds.unmatched_cents(),
    )
    # A parcel that may never come bears an excess before this voucher does.
    doubtful = (each for each in others if each.awaits_parcel and each.remedy != Remedy.REPLACEMENT)
    borne = sum(each.amount_cents - refunds.paid_towards.get(each.pk, 0) for each in doubtful)
    excess = 0 if voucher.remedy == Remedy.REPLACEMENT else min(max(balance.excess_cents - borne, 0), amount)
    is_refund = voucher.remedy == Remedy.REFUND
    lines = (balance.lines[returned.line.number] for returned in voucher.lines.select_related("line"))
    return Due(
        not_received_cents=voucher.amount_cents - amount,
        excess_cents=excess,
        amount_cents=amount - excess,
        refunded_cents=min(refunds.paid_towards.get(voucher.pk, 0), amount - excess),
        other_refunds_cents=0 if is_refund else refunds.unmatched_cents(None, voucher.earlier_refunds_cents),
        has_cheaper_lines=any(line.returned_cents > line.paid_cents for line in lines),
    )


def amount_for_what_came(voucher: Voucher) -> int:
    if not (voucher.is_open and voucher.is_partly_received):
        return voucher.amount_cents
    received = sum(map(received_value, voucher.lines.all()))
    return amount_for_part(received, priced_cents=voucher.priced_cents, granted_cents=voucher.amount_cents)


def received_value(line: VoucherLine) -> int:
    return share_of_units(line.value_cents, line.quantity, line.received_quantity) if line.quantity else 0
