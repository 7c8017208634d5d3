"""What a voucher would pay if it were settled now. The order may have changed since it was issued."""

from copy import copy
from dataclasses import dataclass, replace

from orders.balances import Account
from orders.models import Remedy, Voucher, VoucherLine
from orders.money import share_of_units
from orders.rules.pricing import Balance
from orders.rules.refunds import DELIVERY, UNNAMED
from orders.rules.settlement import amount_for_part


@dataclass(frozen=True)
class Due:
    amount_cents: int  # The voucher's, less the next three.
    not_received_cents: int
    lost_delivery_cents: int  # It no longer completes the order, or the shop has refunded delivery.
    excess_cents: int  # Paying this too would give back more than these items, or the order, cost.
    shipping_cents: int  # The delivery that it still carries.
    refunded_by_line: dict[int, int]  # The part of the excess that the shop refunded for its very items.
    refunded_cents: int  # What the shop has already refunded towards this voucher.
    credit_cents: int  # The part of what is left that goes back as a code.
    other_refunds_cents: int  # Made since a credit or replacement was granted, perhaps in its place.
    has_cheaper_lines: bool  # The shop has lowered or removed one of its lines since.
    has_shipped_since: bool  # No parcel was asked for, since the goods had not left. Now they have.

    @property
    def left_cents(self) -> int:
        return self.amount_cents - self.refunded_cents

    @property
    def money_cents(self) -> int:
        return self.left_cents - self.credit_cents


def due_on(voucher: Voucher) -> Due:
    account = Account.of(voucher.order)
    number_of = {line.pk: line.number for line in account.lines}
    own = {number_of[each.line_id]: each for each in account.returned if each.voucher_id == voucher.pk}
    others = [each for each in account.vouchers.values() if each != voucher]
    received = _amount_for_what_came(voucher)
    shipping = 0 if voucher.is_partly_received else _delivery_due(voucher, account.balance())
    amount = min(received, _amount_with_delivery(voucher, shipping))

    as_it_is_now = copy(voucher)
    as_it_is_now.amount_cents, as_it_is_now.shipping_cents, as_it_is_now.credit_cents = amount, shipping, 0
    account = replace(account, vouchers={**account.vouchers, voucher.pk: as_it_is_now})
    refunds, balance = account.refunds(), account.balance()
    is_refund, is_replacement = voucher.remedy == Remedy.REFUND, voucher.remedy == Remedy.REPLACEMENT

    worth, twice = shipping, {}
    for number, returned in own.items():
        line = balance.lines[number]
        value = received_value(returned) if voucher.is_partly_received else returned.value_cents
        never_came = returned.value_cents - value
        value = min(value, returned.value_cents - returned.refunded_cents)
        twice[number] = 0 if is_replacement else min(max(line.overpaid_cents - never_came, 0), value)
        worth += value - twice[number]
    # A parcel that may never come bears an excess before this voucher does.
    doubtful = (each for each in others if each.awaits_parcel and each.remedy != Remedy.REPLACEMENT)
    borne = sum(each.amount_cents - refunds.paid_towards[each.pk] for each in doubtful)
    excess = 0 if is_replacement else min(max(balance.excess_cents - borne, amount - worth, 0), amount)

    refunded = min(refunds.paid_towards[voucher.pk], amount - excess)
    left = amount - excess - refunded
    without_it = replace(balance, money_on_vouchers_cents=sum(each.money_cents for each in others))
    credit = min(without_it.beyond_money(amount - excess), left) if is_refund else left
    could_be_for_it = [UNNAMED, *own, *([DELIVERY] if shipping else [])]
    return Due(
        amount_cents=amount - excess,
        not_received_cents=voucher.amount_cents - received,
        lost_delivery_cents=received - amount,
        excess_cents=excess,
        shipping_cents=shipping,
        refunded_by_line=twice,
        refunded_cents=refunded,
        credit_cents=0 if is_replacement else credit,
        other_refunds_cents=(
            0 if is_refund else refunds.unmatched_cents(could_be_for_it, voucher.earlier_refunds_cents)
        ),
        has_cheaper_lines=any(balance.lines[n].returned_cents > balance.lines[n].paid_cents for n in own),
        has_shipped_since=(
            voucher.was_unshipped and not voucher.needs_parcel and balance.has_shipped_any(own)
        ),
    )


def amount_to_expect(voucher: Voucher) -> int:
    """What the customer is told. The shop's refunds are for staff to weigh first."""
    amount = _amount_for_what_came(voucher)
    if voucher.is_open and voucher.shipping_cents:
        shipping = _delivery_due(voucher, Account.of(voucher.order).balance())
        return min(amount, _amount_with_delivery(voucher, shipping))
    return amount


def received_value(line: VoucherLine) -> int:
    return share_of_units(line.value_cents, line.quantity, line.received_quantity) if line.quantity else 0


def _amount_for_what_came(voucher: Voucher) -> int:
    if not (voucher.is_open and voucher.is_partly_received):
        return voucher.amount_cents
    received = sum(map(received_value, voucher.lines.all()))
    return amount_for_part(received, priced_cents=voucher.priced_cents, granted_cents=voucher.amount_cents)


def _delivery_due(voucher: Voucher, balance: Balance) -> int:
    """Another voucher may have been cancelled, have expired or have been settled in part."""
    is_all_returned = not any(line.kept for line in balance.lines.values())
    return min(voucher.shipping_cents, balance.shipping_left_cents) if is_all_returned else 0


def _amount_with_delivery(voucher: Voucher, shipping_cents: int) -> int:
    if shipping_cents == voucher.shipping_cents:
        return voucher.amount_cents
    worth = shipping_cents + sum(each.value_cents - each.refunded_cents for each in voucher.lines.all())
    return amount_for_part(worth, priced_cents=voucher.priced_cents, granted_cents=voucher.amount_cents)
