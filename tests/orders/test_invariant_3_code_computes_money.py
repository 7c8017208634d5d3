"""Whatever is returned, in whatever order, the vouchers add up to what was paid and never to more."""

from collections import Counter
from dataclasses import dataclass, field

import pytest
from django.db import IntegrityError, transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from orders.actions.orders import LineRecord
from orders.models import Voucher
from orders.rules.pricing import Balance, ImpossibleReturn, LineBalance, Price, price_return
from tests.orders.shop import cancel, give_back, save

cents = st.integers(0, 50_000)
quantities = st.integers(1, 5)


@dataclass
class Ledger:
    """An order and its live vouchers, without a database."""

    lines: dict[int, tuple[int, int]]  # Units bought and cents paid, by line number.
    shipping_cents: int
    shop_refunds_cents: int = 0
    vouchers: list[tuple[Price, int]] = field(default_factory=list)  # With the amount granted.

    @property
    def paid_cents(self):
        return sum(paid for _, paid in self.lines.values()) + self.shipping_cents

    @property
    def balance(self):
        return Balance(
            lines={number: self._line(number) for number in self.lines},
            shipping_cents=self.shipping_cents,
            is_shipping_returned=any(price.shipping_cents for price, _ in self.vouchers),
            vouchers_cents=sum(amount for _, amount in self.vouchers),
            shop_refunds_cents=self.shop_refunds_cents,
        )

    @property
    def kept_units(self):
        return [number for number, line in self.balance.lines.items() for _ in range(line.kept)]

    def give_back(self, units, reduction_cents=0):
        price = price_return(self.balance, units)
        self.vouchers.append((price, max(price.total_cents - reduction_cents, 0)))
        return price

    def _line(self, number):
        items = [item for price, _ in self.vouchers for item in price.items if item.line == number]
        returned, returned_cents = sum(i.quantity for i in items), sum(i.cents for i in items)
        return LineBalance(*self.lines[number], returned, returned_cents)


@st.composite
def ledgers(draw):
    lines = draw(st.lists(st.tuples(quantities, cents), min_size=1, max_size=4))
    return Ledger(dict(enumerate(lines, start=1)), shipping_cents=draw(st.integers(0, 2000)))


@st.composite
def groupings(draw, units):
    """All the units, shuffled and split into returns."""
    returns = []
    for unit in draw(st.permutations(units)):
        if not returns or draw(st.booleans()):
            returns.append(Counter())
        returns[-1][unit] += 1
    return returns


def return_the_rest(ledger, data):
    return [ledger.give_back(units) for units in data.draw(groupings(ledger.kept_units))]


def cancel_some(ledger, data):
    ledger.vouchers = [voucher for voucher in ledger.vouchers if data.draw(st.booleans())]


@given(ledgers(), st.data())
def test_complete_set_of_returns_equals_what_was_paid(ledger, data):
    assert sum(price.total_cents for price in return_the_rest(ledger, data)) == ledger.paid_cents


@given(quantities, cents, st.data())
def test_each_unit_keeps_its_share_when_vouchers_are_cancelled(bought, paid, data):
    each, odd_cents = divmod(paid, bought)
    shares = [each] * (bought - odd_cents) + [each + 1] * odd_cents
    ledger = Ledger({1: (bought, paid)}, shipping_cents=0)
    for _ in range(3):
        while ledger.kept_units:
            ledger.give_back({1: 1})
        assert sorted(amount for _, amount in ledger.vouchers) == shares
        cancel_some(ledger, data)


@given(ledgers(), st.data())
def test_cancelling_and_returning_again_neither_makes_nor_loses_a_cent(ledger, data):
    for _ in range(3):
        for item in (item for price in return_the_rest(ledger, data) for item in price.items):
            bought, paid = ledger.lines[item.line]
            assert 0 <= item.cents - item.quantity * (paid // bought) <= item.quantity
        assert ledger.balance.vouchers_cents == ledger.paid_cents
        cancel_some(ledger, data)


@given(ledgers(), st.data())
def test_delivery_is_on_at_most_one_live_voucher(ledger, data):
    for _ in range(3):
        for units in data.draw(groupings(ledger.kept_units)):
            price = ledger.give_back(units)
            assert sum(1 for live, _ in ledger.vouchers if live.shipping_cents) <= 1
            assert not (price.shipping_cents and ledger.kept_units)
        cancel_some(ledger, data)


@given(ledgers(), st.data())
def test_shop_refunds_cap_returns_and_never_below_zero(ledger, data):
    for units in data.draw(groupings(ledger.kept_units)):
        ledger.shop_refunds_cents += data.draw(st.integers(0, ledger.paid_cents // 2 + 1))
        left = ledger.paid_cents - ledger.balance.vouchers_cents - ledger.shop_refunds_cents
        price = ledger.give_back(units)
        assert 0 <= price.total_cents <= max(left, 0)
        assert price.total_cents in (price.uncapped_cents, max(left, 0))


@given(ledgers(), cents, st.data())
def test_reduced_voucher_consumes_its_units(ledger, reduction_cents, data):
    first, *others = data.draw(groupings(ledger.kept_units))
    reduced = ledger.give_back(first, reduction_cents)
    later_cents = sum(ledger.give_back(units).total_cents for units in others)
    assert later_cents == ledger.paid_cents - reduced.total_cents  # The reduction is not won back.
    with pytest.raises(ImpossibleReturn):
        ledger.give_back(first)


@pytest.mark.django_db
@settings(max_examples=25)
@given(st.lists(st.tuples(quantities, cents), min_size=1, max_size=3), st.integers(0, 2000), st.data())
def test_stored_vouchers_equal_what_was_paid_through_cancellations_and_imports(items, shipping_cents, data):
    lines = [LineRecord(f"Item {index}", *item) for index, item in enumerate(items)]
    cost = sum(quantity * price for quantity, price in items)
    amounts = {"discount_cents": data.draw(st.integers(0, cost)), "shipping_cents": shipping_cents}
    units = [number for number, line in enumerate(lines, start=1) for _ in range(line.quantity)]
    with transaction.atomic():
        order = save(*lines, **amounts)
        returns = [(group, give_back(order, group)) for group in data.draw(groupings(units))]
        freed = Counter()
        for group, voucher in returns:
            if data.draw(st.booleans()):
                cancel(voucher)
                freed += group
        order = save(*data.draw(st.permutations(lines)), **amounts)
        for group in data.draw(groupings(list(freed.elements()))):
            give_back(order, group)

        live = order.vouchers.live()
        assert sum(v.amount_cents for v in live) == cost - amounts["discount_cents"] + shipping_cents
        assert sum(v.shipping_cents for v in live) == shipping_cents
        transaction.set_rollback(True)  # Examples share one test, and so one database.


@pytest.mark.django_db
def test_stored_reduced_voucher_consumes_its_units():
    order = save()
    assert give_back(order, {1: 1}, amount_cents=5000).deducted_cents == 3000
    assert give_back(order, {2: 3}).amount_cents == 3000
    with pytest.raises(ImpossibleReturn):
        give_back(order, {1: 1})


@pytest.mark.django_db
def test_database_itself_refuses_delivery_on_two_live_vouchers():
    order = save(shipping_cents=500)
    first = give_back(order, {1: 1})
    give_back(order, {2: 3})
    with pytest.raises(IntegrityError):
        Voucher.objects.filter(pk=first.pk).update(shipping_cents=500)
