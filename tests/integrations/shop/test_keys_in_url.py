"""WooCommerce's keys go in an address only by choice, or for an earlier connection that needs it."""

from contextlib import suppress
from importlib import import_module
from types import SimpleNamespace

import pytest
from django import db
from django.apps import apps

from assistant.integrations.shop.connections import check_connection
from orders.actors import SYSTEM
from orders.connectors.errors import ShopError
from tests.support.connections import stored_connection
from tests.support.jobs import run_jobs
from tests.support.mock_shop import Reply

PAGE = "/admin/orders/connection/"


def in_addresses(woo):
    sent = {value for call in woo.calls for value in call.query.values()}
    return {name for name, secret in woo.secrets.items() if secret in sent}


def save(admin, woo, **fields):
    assert admin.post(f"{PAGE}{stored_connection().pk}/change/", woo.form() | fields).status_code == 302


def press_test(admin):
    return admin.post(PAGE, {"connection": stored_connection().pk, "action": "test"}, follow=True).text


def choice_after_a_call():
    with suppress(ShopError):
        check_connection(stored_connection(), actor=SYSTEM)
    return stored_connection().sends_keys_in_url


@pytest.fixture
def upgraded(woo):
    woo.connect()
    migration = import_module("orders.migrations.0006_keys_in_url")
    migration.leave_undecided(apps, SimpleNamespace(connection=db.connection))
    return woo


def test_a_new_connection_is_told_of_the_choice_and_makes_it(woo, admin, caplog):
    caplog.set_level("DEBUG")
    woo.drops_authorization = True
    woo.meddle = lambda call, reply: reply.headers.update(Link=str(call.query))  # As its paging does.
    woo.add_order("1")
    admin.post(f"{PAGE}add/?platform=woocommerce", woo.form())
    run_jobs()
    assert "may drop the Authorization header" in press_test(admin)
    assert in_addresses(woo) == set()

    save(admin, woo, sends_keys_in_url="on")
    assert "its orders can be read" in press_test(admin)
    assert in_addresses(woo) == {"consumer_key", "consumer_secret"}
    assert not any(secret in caplog.text for secret in woo.secrets.values())


def test_an_earlier_connection_that_needs_it_keeps_it_even_if_saved_first(upgraded, admin):
    upgraded.drops_authorization = True
    save(admin, upgraded)
    assert choice_after_a_call() is True and stored_connection().state == "working"
    save(admin, upgraded)
    assert choice_after_a_call() is False


def test_an_earlier_connection_that_works_without_it_loses_it_for_good(upgraded):
    assert choice_after_a_call() is False
    upgraded.drops_authorization = True
    assert (choice_after_a_call(), in_addresses(upgraded)) == (False, set())


@pytest.mark.parametrize(
    ("trouble", "choice"),
    [
        (lambda woo: setattr(woo, "sees_https", False), False),
        (lambda woo: woo.will(Reply(401, {"code": "woocommerce_rest_authentication_error"})), False),
        (lambda woo: woo.will(Reply(401, b"Back soon")), False),
        (lambda woo: woo.will(Reply(401, b"Back soon"), Reply(401, b"Back soon")), None),
        (lambda woo: woo.will(Reply(503)), None),
    ],
    ids=["no https", "wrong secret", "passing 401", "password wall", "outage"],
)
def test_other_trouble_never_puts_an_earlier_connections_secret_in_an_address(upgraded, trouble, choice):
    trouble(upgraded)
    assert choice_after_a_call() is choice
    assert "consumer_secret" not in in_addresses(upgraded)
