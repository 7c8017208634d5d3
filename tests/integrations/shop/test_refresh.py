from datetime import timedelta

import pytest
from django import db
from django.utils import timezone, translation

from assistant.integrations.shop import refresh
from assistant.integrations.shop.refresh import fetch_order, refresh_order
from assistant.plumbing.limits import rates
from orders.actions.customers import ensure_customer
from orders.connectors import transport
from orders.models import Customer, Order
from tests.support.connections import make_trial, stored_connection, stored_numbers
from tests.support.jobs import run_jobs
from tests.support.mock_shop import DRIBBLE, HANG_UP, Reply
from tests.support.shop import EMAIL, add_order


def synced(shop):
    held = shop.add_order("1001")
    shop.connect()
    run_jobs()
    return held, Order.objects.get()


def test_an_order_without_a_connector_is_as_fresh_as_it_gets(woo):
    woo.connect(source="another")
    woo.calls.clear()

    assert refresh_order(add_order("1", 1000))
    assert woo.calls == []


@pytest.mark.parametrize("was_imported", [False, True])
def test_a_refresh_brings_in_the_shops_refund(shop, was_imported):
    held, order = synced(shop)
    if was_imported:
        Order.objects.update(shop_id="", shop_updated_at=None, number="#1001")
    shop.refund(held, "12.50")

    assert refresh_order(Order.objects.get(pk=order.pk))
    assert Order.objects.get().shop_refunds_cents == 1250


def test_a_refresh_fails_if_the_shop_no_longer_has_the_order(shop):
    _held, order = synced(shop)
    shop.orders.clear()

    with translation.override("fr"):
        assert not refresh_order(order)
    assert stored_connection().last_error == "The shop does not show order 1001."


def test_a_refresh_fails_if_the_order_cannot_be_saved(woo):
    held, order = synced(woo)
    woo.change(held, total="free")

    assert not refresh_order(order)
    assert "could not be saved" in stored_connection().last_error


def test_a_late_answer_overwrites_nothing(woo):
    held, order = synced(woo)
    Order.objects.update(shop_updated_at=timezone.now() + timedelta(hours=1))
    woo.change(held, status="cancelled")

    assert not refresh_order(order)
    assert Order.objects.get().status == "shipped"


def test_every_failure_of_the_shop_is_a_no_with_its_cause(shop, listener, monkeypatch):
    _held, order = synced(shop)
    monkeypatch.setattr(transport, "RESPONSE_MEGABYTES", 1)
    secret = next(value for name, value in shop.secrets.items() if name.endswith("secret"))
    echo = {"code": secret, "errors": [{"message": f"Bad {secret}\x00"}]}
    causes = [
        (HANG_UP, "could not be reached"),
        (Reply(503), "HTTP 503"),
        (Reply(403, echo), "Access was denied"),
        (Reply(200, echo), "Bad …" if shop.platform == "shopify" else "documented form"),
        (Reply(200, b"<html>"), "not JSON"),
        (Reply(200, b"[" * 100_000), "not JSON"),
        (Reply(200, [1]), "documented form"),
        (Reply(200, b" " * 1_000_001), "larger than 1 MB"),
        (Reply(429, headers={"Retry-After": "9"}), "limiting requests"),
        (Reply(307, headers={"Location": listener.url}), "redirects"),
    ]
    for reply, cause in causes:
        shop.will(reply)
        assert not refresh_order(order)
        assert cause in stored_connection().last_error
        assert secret not in stored_connection().last_error
    assert listener.calls == []


def test_a_shop_that_dribbles_is_hung_up_on(woo, monkeypatch):
    _held, order = synced(woo)
    monkeypatch.setattr(refresh, "WAIT_SECONDS", 0.1)
    woo.will(DRIBBLE)

    assert not refresh_order(order)
    assert "in time" in stored_connection().last_error


def test_no_database_connection_is_held_during_a_call(shop):
    _held, order = synced(shop)
    ours, held = db.connections["default"], []
    shop.meddle = lambda _call, _reply: held.append(ours.connection)

    assert refresh_order(order)
    assert held == [None]


def test_a_shop_is_never_called_inside_a_transaction(woo):
    _held, order = synced(woo)
    woo.calls.clear()
    with db.transaction.atomic():
        assert not refresh_order(order)
    assert woo.calls == []


def test_a_new_secret_key_is_named_as_the_cause(woo, settings):
    _held, order = synced(woo)
    settings.SECRET_KEY = "another-key-" * 5

    assert not refresh_order(order)
    assert "SECRET_KEY" in stored_connection().last_error


def test_a_lookup_fetches_only_the_customers_own_order(shop):
    shop.add_order("#1001", email=EMAIL.upper())
    shop.add_order("#10010")
    shop.add_order("#1002", email=f"di{EMAIL}")  # The shop's search finds it too.
    shop.connect()
    customer = ensure_customer(EMAIL)

    def asked_for(number):
        shop.calls.clear()
        return fetch_order(customer, number), [(call.path, call.query, call.body) for call in shop.calls]

    assert asked_for("1002") == asked_for("9999") == asked_for('" OR name:1002')
    assert not fetch_order(customer, "1002")
    assert not fetch_order(customer, "100")
    assert (stored_numbers(), Customer.objects.count(), stored_connection().last_error) == ([], 1, "")

    assert fetch_order(customer, "n° 1001")
    assert stored_numbers() == ["#1001"]


def test_a_lookup_pages_through_a_customers_orders(woo):
    for days in range(1, 8):
        woo.add_order(f"A{days}", date_created_gmt=f"2026-03-0{days}T10:00:00")
    woo.connect()

    assert fetch_order(ensure_customer(EMAIL), "A1")


def test_a_shop_that_is_down_does_not_hide_the_next(woo, shopify):
    woo.connect(source="first")
    shopify.add_order("#7")
    shopify.connect(source="second")
    woo.will(Reply(500))

    assert fetch_order(ensure_customer(EMAIL), "7")
    assert Order.objects.get().source == "second"


def test_lookups_are_limited_by_customer(woo, monkeypatch):
    monkeypatch.setattr(rates, "SHOP_LOOKUPS", 2)
    woo.add_order("1")
    woo.add_order("2", email="ben@example.com")
    woo.connect()

    assert [fetch_order(ensure_customer(EMAIL), "1") for _try in range(3)] == [True, True, False]
    assert fetch_order(ensure_customer("ben@example.com"), "2")


def test_a_trial_never_calls_the_shop(woo):
    _held, order = synced(woo)
    customer = make_trial(order.customer)
    woo.calls.clear()

    assert (fetch_order(customer, "1001"), refresh_order(order), woo.calls) == (False, True, [])
