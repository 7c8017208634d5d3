"""A second record of an order changes what it tells of, and nothing else."""

from dataclasses import replace
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orders.actions.orders import LineRecord, OrderRecord, OtherOwner, check_orders, save_orders
from orders.actors import SYSTEM
from orders.models import Customer, Line, Order, Shipment
from orders.rules.refunds import UNNAMED, cents_by_target, updated_parts
from tests.orders.shop import GLASSES, LAMP, save

pytestmark = pytest.mark.django_db

DAY = date(2025, 3, 17)
EVERYTHING = ("status", "currency", "delivered_on", "tracking_numbers", "discount_cents", "shipping_cents")
BARE = [LineRecord(each.title, each.quantity, each.unit_price_cents) for each in (LAMP, GLASSES)]


def record(**fields):
    usual = {"number": "1042", "email": "ana@example.com", "ordered_on": date(2025, 3, 14), "lines": [LAMP]}
    return OrderRecord(**usual | fields)


def stored():
    orders = [{**each, "checked_at": None} for each in Order.objects.values()]
    return orders, list(Line.objects.values()), list(Shipment.objects.values())


def test_a_record_that_tells_nothing_changes_nothing():
    lamp = replace(
        LAMP, paid_cents=7000, shop_id="9", options="Shade: red", refunded_quantity=1, paid_quantity=1
    )
    save(
        *(lamp, replace(GLASSES, paid_cents=3000, shipped_quantity=2)),
        **{"currency": "CHF", "delivered_on": DAY, "tracking_numbers": ["6A"], "shipping_cents": 490},
        **{"discount_cents": 1000, "shop_total_cents": 10600, "gift_card_cents": 500, "unpaid_cents": 1000},
        flaws={"tax_unsure": ()},
    )
    before = stored()
    save(*BARE, status="shipped", unsaid=frozenset(EVERYTHING))
    assert stored() == before


def test_a_new_delivery_date_keeps_the_tracking_number_and_moves_the_status():
    save(status="shipped", tracking_numbers=["6A"], is_in_transit=True)
    order = save(delivered_on=DAY, unsaid=frozenset(("status", "tracking_numbers")))
    assert (order.status, order.is_in_transit) == ("delivered", False)
    assert list(order.shipments.values_list("tracking_number", "delivered_on")) == [("6A", DAY)]


def test_an_export_with_no_delivery_dates_does_not_undeliver_an_order():
    save(delivered_on=DAY)
    order = save(status="shipped", unsaid=frozenset(("delivered_on",)))
    assert (order.status, order.delivered_on) == ("delivered", DAY)


def test_a_new_status_outdates_what_was_known_of_each_lines_shipping():
    save(replace(LAMP, shipped_quantity=0), status="pending")
    assert save(LAMP, status="shipped").lines.get().shipped_units == 1


def test_a_delivery_does_not_ship_a_line_that_was_held_back():
    save(replace(LAMP, shipped_quantity=0), status="shipped")
    assert save(LAMP, status="delivered").lines.get().shipped_units == 0


def test_a_corrected_order_is_no_longer_doubtful():
    assert save(LAMP, shop_total_cents=7000).flaws == {"total_differs": [7000, 8000]}
    assert save(LAMP, discount_cents=1000).flaws is None
    assert not Order.objects.filter(flaws__isnull=False).exists()


def test_an_order_changes_owner_only_when_that_is_allowed():
    save()
    other = record(email="bo@example.com")
    for outcome in (check_orders([other], source="test"), save_orders([other], source="test", actor=SYSTEM)):
        assert isinstance(outcome[0], OtherOwner)
    assert Customer.objects.count() == 1
    assert save(email="").customer.email == "ana@example.com"
    (moved,) = save_orders([other], source="test", actor=SYSTEM, may_change_owner=True)
    assert (moved.effect, Order.objects.get().customer.email) == ("changed", "bo@example.com")


def test_an_order_that_had_no_owner_can_get_one():
    save(email="")
    assert save().customer.email == "ana@example.com"


def test_a_dry_run_foresees_each_effect_and_writes_nothing():
    save_orders([record(number=n) for n in "12"], source="test", actor=SYSTEM)
    records = [
        record(number="1"),
        record(number="2", shipping_cents=1),
        record(number="3", shop_total_cents=1),
    ]
    before = stored()
    foreseen = check_orders(records, source="test")
    assert stored() == before
    saved = save_orders(records, source="test", actor=SYSTEM)
    for outcomes in (foreseen, saved):
        assert [(each.effect, each.order.total_cents, bool(each.order.flaws)) for each in outcomes] == [
            *(("unchanged", 8000, False), ("changed", 8001, False), ("new", 1, True))
        ]


@pytest.mark.parametrize(("dated", "left"), [(None, 1), (datetime(2025, 3, 20, tzinfo=UTC), 0)])
def test_only_a_dated_record_takes_a_refund_back(dated, left):
    save(replace(LAMP, refunded_quantity=1), shop_refunds_cents=8000)
    order = save(replace(LAMP, refunded_quantity=0), shop_refunds_cents=0, shop_updated_at=dated)
    assert (order.lines.get().refunded_quantity, order.shop_refunds_cents) == (left, 8000 * left)


def test_variations_keep_their_numbers_when_their_rows_swap():
    shirts = [LineRecord("Shirt", 1, 3000, sku="S", options=f"Size: {size}") for size in "ML"]
    save(*shirts)
    assert list(save(*shirts[::-1]).lines.values_list("options", flat=True)) == ["Size: M", "Size: L"]


def test_a_refund_that_is_named_later_keeps_its_place():
    assert updated_parts([[UNNAMED, 30], [2, 10]], {1: 30, 2: 15}, 45) == [[1, 30], [2, 10], [2, 5]]


@given(st.lists(st.tuples(st.dictionaries(st.integers(0, 3), st.integers(0, 50)), st.integers(0, 50))))
def test_the_parts_of_refunds_always_add_up_to_what_the_shop_last_said(news):
    parts = []
    for named, unnamed in news:
        total = sum(named.values()) + unnamed
        parts = updated_parts(parts, named, total)
        assert cents_by_target(parts) == {
            key: cents for key, cents in (named | {UNNAMED: unnamed}).items() if cents
        }
        assert updated_parts(parts, named, total) == parts


def test_a_plain_record_that_makes_the_order_add_up_clears_the_doubt():
    save(LAMP, shop_total_cents=8490)
    assert save(LAMP, shipping_cents=490, unsaid=frozenset(("discount_cents",))).flaws is None


def test_a_code_with_no_amount_is_no_doubt_once_its_discount_is_stored():
    save(LAMP, discount_cents=1000)
    order = save(LAMP, flaws={"discount_unsure": ()}, unsaid=frozenset(("discount_cents",)))
    assert (order.total_cents, order.flaws) == (7000, None)
