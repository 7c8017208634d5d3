from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import pytest
from django.db import connection

from orders.actions.changes import changed_together
from orders.actions.orders import InvalidOrder, LineRecord
from orders.actors import SYSTEM
from orders.balances import balance_of
from orders.models import Customer, Order, Voucher, VoucherLine
from tests.orders.shop import GLASSES, LAMP, VASE, give_back, save

pytestmark = pytest.mark.django_db


def lines_of(order, *fields):
    return list(order.lines.values_list("number", *fields))


def test_discount_is_shared_over_lines_and_shipping_is_added():
    order = save(LAMP, GLASSES, discount_cents=1000, shipping_cents=490)
    assert lines_of(order, "paid_cents") == [(1, 7273), (2, 2727)]
    assert order.total_cents == 10490


def test_free_items_and_a_full_discount_pay_nothing():
    order = save(LAMP, LineRecord("Cadeau", 1, 0), discount_cents=8000)
    assert lines_of(order, "paid_cents") == [(1, 0), (2, 0)]


def test_discount_above_the_items_makes_the_order_doubtful():
    order = save(LAMP, discount_cents=8001)
    assert order.total_cents == 0
    assert order.why_doubtful == ["The discount of 80.01 EUR is more than the items cost (80.00 EUR)."]


def test_order_without_email_belongs_to_nobody():
    assert save(email=" ", name="Ana").customer is None
    assert not Customer.objects.exists()


def test_emails_match_in_any_letter_case():
    assert save(number="1", email="Ana@Example.COM").customer == save(number="2").customer


def test_same_number_from_two_sources_is_two_orders():
    assert save(source="web") != save(source="market")


def test_changes_are_announced_with_amounts_only(announced):
    save(LAMP, name="Ana")
    save(LAMP, shipping_cents=500)
    assert [(change.event, change.actor, change.data) for change in announced] == [
        ("order.created", SYSTEM, {"total_cents": 8000, "currency": "EUR"}),
        ("order.updated", SYSTEM, {"total_cents": 8500, "currency": "EUR"}),
    ]


@pytest.mark.parametrize("change", [{"tracking_numbers": ["6A1"]}, {"status": "cancelled"}])
def test_change_that_leaves_the_total_is_announced_too(announced, change):
    save()
    save(**change)
    assert announced[-1].event == "order.updated"


def test_reordered_rows_change_nothing_not_even_the_odd_cent(announced):
    cup, bowl = LineRecord("Tasse", 1, 500), LineRecord("Bol", 1, 500)
    first = save(cup, bowl, discount_cents=1, tracking_numbers=["A", "B"])
    second = save(bowl, cup, discount_cents=1, tracking_numbers=["B", "A"])
    assert second.updated_at == first.updated_at
    assert len(announced) == 1


def test_order_is_not_saved_if_its_announcement_fails():
    def fail(**_):
        raise RuntimeError

    changed_together.connect(fail)
    try:
        with pytest.raises(RuntimeError):
            save()
    finally:
        changed_together.disconnect(fail)
    assert not Order.objects.exists()


def test_removed_line_stays_empty_and_its_number_is_not_reused():
    save(LAMP, GLASSES)
    save(LAMP)
    order = save(VASE, LAMP)
    assert lines_of(order, "sku", "quantity", "paid_cents") == [
        (1, "LAM", 1, 8000),
        (2, "VER", 0, 0),
        (3, "VAS", 1, 2500),
    ]


def test_item_that_comes_back_cannot_be_returned_twice():
    give_back(save(LAMP, GLASSES), {1: 1})
    save(GLASSES)
    order = save(GLASSES, LAMP)
    assert {number: line.returnable for number, line in balance_of(order).lines.items()} == {1: 0, 2: 3}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (LAMP, replace(LAMP, title="Lamp", quantity=2)),
        (LAMP, replace(LAMP, sku="")),
        (LAMP, replace(LAMP, sku="LAM-2", unit_price_cents=1)),
        (replace(LAMP, shop_id="7"), LineRecord("Light", 1, 1, sku="L", shop_id="7")),
        (replace(LAMP, sku=""), replace(LAMP, title="LAMPE", unit_price_cents=1)),
    ],
)
def test_line_is_recognised_by_its_id_its_sku_or_its_title(before, after):
    save(before, GLASSES)
    assert lines_of(save(GLASSES, after), "title") == [(1, after.title), (2, "Verre")]


def test_line_with_another_sku_and_another_title_is_another_line():
    save(LAMP)
    assert lines_of(save(replace(LAMP, sku="LAM-XL", title="Lampadaire")), "quantity") == [(1, 0), (2, 1)]


def test_repeats_of_one_sku_keep_their_own_numbers():
    on_sale = replace(LAMP, unit_price_cents=4000)
    save(LAMP, on_sale, LAMP)
    assert lines_of(save(on_sale, LAMP), "paid_cents") == [(1, 8000), (2, 4000), (3, 0)]


def test_update_leaves_vouchers_and_shop_refunds_alone():
    give_back(save(LAMP, GLASSES), {1: 1})
    Order.objects.update(shop_refunds_cents=100)
    before = list(Voucher.objects.values()), list(VoucherLine.objects.values())
    order = save(GLASSES, discount_cents=300)
    assert (list(Voucher.objects.values()), list(VoucherLine.objects.values())) == before
    assert Order.objects.get(pk=order.pk).shop_refunds_cents == 100


def test_currency_can_be_corrected_only_until_there_is_a_voucher():
    save(currency="USD")
    give_back(save(currency="EUR"), {1: 1})
    with pytest.raises(InvalidOrder, match="USD"):
        save(currency="USD")


def test_shipments_follow_the_record():
    day = date(2025, 3, 17)
    assert not save().shipments.exists()
    assert save(delivered_on=day).delivered_on == day
    order = save(delivered_on=day, tracking_numbers=["A", "B", "A"])
    assert list(order.shipments.values_list("tracking_number", "delivered_on")) == [("A", day), ("B", day)]


@pytest.mark.django_db(transaction=True)
def test_simultaneous_saves_make_one_order(announced):
    def save_and_close(_):
        try:
            return save().pk
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(save_and_close, range(4)))) == 1
    assert [change.event for change in announced] == ["order.created"]
