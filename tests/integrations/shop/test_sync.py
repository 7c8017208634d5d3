from datetime import timedelta

import pytest
from django import db
from django.utils import timezone

from assistant.integrations.shop import sync
from assistant.integrations.shop.connections import change_connection, sync_now
from assistant.models import Entry
from assistant.plumbing import jobs
from orders.actors import SYSTEM
from orders.models import Order, SkippedOrder
from tests.support.connections import stored_connection, stored_numbers
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_shop import HANG_UP, Reply
from tests.support.mock_shopify import OLD_TOKEN
from tests.support.shop import EMAIL, OTHER_EMAIL


def add_orders(shop, count):
    """All in the same second."""
    orders = [shop.add_order(f"A{index:02}") for index in range(count)]
    stamp = "updatedAt" if shop.platform == "shopify" else "date_modified_gmt"
    for order in orders:
        order[stamp] = orders[0][stamp]
    return orders


def is_page(call):
    return (call.path.endswith("/orders") and "offset" in call.query) or b"ChangedOrders" in call.body


def after_first_page(shop, act):
    def meddle(call, _reply):
        if is_page(call) and sum(map(is_page, shop.calls)) == 1:
            act()

    shop.meddle = meddle


def test_every_page_is_read_though_orders_share_a_timestamp(shop):
    add_orders(shop, 23)
    shop.connect()
    run_jobs()

    assert len(stored_numbers()) == 23
    order = Order.objects.get(number="A00")
    assert (order.total_cents, order.status, order.customer.email) == (6000, "shipped", EMAIL)
    assert order.shop_id == str(min(shop.orders))
    assert stored_connection().state == "working"
    assert jobs.find(sync.SYNC_JOB, stored_connection().pk).due_at > timezone.now()


@pytest.mark.parametrize("skew_hours", [-2, 2])
def test_a_later_sync_reads_only_what_changed_by_the_shops_clock(shop, skew_hours):
    shop.wait(hours=skew_hours)
    first, _second = add_orders(shop, 2)
    shop.wait(minutes=10)
    shop.connect()
    run_jobs()
    untouched = Order.objects.get(number="A01").checked_at

    shop.refund(first, "10.00")
    run_jobs_later()

    assert Order.objects.get(number="A00").shop_refunds_cents == 1000
    assert Order.objects.get(number="A01").checked_at == untouched


def test_orders_that_change_during_paging_hide_no_other(shop):
    orders = add_orders(shop, 14)
    shop.connect()
    after_first_page(shop, lambda: [shop.refund(order, "1.00") for order in orders[:3]])
    run_jobs()
    assert len(stored_numbers()) == 14

    shop.wait(hours=1)
    run_jobs_later()
    assert Order.objects.filter(shop_refunds_cents=100).count() == 3


def test_orders_deleted_during_paging_hide_no_other(shop):
    add_orders(shop, 14)
    shop.connect()
    after_first_page(shop, lambda: [shop.orders.pop(key) for key in list(shop.orders)[:4]])
    run_jobs()

    assert len(stored_numbers()) == 14


def test_a_change_that_shows_late_is_still_read(shop):
    shop.connect()
    shop.add_order("A00")
    late, shop.orders = shop.orders, {}
    shop.wait(minutes=2)
    run_jobs()
    shop.orders = late
    run_jobs_later()

    assert stored_numbers() == ["A00"]


def test_an_interrupted_sync_shows_its_error_and_resumes(shop):
    add_orders(shop, 12)
    shop.connect()
    after_first_page(shop, lambda: shop.will(HANG_UP))
    run_jobs()
    read_before = len(stored_numbers())
    first_checked = Order.objects.get(number="A00").checked_at
    assert 0 < read_before < 12
    assert stored_connection().state == "failing"
    assert "could not be reached" in stored_connection().last_error

    run_jobs_later()
    assert len(stored_numbers()) == 12
    assert Order.objects.get(number="A00").checked_at == first_checked
    assert stored_connection().state == "working"


def test_a_bad_order_is_listed_until_it_is_mended(shop):
    currency = "currency" if shop.platform == "woocommerce" else "currencyCode"
    bad = shop.add_order("A00", **{currency: "ZZZ"})
    shop.add_order("A01", ("Lamp\x00", 1, "1.00"))
    shop.add_order("A02", line_items="none", billingAddress=None, createdAt="9999")
    shop.add_order("A03")
    shop.connect()
    run_jobs()
    assert stored_numbers() == ["A03"]
    assert "not a currency" in SkippedOrder.objects.get(number="A00").reason

    shop.change(bad, **{currency: "EUR"})
    run_jobs_later()
    assert stored_numbers() == ["A00", "A03"]
    assert sorted(map(str, SkippedOrder.objects.all())) == ["A01", "A02"]


