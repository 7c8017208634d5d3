"""What is left of an order, once its live vouchers and the shop's refunds are set against it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from orders.models import Line, Order, Reason, Remedy, Voucher, VoucherLine
from orders.rules.flaws import Flaw
from orders.rules.pricing import Balance, LineBalance, units_worth
from orders.rules.refunds import DELIVERY, Owed, Refunds
from orders.rules.swaps import awaited_for, owed_for, swaps_in


def balance_of(order: Order, reserved: Mapping[int, int] | None = None) -> Balance:
    """`reserved` gives, by line number, the units promised elsewhere."""
    return Account.of(order).balance(reserved)


@dataclass(frozen=True)
class Account:
    order: Order
    lines: Sequence[Line]
    vouchers: Mapping[int, Voucher]  # The live ones, by id.
    returned: Sequence[VoucherLine]  # Their lines.

    @classmethod
    def of(cls, order: Order) -> "Account":
        vouchers = {voucher.pk: voucher for voucher in Voucher.objects.live().filter(order=order.pk)}
        returned = list(VoucherLine.objects.filter(voucher__in=vouchers)) if vouchers else []
        return cls(order, list(order.lines.all()), vouchers, returned)

    def lines_of(self, voucher: Voucher) -> dict[int, VoucherLine]:
        """By line number."""
        number_of = {line.pk: line.number for line in self.lines}
        return {number_of[each.line_id]: each for each in self.returned if each.voucher_id == voucher.pk}

    def with_voucher(self, voucher: Voucher, lines: Iterable[VoucherLine]) -> "Account":
        """As it would be if the voucher were saved so."""
        others = [each for each in self.returned if each.voucher_id != voucher.pk]
        return replace(self, vouchers={**self.vouchers, voucher.pk: voucher}, returned=[*others, *lines])

    def refunds(self) -> Refunds:
        """A cancellation's is matched like a voucher's, so it is neither unexplained nor taken for one."""
        owed = [*self._owed(), *awaited_for(swaps_in(self.order.swaps))]
        if cancellation := self.order.cancellation:
            earlier = cancellation["earlier_refunds_cents"]
            owed.append(self._owed_on_the_rest(self._cancelled_money_cents, earlier, is_settled=True))
        return Refunds(self.order.refund_parts, owed)

    def refunded_since(self, earlier_cents: int, money_cents: int) -> int:
        """For a task that is to refund `money_cents`: new refunds that no voucher or done swap explains."""
        task = self._owed_on_the_rest(money_cents, earlier_cents, is_settled=False)
        refunds = Refunds(self.order.refund_parts, [task, *self._owed()])
        return refunds.paid_towards[task.id] + refunds.unmatched_cents(since_cents=earlier_cents)

    def _owed(self) -> list[Owed]:
        number_of = {line.pk: line.number for line in self.lines}
        shares = {pk: {DELIVERY: voucher.shipping_cents} for pk, voucher in self.vouchers.items()}
        for each in self.returned:
            share = max(-each.difference_cents, 0) if each.wanted else each.value_cents - each.refunded_cents
            shares[each.voucher_id][number_of[each.line_id]] = share
        owed = (
            Owed(
                id=pk,
                cents=each.money_cents + (each.credit_cents if each.is_open else -each.paid_elsewhere_cents),
                earlier_cents=each.earlier_refunds_cents,
                is_settled=not each.is_open,
                awaits_parcel=each.awaits_parcel,
                shares={} if each.is_goodwill else shares[pk],
                credit_cents=each.credit_cents if each.is_open else 0,
                fee_cents=each.kept_fee_cents,
            )
            for pk, each in self.vouchers.items()
            if each.remedy == Remedy.REFUND or each.given_back_cents
        )
        # While it is unsure whether the lines are net of a difference, its refund stays to be accounted for.
        swaps = [] if Flaw.SWAP_UNSURE in (self.order.flaws or ()) else swaps_in(self.order.swaps)
        return [*owed, *owed_for(swaps)]

    def _owed_on_the_rest(self, cents: int, earlier_cents: int, *, is_settled: bool) -> Owed:
        shares = {line.number: line.paid_cents for line in self.lines}
        for each in self.returned:
            shares[each.line.number] -= min(each.value_cents, shares[each.line.number])
        shares[DELIVERY] = self.order.shipping_cents
        return Owed(id=0, cents=cents, earlier_cents=earlier_cents, is_settled=is_settled, shares=shares)

    @property
    def _cancelled_money_cents(self) -> int:
        cancellation = self.order.cancellation
        return int(cancellation["cents"] - cancellation["credit_cents"]) if cancellation else 0

    def balance(self, reserved: Mapping[int, int] | None = None) -> Balance:
        order, vouchers, refunds = self.order, self.vouchers.values(), self.refunds()
        cancelled_cents = order.cancellation["cents"] if order.cancellation else 0
        if order.cancellation:
            reserved = {line.number: line.quantity for line in self.lines}
        awaited = awaited_for(swaps_in(order.swaps))
        early_cents = sum(refunds.paid_towards[each.id] for each in awaited)  # Not off the lines' worth yet.
        gestures = [each for each in vouchers if each.is_goodwill]
        fees_given_back = sum(each.waived_fee_cents for each in gestures)
        kept_fees = sum(
            each.kept_fee_cents
            for each in vouchers
            if each.state == Voucher.State.SETTLED and not refunds.has_paid_fee(each.pk)
        )
        by_line = defaultdict[int, list[VoucherLine]](list)
        for each in self.returned:
            by_line[each.line_id].append(each)
        return Balance(
            lines={
                line.number: self._line(line, by_line[line.pk], refunds, (reserved or {}).get(line.number, 0))
                for line in self.lines
            },
            shipping_cents=order.shipping_cents,
            is_shipping_returned=any(voucher.shipping_cents for voucher in vouchers),
            vouchers_cents=sum(each.worth_cents for each in vouchers) - fees_given_back + cancelled_cents,
            goodwill_cents=sum(each.amount_cents for each in gestures) - fees_given_back,
            kept_fees_cents=max(kept_fees - fees_given_back, 0),
            shop_refunds_cents=refunds.unmatched_cents() + early_cents,
            refunded_shipping_cents=refunds.unmatched_cents([DELIVERY]),
            unexplained_cents=refunds.unexplained_cents,
            unpaid_cents=order.unpaid_cents,
            prepaid_cents=order.prepaid_cents,
            promised_money_cents=sum(each.money_cents for each in vouchers)
            + sum(each.cents for each in awaited)
            - early_cents
            + self._cancelled_money_cents,
            is_cancelled=bool(order.cancellation),
            adds_up=not order.flaws,
        )

    def _line(self, line: Line, returned: list[VoucherLine], refunds: Refunds, reserved: int) -> LineBalance:
        # The shop may name units, or only an amount. Refunds that paid a voucher count as that voucher.
        refunded_cents = refunds.unmatched_cents([line.number])
        for_vouchers = sum(
            each.quantity for each in returned if refunds.has_paid(each.voucher_id, line.number)
        )
        by_amount = units_worth(refunded_cents, line.paid_cents, line.quantity)
        return LineBalance(
            bought=line.quantity,
            paid_cents=line.paid_cents,
            returned=sum(each.quantity for each in returned),
            returned_cents=sum(each.value_cents for each in returned),
            reserved=reserved,
            missing=sum(
                each.quantity for each in returned if self.vouchers[each.voucher_id].reason == Reason.MISSING
            ),
            unpaid=max(line.quantity - line.paid_units, 0),
            unshipped=max(line.quantity - line.shipped_units, 0),
            withheld=sum(each.unshipped_quantity for each in returned),
            refunded=max(line.refunded_quantity - for_vouchers, by_amount),
            refunded_cents=max(refunded_cents - sum(each.refunded_cents for each in returned), 0),
            returning=line.returning_quantity,
            is_worth_known=line.is_worth_known,
            is_another_item=not all(each.was_for(line) for each in returned),
        )
