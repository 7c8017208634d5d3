import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from orders.balances import balance_of
from orders.models import Voucher
from orders.queries import OrderNotFound
from orders.rules.pricing import ImpossibleReturn, price_return
from tests.orders.shop import GLASSES, LAMP, give_back, save

pytestmark = pytest.mark.django_db


def test_voucher_is_priced_from_what_was_paid():
    order = save(LAMP, GLASSES, discount_cents=1100, shipping_cents=490)
    voucher = give_back(order, {2: 2}, remedy="replacement")
    assert (voucher.amount_cents, voucher.shipping_cents, voucher.remedy) == (1800, 0, "replacement")
    assert list(voucher.lines.values_list("line__sku", "quantity", "value_cents")) == [("VER", 2, 1800)]
    assert voucher.customer == order.customer
    assert re.fullmatch(r"RET(-[2-9A-HJ-NP-Z]{4}){4}", voucher.code)


def test_delivery_goes_back_with_the_return_that_completes_the_order():
    order = save(shipping_cents=490)
    assert give_back(order, {2: 3}).amount_cents == 3000
    assert give_back(order, {1: 1}).amount_cents == 8490


def test_same_key_gives_the_same_voucher_and_one_announcement(announced):
    order = save()
    voucher = give_back(order, {1: 1}, idempotency_key="once")
    assert give_back(order, {1: 1}, idempotency_key="once") == voucher
    assert [change.data for change in announced if change.event == "voucher.issued"] == [
        {"voucher": voucher.pk, "amount_cents": 8000, "currency": "EUR", "remedy": "refund"}
    ]


@pytest.mark.parametrize(
    ("quantities", "options", "code"),
    [
        ({}, {}, "no_items"),
        ({3: 1}, {}, "unknown_line"),
        ({2: 4}, {}, "more_than_bought"),
        ({2: 0}, {}, "more_than_bought"),
        ({1: 1, 2: 1}, {}, "already_returned"),
        ({2: 1}, {"amount_cents": 1001}, "more_than_paid"),
        ({2: 1}, {"amount_cents": -1}, "more_than_paid"),
    ],
)
def test_impossible_return_issues_nothing(quantities, options, code):
    order = save()
    give_back(order, {1: 1})
    with pytest.raises(ImpossibleReturn) as refusal:
        give_back(order, quantities, **options)
    assert (refusal.value.code, Voucher.objects.count()) == (code, 1)


def test_units_that_wait_for_staff_cannot_be_asked_for_again():
    with pytest.raises(ImpossibleReturn) as refusal:
        price_return(balance_of(save(), reserved={2: 2}), {2: 2})
    assert refusal.value.code == "already_waiting"


def test_order_of_nobody_gets_no_voucher():
    with pytest.raises(OrderNotFound):
        give_back(save(email=""), {1: 1})


def test_price_is_the_one_stored_now_not_the_one_read_earlier():
    stale = save(LAMP)
    save(LAMP, discount_cents=1000)
    assert give_back(stale, {1: 1}).amount_cents == 7000


@pytest.mark.django_db(transaction=True)
def test_simultaneous_returns_of_one_unit_give_one_voucher():
    order = save()

    def try_to_return(_):
        try:
            return give_back(order, {1: 1}).state
        except ImpossibleReturn as refusal:
            return refusal.code
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(try_to_return, range(3))) == ["already_returned", "already_returned", "issued"]
