from datetime import timedelta

from django.db import connection as database
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from assistant.integrations.shop.connections import add_connection
from orders.actions.connections import BAD_SIGNATURES_COUNTED
from orders.actors import SYSTEM
from orders.connectors.signatures import signed_headers
from orders.models import Connection
from tests.integrations.shop.test_connection_pages import PAGE
from tests.integrations.shop.test_incoming_webhooks import connected, post
from tests.support.connections import stored_connection


def test_wrong_signatures_show_until_a_good_one_and_are_no_failure(shop, admin):
    connection = connected(shop)
    body, headers = shop.webhook(shop.add_order("1001"))
    for _attempt in range(3):
        post(connection, body + b" ", headers)
    assert "3 calls to this address had a wrong signature" in admin.get(PAGE).text
    assert (stored_connection().state, stored_connection().last_error) == ("working", "")

    post(connection, body, headers)
    assert "wrong signature" not in admin.get(PAGE).text


def test_an_unsigned_ping_neither_counts_nor_clears(woo):
    connection = connected(woo)
    for body in (b"{}", b"webhook_id=12"):
        post(connection, body, {})

    assert stored_connection().bad_signatures == 1


def test_a_flood_writes_once_a_minute_at_most(woo, admin):
    connection = connected(woo)
    Connection.objects.update(bad_signatures=BAD_SIGNATURES_COUNTED - 1)
    with CaptureQueriesContext(database) as queries:
        assert {post(connection, b"{}", {}).status_code for _attempt in range(5)} == {401}
    assert sum(query["sql"].startswith("UPDATE") for query in queries) == 1

    earlier = timezone.now() - timedelta(minutes=2)
    Connection.objects.update(last_bad_signature_at=earlier)
    post(connection, b"{}", {})
    assert stored_connection().last_bad_signature_at > earlier
    assert "100 or more calls" in admin.get(PAGE).text


def test_pushed_orders_show_wrong_signatures_too(admin):
    connection = add_connection(actor=SYSTEM, source="shop", secrets={"push_secret": "a" * 32})
    address = reverse("api-1:push_order", kwargs={"connection_id": connection.pk})
    Client().post(address, b"{}", "application/json", headers=signed_headers("b" * 32, b"{}"))
    assert "1 call to this address had a wrong signature" in admin.get(PAGE).text
    assert stored_connection().state == "waiting"

    Client().post(address, b"{}", "application/json", headers=signed_headers("a" * 32, b"{}"))
    assert stored_connection().bad_signatures == 0
