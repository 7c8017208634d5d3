"""From the customer's confirmation to the change in a WooCommerce shop, and back into our records."""

from contextlib import closing

import pytest

from assistant.models import Request
from orders.balances import balance_of
from orders.models import Order, Write
from orders.rules.pricing import price_return
from orders.rules.proof import unproved
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_woocommerce import MockWooCommerce

LYON = {"address_1": "5 quai Bas", "postcode": "69001", "city": "Lyon", "country": "FR"}
SMALLER = [{"line": 1, "quantity": 1, "sku": "JUMPER-S"}]


@pytest.fixture
def woo(transactional_db):
    """Order 1 has two jumpers at 36.00, and delivery at 6.00. Size S costs 30.00."""
    with closing(MockWooCommerce()) as shop:
        shop.sizes = shop.add_variations("Jumper", {"S": 5, "M": 5}, price="36.00")
        shop.sizes["S"]["price"] = "30.00"
        shop.order = shop.add_unshipped_order("1", (shop.sizes["M"], 2, "30.00"))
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


def test_a_new_address_a_swap_and_a_cancellation_leave_no_cent_or_unit_behind(woo, grant):
    woo.lose("PUT", is_run=True)
    requests = [grant("change_address", address=LYON), grant("exchange_items", items=SMALLER)]
    woo.lose("POST", is_run=True)
    requests.append(grant("cancel_order"))
    order = Order.objects.get()

    assert [each.state for each in requests] == ["completed"] * 3
    assert [amount for _order, amount in woo.gateway_calls] == ["6.00", "72.00"]
    assert [each["stock_quantity"] for each in woo.sizes.values()] == [5, 5]
    assert (order.status, order.delivery_address.city, order.flaws) == ("cancelled", "Lyon", None)
    assert balance_of(order).remaining_cents == 0


def test_a_swapped_item_is_returned_for_what_it_cost_in_the_end(woo, grant):
    grant("exchange_items", items=SMALLER)
    woo.change(woo.order, status="completed")
    run_jobs_later()
    order = Order.objects.get()
    balance, line = balance_of(order), order.lines.get(sku="JUMPER-S")
    price = price_return(balance, {line.number: 1})

    assert (price.total_cents, unproved(balance, price)) == (3000, [])
    assert line.shop_id == str(woo.order["line_items"][-1]["id"])


def test_a_refund_that_the_shop_does_not_show_goes_to_staff_and_is_not_sent_again(woo, grant):
    woo.lose("POST", is_run=False)
    request = grant("cancel_order")
    for _look in range(6):
        run_jobs_later()
    request.refresh_from_db()

    assert (request.state, request.is_task) == ("under_way", True)
    assert sum(call.method == "POST" and call.path.endswith("/refunds") for call in woo.calls) == 1
