"""Whatever the mix of fees and goodwill, what goes back and what is kept make exactly what was paid."""

import random

import pytest

from orders.actions.settlements import begin_settlement, finish_settlement, receive_goods, waive_fee
from orders.actions.vouchers import issue_goodwill
from orders.actors import SYSTEM
from orders.balances import balance_of
from orders.dues import due_on
from orders.rules.fees import fees_on
from orders.rules.pricing import price_return
from tests.orders.shop import give_back, save


def settle(order, voucher):
    """The shop then refunds it, naming no item."""
    voucher = begin_settlement(voucher, seen_cents=due_on(voucher).amount_cents, actor=SYSTEM)
    order.shop_refunds_cents += voucher.money_cents
    order.save()
    return finish_settlement(voucher, actor=SYSTEM)


@pytest.mark.django_db
@pytest.mark.parametrize("seed", range(8))
def test_no_cent_is_lost_or_paid_twice(seed):
    chance, order, settled = random.Random(seed), save(discount_cents=7_77, shipping_cents=4_90), []
    while left := {number: line.kept for number, line in balance_of(order).lines.items() if line.kept}:
        if chance.random() < 0.4 and (room := balance_of(order).remaining_cents):
            cents, key = chance.randint(1, min(room, 20_00)), str(len(settled))
            gesture = issue_goodwill(order, cents, remedy="refund", idempotency_key=key, actor=SYSTEM)
            settled.append(settle(order, gesture))
        units = dict(chance.sample(sorted(left.items()), chance.randint(1, len(left))))
        balance = balance_of(order)
        fees = fees_on(balance, price_return(balance, units), {"refund": chance.choice([4_90, 15_00])})
        voucher = give_back(order, units, reason="changed_mind", fee_cents=fees.get("refund", 0))
        if voucher.fee_cents and chance.random() < 0.2:
            waive_fee(voucher, actor=SYSTEM)
        came = {number: chance.randint(1, count) for number, count in units.items()}
        settled.append(settle(order, receive_goods(voucher, came, actor=SYSTEM)))
        assert balance_of(order).shop_refunds_cents == 0

    assert order.shop_refunds_cents + sum(each.fee_cents for each in settled) == order.paid_cents
