"""What a release stored opens whole, and its work goes on. `story.py` tells what each shop holds."""

import uuid
from contextlib import closing

import httpx
import lxml.html
import pytest

from assistant.demo.shop import PASSWORD
from tests.support.customers import RemoteChat, token
from tests.support.scripted import call, say
from tests.support.waiting import eventually

RENAMED = {"voucherevent": "shopevent"}
PAGES_OF_ROWS = {
    "assistant_article": ["change"],
    "assistant_conversation": ["change", "trace"],
    "assistant_request": ["change"],
    "assistant_upload": ["change"],
    "assistant_withdrawal": ["change"],
    "auth_user": ["change"],
    "orders_connection": ["change"],
    "orders_customer": ["change"],
    "orders_order": ["change"],
    "orders_voucher": ["change", "receipt"],
}


class Browser(httpx.Client):
    def __init__(self, shop):
        super().__init__(base_url=shop.url, follow_redirects=True, timeout=60)

    def open(self, path):
        response = self.get(path)
        assert response.status_code == 200 and response.url.path != "/admin/login/", path
        return response

    def press(self, path, button, **typed):
        """Sends the form that has this button, filled as the page fills it."""
        page = lxml.html.fromstring(self.get(path).text)
        [pressed] = page.xpath("//button[@value=$button] | //input[@value=$button]", button=button)
        [form] = pressed.iterancestors("form")
        fields = dict(form.form_values()) | typed | {pressed.get("name", ""): button}
        return self.post(path, data=fields).raise_for_status()


@pytest.fixture(scope="module")
def staff(upgraded):
    with closing(Browser(upgraded)) as browser:
        browser.press("/admin/login/?next=/admin/", "Log in", username="admin", password=PASSWORD)
        yield browser


def saved(shop, table, **values):
    return [row for row in shop.before[table] if values.items() <= row.items()]


def saved_for(shop, number, table):
    [order] = saved(shop, "orders_order", number=number)
    [row] = saved(shop, table, order_id=order["id"])
    return row


def key(value):
    """As in an address: SQLite stores a UUID without its hyphens."""
    return str(uuid.UUID(value) if isinstance(value, str) else value)


def page_of(table, row, page="change"):
    return f"/admin/{table.replace('_', '/')}/{key(row['id'])}/{page}/"


def chat_about(shop, number):
    """The conversation in which the return of this order was asked for."""
    request = saved_for(shop, number, "assistant_request")
    [customer] = saved(shop, "orders_customer", id=request["customer_id"])
    chat = RemoteChat(shop.url, customer["email"])
    chat.id = key(request["conversation_id"])
    return chat


def card_of(shop, number):
    [card] = [each for each in chat_about(shop, number).read()["requests"] if each["order_number"] == number]
    return card


def test_the_saved_shop_has_requests_and_vouchers_in_every_state(upgraded):
    assert {row["state"] for row in upgraded.before["assistant_request"]} >= {
        *("proposed", "awaiting_approval", "under_way", "completed"),
        *("failed", "refused", "cancelled", "expired"),
    }
    assert {row["state"] for row in upgraded.before["orders_voucher"]} >= {
        *("issued", "received", "settling", "settled", "cancelled", "expired")
    }


def test_every_stored_value_is_still_there(upgraded):
    """Migrations may add tables, columns and rows, and rename the models that are listed."""
    for table, rows in upgraded.before.items():
        app, _, model = table.partition("_")
        after = upgraded.after.get(f"{app}_{RENAMED.get(model, model)}", [])
        for row in rows:
            if table == "django_content_type":
                row = row | {"model": RENAMED.get(row["model"], row["model"])}
            alike = [each for each in after if each.get("id") == row.get("id")]
            assert row in [{name: each[name] for name in row.keys() & each} for each in alike], table


def test_the_audit_log_verifies(upgraded):
    assert upgraded.verification.returncode == 0, upgraded.verification


def test_staff_open_every_list_and_the_pages_of_every_row(upgraded, staff):
    menu = set(lxml.html.fromstring(staff.open("/admin/").text).xpath("//*[@id='content']//a/@href"))
    assert {"/admin/orders/order/", "/admin/assistant/entry/"} < menu
    for path in menu:
        if path.startswith("/admin/"):
            staff.open(path)
    for table, pages in PAGES_OF_ROWS.items():
        assert upgraded.before[table]
        for row in upgraded.before[table]:
            for page in pages:
                staff.open(page_of(table, row, page))


