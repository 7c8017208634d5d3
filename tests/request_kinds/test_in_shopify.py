"""From the customer's confirmation to the change in a Shopify store, and back into our records."""

from contextlib import closing

import pytest

from assistant.models import Request
from orders.balances import balance_of
from orders.models import Order, Write
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_shopify import MockShopify
from tests.support.mock_shopify_writes import WRITE_SCOPES
from tests.support.shopify_orders import line

NANTES = {"address_1": "5 quai Bas", "postcode": "44000", "city": "Nantes", "country": "FR"}
SMALLER = [{"line": 1, "quantity": 1, "sku": "S"}]


@pytest.fixture
def shopify(transactional_db, monkeypatch):
    """Order 1 has two jumpers at 36.00, and delivery at 6.00. Size S costs 30.00."""
    monkeypatch.setattr("orders.connectors.transport.sleep", lambda _seconds: None)
    with closing(MockShopify()) as shop:
        shop.scopes |= WRITE_SCOPES
        sizes = [("S", {"Size": "S"}, "30.00", 5), ("M", {"Size": "M"}, "36.00", 3)]
        shop.sizes = shop.add_product("Jumper", *sizes)["variants"]
        jumpers = line("Jumper - M", 2, "36.00", "M", variant=shop.sizes[1])
        shop.order = shop.add_unshipped_order("1", jumpers, shipping="6.00")
        shop.connect(writes=Write.values)
        run_jobs()
        yield shop


@pytest.fixture
def grant(ask, chat):
    def grant(tool, **arguments):
        card = ask(tool, "1", **arguments)
        chat.send("POST", f"/requests/{card['id']}/confirm", {})
        run_jobs()
        return Request.objects.get(pk=card["id"])

    return grant


def test_a_new_address_a_swap_and_a_cancellation_leave_no_cent_or_unit_behind(shopify, grant):
    shopify.lose("SetAddress", is_run=True)
    requests = [grant("change_address", address=NANTES)]
    shopify.lose("Refund", is_run=True)
    requests += [grant("exchange_items", items=SMALLER), grant("cancel_order")]
    order = Order.objects.get()

    assert [each.state for each in requests] == ["completed"] * 3
    assert [amount for _gateway, amount in shopify.paid_back(shopify.order)] == ["6.00", "72.00"]
    assert [each["inventoryQuantity"] for each in shopify.sizes] == [5, 5]
    assert (order.status, order.delivery_address.city, order.flaws) == ("cancelled", "Nantes", None)
    assert balance_of(order).remaining_cents == 0


def test_a_later_refund_is_not_taken_for_a_swaps_difference(shopify, grant):
    grant("exchange_items", items=SMALLER)
    assert balance_of(Order.objects.get()).remaining_cents == 72_00

    shopify.refund(shopify.order, "6.00")
    run_jobs_later()
    balance = balance_of(Order.objects.get())
    assert (balance.remaining_cents, balance.unexplained_cents) == (66_00, 6_00)
