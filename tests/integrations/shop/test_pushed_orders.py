import hmac
import json
import time
from io import BytesIO
from unittest.mock import patch

import pytest
from django.test import Client

from assistant.integrations.shop.connections import add_connection
from assistant.models import Entry
from orders.actors import SYSTEM
from orders.models import Connection, Order
from tests.support.connections import stored_connection
from tests.support.docs import code_block

SECRET = "an-invented-secret-for-pushing-orders"
LAMP = {"sku": "LAM-1", "title": "Lampe", "quantity": 1, "unit_price": "80.00"}
GLASSES = {"title": "Verre à pied", "quantity": 6, "unit_price": "7.50"}
ORDER = {
    "order_number": "1042",
    "updated_at": "2026-03-07T10:00:00+01:00",
    "email": "Zoe@example.com",
    "ordered_at": "2026-03-04",
    "status": "shipped",
    "currency": "EUR",
    "discount": "10.00",
    "shipping": "4.90",
    "lines": [LAMP, GLASSES],
}


@pytest.fixture
def address(db):
    connection = add_connection(actor=SYSTEM, source="shop", secrets={"push_secret": SECRET})
    return f"/api/v1/connections/{connection.pk}/orders"


def push(address, *, body=None, secret=SECRET, age_seconds=0, **fields):
    body = body or json.dumps(ORDER | fields).encode()
    timestamp = str(int(time.time()) - age_seconds)
    signature = hmac.new(secret.encode(), timestamp.encode() + b"." + body, "sha256").hexdigest()
    headers = {"Comptoir-Timestamp": timestamp, "Comptoir-Signature": signature}
    return Client(enforce_csrf_checks=True).post(address, body, "application/json", headers=headers)


def test_pushing_an_order_again_changes_nothing(address):
    receipts = [push(address).json() for _repeat in range(2)]

    assert receipts == [{"result": "saved", "total": "119.90", "currency": "EUR"}] * 2
    order = Order.objects.get()
    assert (order.source, order.customer.email) == ("shop", "zoe@example.com")
    assert [line.paid_cents for line in order.lines.all()] == [7360, 4140]
    assert Entry.objects.filter(event__startswith="order.").count() == 1
    assert stored_connection().state == "working"


def test_a_late_push_overwrites_nothing(address):
    lines = [LAMP | {"paid": "70.00"}, GLASSES | {"paid": "45.00"}]
    push(address, updated_at="2026-03-07T09:00:01Z", refunded="5", tracking_numbers=["6A1"], lines=lines)

    assert push(address).json()["result"] == "outdated"
    order = Order.objects.get()
    assert (order.shop_refunds_cents, str(order.shipments.get())) == (500, "6A1")
    assert [line.paid_cents for line in order.lines.all()] == [7000, 4500]


def test_only_a_fresh_signature_with_the_right_secret_passes(address, client):
    refusals = {
        "does not match": push(address, secret="another"),
        "300 seconds": push(address, age_seconds=400),
        "from our clock": push(address, age_seconds=-400),
        "Send Comptoir-Timestamp": client.post(address, ORDER, "application/json"),
    }
    for cause, response in refusals.items():
        assert response.status_code == 401 and cause in response.json()["detail"]
    assert push(f"/api/v1/connections/{10**30}/orders").status_code == 404
    Connection.objects.update(is_active=False)
    assert push(address).status_code == 404
    assert not Order.objects.exists()


def test_a_bad_order_is_refused_with_its_cause(address):
    causes = [
        ({"order_number": " "}, "order_number is empty"),
        ({"email": "zoe"}, "email “zoe” is not an e-mail address"),
        ({"currency": "ZZZ"}, "is not a currency code"),
        ({"ordered_at": "2026-02-30"}, "ordered_at"),
        ({"updated_at": "2026-03-07T10:00:00"}, "updated_at"),
        ({"updated_at": "2999-01-01T00:00:00Z"}, "in the future"),
        ({"updated_at": "0001-01-01T00:00:00+14:00"}, "updated_at"),
        ({"status": "lost"}, "status"),
        ({"order_total": "1.005"}, "order_total"),
        ({"lines": [{"title": "Lampe", "quantity": 1}]}, "lines[0]: unit_price is empty"),
        ({"lines": [LAMP | {"quantity": True}]}, "quantity"),
        ({"discont": "5"}, "discont"),
        ({"shipping": 4.9}, "shipping"),
        ({"refunded": "0.001"}, "refunded"),
        ({"name": "a\x00b"}, "control character"),
        ({"id": "a\x00"}, "id"),
        ({"tracking_numbers": ["\x00"]}, "control character"),
        ({"lines": []}, "lines"),
        ({"lines": [LAMP, GLASSES | {"quantity": 0}]}, "quantity"),
        ({"lines": [LAMP, GLASSES | {"unit_price": "1.005"}]}, "lines[1]: unit_price"),
        ({"lines": [LAMP | {"paid": "1"}, GLASSES]}, "every line"),
        ({"lines": [LAMP | {"title": "\ud83d"}]}, "title"),
    ]
    for fields, cause in causes:
        response = push(address, **fields)
        assert (response.status_code, cause in response.json()["detail"]) == (422, True), fields
    assert push(address, body=b"{").status_code == 400
    assert push(address, body=b"[1]").status_code == 422
    assert push(address, name="x" * 300_000).status_code == 413
    assert not Order.objects.exists()
    assert stored_connection().state == "failing"


