"""A connection's Test tells the truth."""

import pytest

from orders.connectors.errors import ShopError
from orders.connectors.transport import Answer
from orders.connectors.woocommerce import WooCommerce
from orders.encryption import encrypt
from orders.models import Connection, Order
from tests.connections.test_connection_pages import act
from tests.support.connections import stored_connection
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_shop import Reply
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
        run_jobs_later()
        assert stored_connection().credit_currency == currency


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