def test_an_order_that_crashes_the_shop_hides_no_other(shop):
    add_orders(shop, 3)
    shop.fatal_ids.add(min(shop.orders))
    shop.connect()
    run_jobs()
    assert stored_numbers() == ["A01", "A02"]

    shop.fatal_ids.clear()
    run_jobs_later()
    assert stored_numbers() == ["A00", "A01", "A02"]


def test_a_renumbered_order_stays_one_order(shop):
    order = shop.add_order("701")
    shop.connect()
    run_jobs()
    shop.change(order, number="FR-1", name="FR-1")
    run_jobs_later()

    assert stored_numbers() == ["FR-1"]
    assert Entry.objects.filter(event="order.updated").count() == 1


def test_a_reused_number_does_not_hand_an_order_to_someone_else(shop):
    shop.add_order("1")
    shop.add_order("1", email=OTHER_EMAIL)
    shop.connect()
    run_jobs()

    assert Order.objects.get().customer.email == EMAIL
    assert "Another customer" in SkippedOrder.objects.get().reason


def test_a_long_throttling_frees_the_worker_until_it_is_over(shop, waits):
    connection = shop.connect()
    shop.will(Reply(429, headers={"Retry-After": "1800"}))
    run_jobs()

    assert waits == []
    assert jobs.find(sync.SYNC_JOB, connection.pk).due_at > timezone.now() + timedelta(minutes=25)


def test_a_short_throttling_is_waited_out(shop, waits):
    shop.add_order("A00")
    shop.connect()
    shop.will(Reply(429, headers={"Retry-After": "2.0"}))
    run_jobs()

    assert (waits, stored_numbers()) == ([2], ["A00"])


def test_turning_a_connection_off_ends_its_sync(woo):
    connection = woo.connect()
    change_connection(connection, actor=SYSTEM, secrets=woo.secrets, is_active=False)
    woo.calls.clear()
    run_jobs()

    assert (woo.calls, jobs.find(sync.SYNC_JOB, connection.pk)) == ([], None)


def test_a_sync_in_flight_does_not_undo_starting_again(woo):
    add_orders(woo, 7)
    connection = woo.connect()
    woo.calls.clear()

    def restart():
        sync_now(connection, actor=SYSTEM, from_start=True)
        db.connection.close()

    after_first_page(woo, restart)
    run_jobs()

    assert [call.query["offset"] for call in woo.calls if is_page(call)] == [
        "0",
        "0",
        "4",
        "0",
    ]  # Then the bin.


def test_shopify_waits_for_its_bucket_to_refill(shopify, waits):
    shopify.add_order("#1")
    shopify.connect()
    shopify.points = 500
    shopify.meddle = lambda _call, reply: setattr(shopify, "points", 2000) if "errors" in reply.body else None
    run_jobs()

    assert stored_numbers() == ["#1"]
    assert len(waits) == 1 and 1 < waits[0] < 6


def test_shopify_lines_are_paged(shopify):
    shopify.add_order("#1", *((f"Item {index}", 1, "1.00") for index in range(205)))
    shopify.connect()
    run_jobs()

    assert (Order.objects.get().lines.count(), Order.objects.get().total_cents) == (205, 20500)


def test_shopify_lines_from_two_versions_of_an_order_are_never_mixed(shopify):
    order = shopify.add_order("#1", *((f"Item {index}", 1, "1.00") for index in range(101)))
    shopify.connect()
    shopify.meddle = lambda _call, _reply: shopify.change(order)
    run_jobs()

    assert stored_numbers() == []
    assert "changed while" in stored_connection().last_error


def grants(shopify):
    return sum(call.path.endswith("access_token") for call in shopify.calls)


def test_a_shopify_token_is_kept_encrypted_and_renewed_when_revoked(shopify):
    shopify.connect()
    run_jobs()
    assert grants(shopify) == 1
    assert not any(token in stored_connection().encrypted_token for token in shopify.tokens)

    shopify.tokens.clear()
    run_jobs_later()
    assert (grants(shopify), stored_connection().state) == (2, "working")


def test_a_shopify_token_is_renewed_before_it_expires(shopify):
    shopify.token_seconds = 60
    shopify.connect()
    shopify.token_seconds = 86399
    run_jobs()

    assert grants(shopify) == 2


def test_an_old_shopify_token_needs_no_grant(shopify):
    shopify.add_order("#1")
    shopify.connect(secrets={"access_token": OLD_TOKEN})
    run_jobs()

    assert (stored_numbers(), grants(shopify)) == (["#1"], 0)


def test_an_address_that_shopify_hides_does_not_orphan_the_order(shopify):
    order = shopify.add_order("#1")
    shopify.connect()
    run_jobs()
    shopify.hides_emails = True
    shopify.change(order)
    run_jobs_later()

    assert Order.objects.get().customer.email == EMAIL
    assert "not approved" in stored_connection().last_error