def test_customers_open_their_chats_vouchers_and_notes(upgraded):
    for customer in upgraded.before["orders_customer"]:
        with closing(Browser(upgraded)) as browser:
            browser.open(f"/chat/?token={token(customer['email'])}")
            for conversation in saved(upgraded, "assistant_conversation", customer_id=customer["id"]):
                browser.open(f"/chat/{key(conversation['id'])}/")
            for voucher in saved(upgraded, "orders_voucher", customer_id=customer["id"]):
                assert voucher["code"] in browser.open(f"/vouchers/{voucher['code']}/").text
                browser.open(f"/vouchers/{voucher['code']}/receipt/")
            if customer["email"] == "ana@example.com":
                assert "blue wrapping" in browser.open("/chat/notes/").text
                [photo] = upgraded.before["assistant_attachment"]
                assert browser.open(f"/chat/files/{key(photo['id'])}/").content == photo["data"]


def test_help_is_still_found(upgraded):
    upgraded.model.will(call("search_help", query="Belgium"), say("Yes."))
    RemoteChat(upgraded.url, "ben@example.com").say("Do you deliver to Belgium?")
    assert "four working days" in str(upgraded.model.results[-1])


def test_a_waiting_request_is_approved(upgraded, staff):
    staff.press(page_of("assistant_request", saved_for(upgraded, "1002", "assistant_request")), "approve")
    card = card_of(upgraded, "1002")
    assert (card["state"], card["amount"]) == ("completed", "250.00")
    assert "€250.00" in staff.open(f"/admin/orders/voucher/?q={card['voucher_code']}").text


def test_a_proposal_is_confirmed(upgraded):
    card = chat_about(upgraded, "1011").confirm(card_of(upgraded, "1011")).json()
    assert (card["state"], card["amount"]) == ("completed", "55.00")


@pytest.mark.parametrize(
    ("number", "steps", "amount"),
    [
        pytest.param("1010", ["receive", "settle"], "150.00", id="reduced, and awaiting its parcel"),
        pytest.param("1004", ["settle"], "24.00", id="received in part"),
        pytest.param("1007", ["made_by_hand"], "30.00", id="a credit being settled"),
    ],
)
def test_an_open_voucher_is_settled(upgraded, staff, number, steps, amount):
    voucher = saved_for(upgraded, number, "orders_voucher")
    for step in steps:
        staff.press(page_of("orders_voucher", voucher), step)
    shown = card_of(upgraded, number)["voucher"]
    assert shown["stage"] == "settled" and f"€{amount}" in shown["text"]
    assert shown["credit_code"] == (voucher["credit_code"] or None)


@pytest.mark.parametrize(
    ("email", "number", "quantities", "reason", "state", "amount"),
    [
        # Three bowls less their share of the discount, and delivery, since the vase is going back already.
        ("ana@example.com", "1001", {2: 3}, "changed_mind", "completed", "32.00"),
        ("anna@bücherwurm.example", "1013", {1: 1}, "damaged", "completed", "20.00"),
        ("hal@example.com", "2001", {2: 1}, "damaged", "completed", "12.00"),
        ("jo@example.com", "3001", {2: 2}, "damaged", "completed", "24.00"),
        (
            "fay@example.com",
            "1008",
            {1: 1},
            "damaged",
            "awaiting_approval",
            "80.00",
        ),  # Staff cancelled it once.
    ],
)
def test_a_new_return_has_the_right_amount(upgraded, email, number, quantities, reason, state, amount):
    card = RemoteChat(upgraded.url, email).claim(upgraded.model, number, quantities, reason)
    assert (card["state"], card["amount"]) == (state, amount)


@pytest.mark.parametrize(("email", "number"), [("eve@example.com", "1005"), ("jo@example.com", "3001")])
def test_what_was_paid_back_is_not_offered_again(upgraded, email, number):
    assert RemoteChat(upgraded.url, email).propose(upgraded.model, number) is None
    assert upgraded.model.results[-1]["error"] == "already_returned"


def test_a_previewed_upload_is_imported(upgraded, staff):
    staff.press(page_of("assistant_upload", upgraded.before["assistant_upload"][0]), "import")
    imported = "SELECT total_cents FROM orders_order WHERE number = '1100'"
    assert eventually(lambda: upgraded.query(imported)) == [{"total_cents": 35_00}]


def test_the_connection_goes_on_with_its_stored_keys(upgraded):
    body, headers = upgraded.woocommerce.webhook(upgraded.woocommerce.add_order("3003"))
    address = f"{upgraded.url}/webhooks/{upgraded.before['orders_connection'][0]['id']}"
    httpx.post(address, content=body, headers=headers).raise_for_status()
    imported = "SELECT total_cents FROM orders_order WHERE number = '3003'"
    assert eventually(lambda: upgraded.query(imported)) == [{"total_cents": 60_00}]


def test_another_audit_key_is_refused_before_anything_is_migrated(upgraded):
    assert "COMPTOIR_AUDIT_KEY is not the one" in upgraded.with_another_key.stderr
