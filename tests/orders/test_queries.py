from datetime import date

import pytest

from orders.balances import balance_of
from orders.queries import AmbiguousOrder, OrderNotFound, find_order, orders_of
from orders.rules.pricing import LineBalance
from tests.orders.shop import cancel, give_back, save

pytestmark = pytest.mark.django_db


def test_customer_sees_their_own_orders_newest_first():
    old = save(number="1", ordered_on=date(2025, 1, 1))
    new = save(number="2", ordered_on=date(2025, 2, 1))
    save(number="3", email="bo@example.com")
    save(number="4", email="")
    assert list(orders_of(old.customer)) == [new, old]


def test_order_is_found_as_typed_with_its_lines_and_shipments(django_assert_num_queries):
    order = save(number="CMD-1042")
    found = find_order(order.customer, "n° 1042")
    with django_assert_num_queries(0):
        assert (found, len(found.lines.all()), found.delivered_on) == (order, 2, None)


@pytest.mark.parametrize("number", ["2", "3", "4"], ids=["another's", "nobody's", "unknown"])
def test_order_of_someone_else_looks_like_one_that_does_not_exist(number):
    customer = save(number="1").customer
    save(number="2", email="bo@example.com")
    save(number="3", email="")
    with pytest.raises(OrderNotFound) as refusal:
        find_order(customer, number)
    assert refusal.value.args == ()


def test_ambiguity_names_only_the_customers_own_orders():
    customer = save(number="FR7").customer
    save(number="EN7")
    save(number="7", email="bo@example.com")
    with pytest.raises(AmbiguousOrder) as ambiguity:
        find_order(customer, "7")
    assert sorted(ambiguity.value.numbers) == ["EN7", "FR7"]


def test_balance_counts_vouchers_and_reservations():
    order = save(shipping_cents=500)
    give_back(order, {2: 1}, amount_cents=400)
    balance = balance_of(order, reserved={2: 1})
    assert balance.lines[2] == LineBalance(3, 3000, returned=1, returned_cents=1000, reserved=1)
    assert (balance.lines[2].returnable, balance.remaining_cents) == (1, 11100)


@pytest.mark.parametrize("state", ["cancelled", "expired"])
def test_dead_voucher_frees_its_units_and_the_delivery(state):
    order = save(shipping_cents=500)
    untouched = balance_of(order)
    cancel(give_back(order, {1: 1, 2: 3}), state)
    assert balance_of(order) == untouched