def test_the_openapi_document_describes_the_route(client):
    document = client.get("/api/v1/openapi.json").json()
    route = document["paths"]["/api/v1/connections/{connection_id}/orders"]["post"]

    assert {parameter["name"] for parameter in route["parameters"]} == {"connection_id", "Comptoir-Timestamp"}
    assert route["security"] == [{"PushSignature": []}]
    assert "updated_at" in document["components"]["schemas"]["PushedOrder"]["required"]


def test_the_documented_example_works(address, client, monkeypatch):
    def send(request):
        response = client.post(address, request.data, "application/json", headers=request.headers)
        return BytesIO(response.content)

    example = code_block("developers/api.md", "Pushing orders", "python")
    monkeypatch.setenv("PUSH_SECRET", SECRET)
    monkeypatch.setenv("PUSH_ADDRESS", f"http://testserver{address}")
    with patch("urllib.request.urlopen", send):
        exec(example, {})

    assert Order.objects.get().total_cents == 11990


def test_the_receipt_says_why_an_order_is_doubtful(address):
    assert push(address, order_total="100.00").json() == {
        **{"result": "saved", "total": "100.00", "currency": "EUR"},
        "doubtful": "The shop's total is 100.00 EUR, but the order's other figures come to 119.90 EUR.",
    }
    assert "more than the items cost" in push(address, order_number="2", discount="500").json()["doubtful"]
    assert "doubtful" not in push(address, order_total="119.90").json()


def test_a_pushed_order_has_the_spreadsheets_columns(address):
    lamp = {"title": "Lampe", "quantity": 2, "line_total": "70.00", "options": "Colour: Blue", "line_id": "7"}
    lines = [
        lamp | {"refunded_quantity": 1, "shipped_quantity": 2},
        {"title": "Lin", "quantity": 2.5, "line_total": "45.00"},
    ]
    amounts = {"order_total": "119.90", "gift_card": "30", "unpaid": "5", "refunded": "35", "tax": "19.98"}
    receipt = push(address, lines=lines, first_name="Zoé", last_name="Martin", **amounts).json()

    assert receipt == {"result": "saved", "total": "119.90", "currency": "EUR"}
    order = Order.objects.get()
    assert (order.gift_card_cents, order.unpaid_cents, order.refund_parts) == (3000, 500, [[1, 3500]])
    assert order.customer.name == "Zoé Martin"
    assert list(order.lines.values_list("shop_id", "options", "paid_cents", "shipped_quantity")) == [
        ("7", "Colour: Blue", 7000, 2),
        ("", "× 2.5", 4500, None),
    ]


def test_paid_is_what_a_line_cost_whatever_its_price(address):
    lines = [LAMP | {"paid": "80.00"}, GLASSES | {"paid": "50.00"}]
    assert push(address, lines=lines).json() == {"result": "saved", "total": "134.90", "currency": "EUR"}
    assert list(Order.objects.get().lines.values_list("unit_price_cents", flat=True)) == [8000, 750]


def test_an_absent_field_changes_nothing(address):
    push(address, status="delivered", delivered_at="2026-03-06", tracking_numbers=["6A1"], unpaid="5")
    least = {name: value for name, value in ORDER.items() if name not in ("discount", "shipping")}

    assert push(address, body=json.dumps(least).encode()).json()["total"] == "119.90"
    assert Entry.objects.filter(event__startswith="order.").count() == 1
    push(address, delivered_at=None, tracking_numbers=[], discount="0")
    order = Order.objects.get()
    assert (order.is_in_transit, order.shipments.count(), order.total_cents) == (True, 0, 12990)


def test_a_pushed_order_gives_its_address_and_parcels_and_a_bad_link_only_a_warning(address):
    place = {"address_1": "3 rue Haute", "postcode": "1000", "city": "Bourg", "country": "France"}
    sent = {"tracking_numbers": ["1234567"], "carrier": "GLS", "shipped_at": "2026-03-05"}
    (warning,) = push(address, **place, **sent, tracking_url="ftp://gls.example").json()["warnings"]
    push(address, updated_at="2026-03-08T10:00:00Z")

    order = Order.objects.get()
    assert "tracking_url" in warning
    assert str(order.delivery_address) == "3 rue Haute, 01000 Bourg, FR"
    assert order.shipments.get().link == "https://gls-group.eu/FR/fr/suivi-colis?match=1234567"
