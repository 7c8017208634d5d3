from django.test import Client

from assistant.models import Job
from orders.models import Connection, Order
from tests.support.jobs import run_jobs


def post(connection, body, headers):
    client = Client(enforce_csrf_checks=True)
    return client.post(f"/webhooks/{connection.pk}", body, "application/json", headers=headers)


def connected(shop, **values):
    connection = shop.connect(**values)
    run_jobs()
    shop.calls.clear()
    return connection


def queued_orders():
    return Job.objects.filter(kind="sync.order").count()


def test_a_webhook_is_answered_at_once_and_its_order_read_later(shop):
    connection = connected(shop)
    webhook = shop.webhook(shop.add_order("1001"))

    assert [post(connection, *webhook).status_code for _repeat in range(2)] == [200, 200]
    assert (shop.calls, queued_orders()) == ([], 1)
    run_jobs()
    assert Order.objects.get().number == "1001"


def test_a_late_webhook_cannot_bring_back_an_old_version(shop):
    connection = connected(shop)
    order = shop.add_order("1001")
    late = shop.webhook(order)
    shop.refund(order, "5.00")
    for webhook in (shop.webhook(order), late):
        post(connection, *webhook)
        run_jobs()

    assert Order.objects.get().shop_refunds_cents == 500


def test_a_wrong_or_missing_signature_is_refused(shop):
    connection = connected(shop)
    body, headers = shop.webhook(shop.add_order("1001"))

    for refused in [(body + b" ", headers), (body, {}), (body, dict.fromkeys(headers, "é"))]:
        assert post(connection, *refused).status_code == 401
    assert queued_orders() == 0


def test_without_a_secret_no_signature_passes(woo):
    woo.secrets = woo.secrets | {"webhook_secret": ""}
    assert post(connected(woo), *woo.webhook(woo.add_order("1"))).status_code == 401


def test_what_is_about_no_order_gets_its_200(woo):
    connection = connected(woo)
    webhooks = [
        (b"webhook_id=12", {}),
        woo.webhook({"id": 701}, topic="product.updated"),
        woo.webhook({"id": "../coupons"}),
        woo.webhook([]),
    ]

    assert {post(connection, *webhook).status_code for webhook in webhooks} == {200}
    assert queued_orders() == 0


def test_a_shopify_refund_names_its_order(shopify):
    post(connected(shopify), *shopify.webhook(shopify.add_order("#1"), topic="refunds/create"))
    run_jobs()

    assert Order.objects.get().number == "#1"


def test_a_connection_that_is_off_reads_nothing_and_a_deleted_one_is_not_found(woo):
    connection, webhook = connected(woo), woo.webhook(woo.add_order("1"))
    Connection.objects.update(is_active=False)
    assert (post(connection, *webhook).status_code, queued_orders()) == (200, 0)

    Connection.objects.all().delete()
    assert post(connection, *webhook).status_code == 404
