"""A connection's Test tells the truth."""

from datetime import timedelta

import pytest
from django.utils import timezone

from assistant.integrations.shop.credit import request_credit
from orders.connectors.errors import ShopError
from orders.connectors.transport import Answer
from orders.connectors.woocommerce.connector import WooCommerce
from orders.encryption import encrypt
from orders.models import Connection, Order
from tests.integrations.shop.test_connection_pages import act, edit
from tests.support.connections import settling, stored_connection, voucher_for
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_shop import HANG_UP, Reply
from tests.support.mock_woocommerce import MockWooCommerce

ALL_WELL = "its orders can be read"


def test_a_shop_that_works_is_left_as_it_was(woo, admin):
    woo.add_order("1")
    woo.add_order("at the till", email="", date_created_gmt="2099-01-01T00:00:00")
    woo.connect()

    assert ALL_WELL in act(admin, "test").text
    assert (stored_connection().credit_currency, woo.coupons) == ("EUR", {})


@pytest.mark.parametrize(("orders", "cause"), [("", "no order yet"), ("12", "no e-mail address")])
def test_it_says_when_no_address_was_read(woo, admin, orders, cause):
    for number in orders:
        woo.add_order(number)
    woo.hides_emails = True
    woo.connect()
    page = act(admin, "test").text

    assert cause in page and ALL_WELL not in page
    assert stored_connection().credit_currency == "EUR"


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("is_read_only", True, "read-only"),
        ("has_coupons", False, "Coupons are turned off"),
        ("sees_https", False, "must be HTTPS"),
        ("meddle", lambda call, _reply: Reply(403) if call.method == "POST" else None, "(HTTP 403)"),
    ],
)
def test_it_says_why_no_credit_can_be_created_and_syncs_keep_to_that(woo, admin, setting, value, cause):
    woo.add_order("1")
    woo.connect()
    working = getattr(woo, setting)
    setattr(woo, setting, value)
    page = act(admin, "test").text
    assert cause in page and ALL_WELL not in page and "No store credit code can be created" in page

    for now, currency in [(value, ""), (working, "EUR"), (value, "")]:
        setattr(woo, setting, now)
        Connection.objects.update(synced_at=timezone.now() - timedelta(hours=1))
        run_jobs_later()
        assert stored_connection().credit_currency == currency


def test_a_sync_asks_only_for_orders_and_products_until_the_hour_or_the_keys_change(woo, admin):
    woo.is_read_only = True
    woo.connect()
    run_jobs()
    woo.is_read_only = False
    woo.calls.clear()
    Connection.objects.update(synced_at=timezone.now() + timedelta(minutes=5))  # The hour may be ending.
    run_jobs_later()
    assert sorted(call.path.rpartition("/")[2] for call in woo.calls) == ["orders", "orders", "products"]

    edit(admin, woo, webhook_secret="anotherInventedSecret")
    run_jobs()
    assert stored_connection().credit_currency == "EUR"


@pytest.mark.parametrize("route", ["woocommerce_enable_coupons", "coupons/batch"])
@pytest.mark.parametrize("reply", [Reply(500), Reply(403), Reply(404), Reply(200, b"<html>"), HANG_UP])
def test_a_question_that_gets_no_clear_answer_blocks_neither_sync_nor_credit(woo, route, reply):
    woo.add_order("1")
    woo.meddle = lambda call, _reply: reply if call.path.endswith(route) else None
    woo.connect()
    run_jobs()
    request_credit(voucher := settling(voucher_for(Order.objects.get())))
    run_jobs()

    voucher.refresh_from_db()
    assert list(woo.coupons) == [voucher.credit_code.lower()]


def test_a_read_only_key_is_not_sent_again_in_the_address(woo):
    woo.is_read_only = True
    woo.connect()

    assert not any("consumer_secret" in call.query for call in woo.calls)


def test_a_shop_that_breaks_on_coupons_still_gives_its_orders(woo):
    woo.add_order("1")
    woo.connect()
    woo.meddle = lambda call, _reply: Reply(500) if "coupons" in call.path else None
    run_jobs()

    assert (Order.objects.count(), stored_connection().credit_currency) == (1, "EUR")


def test_keys_that_are_ignored_over_https_point_to_the_key_or_a_proxy():
    class Refusing:
        def patiently(self, ask):
            return ask()

        def send(self, *_request, **_options):
            return Answer(401, {}, b'{"code": "woocommerce_rest_cannot_view"}')

    secrets = encrypt(MockWooCommerce.secrets)
    connection = Connection(shop_url="https://shop.example", encrypted_secrets=secrets)
    with pytest.raises(ShopError, match=r"Check the consumer key.*behind a proxy"):
        WooCommerce(connection, Refusing()).describe()
