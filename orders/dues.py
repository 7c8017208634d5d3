"""What a voucher would pay if it were settled now. The order may have changed since it was issued."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace

from django.db import models
from django.utils.translation import gettext_lazy as _

from orders.balances import Account
from orders.models import Remedy, Voucher, VoucherLine
from orders.money import share_of_units
from orders.rules import fees
from orders.rules.exchanges import WantedVariant
from orders.rules.flaws import Flaw
from orders.rules.pricing import Balance, LineBalance
from orders.rules.refunds import DELIVERY, UNNAMED
from orders.rules.settlement import amount_for_part


class Caution(models.TextChoices):
    """News that code cannot put a price on. Staff must say that they have looked into it before they pay."""

    SHIPPED = "shipped", _("Items that had not shipped when the voucher was issued have left since.")
    REFUND = "refund", _("The shop has a refund on this order that is unfinished, or of unknown amount.")
    RETURN = "return", _("The shop has a return open for these items.")
    REFUNDED = "refunded", _("The shop has already refunded some of the items to replace.")
    UNPAID = "unpaid", _("Our data does not show that these items were paid for.")
    CHANGED = (
        "changed",
        _("The shop has removed or replaced one of these items since the voucher was issued."),
    )
    DEARER = (
        "dearer",
        _("These items now show as worth more than the voucher. To pay that, cancel it and make a new one."),
    )


@dataclass(frozen=True)
class Due:
    amount_cents: int  # The voucher's worth, less the next three fields and the part of the fee that is kept.
    not_received_cents: int
    lost_delivery_cents: int  # If the voucher no longer completes the order, or the shop refunded delivery.
    excess_cents: int  # Paying this too would give back more than these items, or the order, cost.
    fee_cents: int  # Never more than what came back is worth.
    lines: list[VoucherLine]  # As settling would leave them, unsaved.
    shipping_cents: int  # The delivery that it would still carry.
    refunded_cents: int  # What the shop has already refunded towards this voucher.
    credit_cents: int  # The part of what is left that goes back as a code.
    other_refunds_cents: int  # Refunds made since a credit or replacement was granted, perhaps in its place.
    cautions: list[Caution]
    difference_cents: int = 0  # An exchange's, signed, for the units that came.

    @property
    def wanted(self) -> list[WantedVariant]:
        return [each for line in self.lines for each in line.wanted_variants]

    @property
    def left_cents(self) -> int:
        """Of an exchange to cheaper variants, what is left of the difference."""
        return (max(-self.difference_cents, 0) or self.amount_cents) - self.refunded_cents

    @property
    def money_cents(self) -> int:
        return self.left_cents - self.credit_cents


def due_on(voucher: Voucher) -> Due:
    account = Account.of(voucher.order)
    today, issued = account.balance(), account.lines_of(voucher)
    is_part, is_replacement = voucher.is_partly_received, voucher.remedy == Remedy.REPLACEMENT

    # First what the customer is owed for the units that came, with delivery if they complete the order.
    lines = {
        n: with_only(each, each.recovered_quantity if is_part else each.quantity)
        for n, each in issued.items()
    }
    is_all_returned = not (is_part or any(line.kept for line in today.lines.values()))
    shipping = min(voucher.shipping_cents, today.shipping_left_cents) if is_all_returned else 0
    received = granted_for(voucher, _worth(lines)) if is_part else voucher.worth_cents
    owed = received if shipping == voucher.shipping_cents else granted_for(voucher, _worth(lines) + shipping)

    # Then what the shop has lowered or refunded since, on the order as settling would leave it.
    if not is_replacement:
        for number, line in lines.items():
            line.value_cents = min(
                line.value_cents, max(_shares_today(today.lines[number], issued[number], line))
            )
            line.refunded_cents = min(line.refunded_cents, line.value_cents)
    planned = copy(voucher)
    planned.fee_cents = min(voucher.fee_cents, owed, _worth_of_parcel(lines))
    planned.amount_cents, planned.shipping_cents = owed - planned.kept_fee_cents, shipping
    planned.difference_cents = difference = sum(line.difference_cents for line in lines.values())
    planned.credit_cents = min(planned.credit_cents, planned.given_back_cents or owed)
    account = account.with_voucher(planned, lines.values())
    refunds, balance = account.refunds(), account.balance()
    others = [each for each in account.vouchers.values() if each != voucher]
    amount = owed
    if not is_replacement:
        for number, line in lines.items():
            line.refunded_cents = min(
                line.refunded_cents + balance.lines[number].overpaid_cents, line.value_cents
            )
        # A parcel that may never come bears the order's excess before this voucher does.
        awaited = (each for each in others if each.awaits_parcel and each.remedy != Remedy.REPLACEMENT)
        excess = balance.excess_cents - sum(
            each.amount_cents - refunds.paid_towards[each.pk] for each in awaited
        )
        most = owed if voucher.is_goodwill else _worth(lines) + shipping
        amount = max(min(owed, owed - excess, most), 0)

    # Last the fee, unless the shop has refunded that too.
    fee = 0 if refunds.has_paid_fee(voucher.pk) else min(planned.fee_cents, amount)
    excess_cents, amount = owed - amount, amount - fees.kept(voucher.remedy, fee)
    refunded = min(refunds.paid_towards[voucher.pk], amount)
    without_it = replace(balance, promised_money_cents=balance.promised_money_cents - planned.money_cents)
    perhaps_for_it = [UNNAMED, *lines, *([DELIVERY] if shipping else [])]
    since = refunds.unmatched_cents(perhaps_for_it, voucher.earlier_refunds_cents)
    return Due(
        amount_cents=amount,
        not_received_cents=voucher.worth_cents - received,
        lost_delivery_cents=received - owed,
        excess_cents=excess_cents,
        fee_cents=fee,
        lines=list(lines.values()),
        shipping_cents=shipping,
        refunded_cents=refunded,
        credit_cents=min(
            without_it.credit_part(voucher.remedy, amount, difference),
            (planned.given_back_cents or amount) - refunded,
        ),
        other_refunds_cents=0 if voucher.remedy == Remedy.REFUND else since,
        cautions=list(dict.fromkeys(_cautions(voucher, issued, today))),
        difference_cents=difference,
    )


def with_only(returned: VoucherLine, units: int) -> VoucherLine:
    """A copy that frees the other units. They take with them what the shop had refunded."""
    line = copy(returned)
    if units < line.quantity:
        value = share_of_units(line.value_cents, line.quantity, units)
        line.refunded_cents = max(line.refunded_cents - (line.value_cents - value), 0)
        line.freed_quantity += line.quantity - units
        line.quantity, line.value_cents = units, value
    return line


def granted_for(voucher: Voucher, worth_cents: int) -> int:
    return amount_for_part(worth_cents, priced_cents=voucher.priced_cents, granted_cents=voucher.worth_cents)


def _worth(lines: Mapping[int, VoucherLine]) -> int:
    return sum(line.value_cents - line.refunded_cents for line in lines.values())


def _worth_of_parcel(lines: Mapping[int, VoucherLine]) -> int:
    return _worth({number: with_only(line, line.parcel_quantity) for number, line in lines.items()})


def _shares_today(line: LineBalance, issued: VoucherLine, kept: VoucherLine) -> tuple[int, int]:
    """What the units are worth now: as a share of their line, and of what other vouchers leave of it."""
    if not (line.holds_its_returns and kept.quantity):
        return kept.value_cents, kept.value_cents
    left = max(line.paid_cents - line.returned_cents + issued.value_cents, 0)
    return (
        share_of_units(line.paid_cents, line.bought, kept.quantity),
        share_of_units(left, line.kept + issued.quantity, kept.quantity),
    )


def _cautions(voucher: Voucher, issued: Mapping[int, VoucherLine], today: Balance) -> Iterator[Caution]:
    if {Flaw.REFUND_PENDING, Flaw.REFUND_UNSURE}.intersection(voucher.order.flaws or ()):
        yield Caution.REFUND
    for number, returned in issued.items():
        line = today.lines[number]
        if not line.holds_its_returns:
            yield Caution.CHANGED
        elif returned.unshipped_quantity and line.withheld > line.unshipped:
            yield Caution.SHIPPED
        if voucher.remedy == Remedy.REPLACEMENT and line.refunded > line.kept:
            yield Caution.REFUNDED
        if line.unpaid > line.kept and voucher.amount_cents:
            yield Caution.UNPAID
        if line.returning:
            yield Caution.RETURN
        is_dearer = min(_shares_today(line, returned, returned)) > returned.value_cents + returned.quantity
        if is_dearer and voucher.remedy != Remedy.REPLACEMENT:
            yield Caution.DEARER
