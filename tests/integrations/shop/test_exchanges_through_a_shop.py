"""An exchange from the card to the shop, and what the order is worth once the shop's own data shows it."""

import pytest

from assistant.models import Request
from orders.balances import balance_of
from orders.models import Order, Write
from tests.support.exchanges import items
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_shopify_writes import WRITE_SCOPES
from tests.support.shopify_orders import line

SIZES = [(size, {"Size": size}, price, 5) for size, price in (("S", "48.00"), ("M", "60.00"), ("L", "60.00"))]


@pytest.fixture
def sale(shop):
    """Two shirts in M at 60.00, not shipped."""
    product = shop.add_product("Shirt", *SIZES)
    if shop.platform == "shopify":
        shop.scopes |= WRITE_SCOPES
        shop.add_unshipped_order("1", line("Shirt - M", 2, "60.00", variant=product["variants"][1], sku="M"))
    else:
        medium = next(each for each in shop.products.values() if each["sku"] == "M")
        shop.add_unshipped_order("1", (medium, 2, "50.00"), delivery="0.00")
    shop.connect(writes=Write.values)
    run_jobs()
    return shop


def propose(chat, *wanted):
    body = {"order_number": "1", "items": items(*wanted)}
    return chat.send("POST", f"/conversations/{chat.id}/exchanges", body).json()


def done(chat, card):
    assert chat.confirm(card).json()["state"] == "under_way"
    run_jobs()
    run_jobs_later()
    request = Request.objects.get(pk=card["id"])
    assert (request.state, request.task_cause) == ("completed", "")
    order = Order.objects.get()
    balance = balance_of(order)
    assert (order.flaws, balance.shop_refunds_cents) == (None, 0)
    return [(each.sku, each.quantity, each.paid_cents) for each in order.lines.all()], balance.remaining_cents


def test_swaps_in_a_row_are_made_in_the_shop_and_leave_what_was_paid_less_the_difference(sale, chat):
    assert done(chat, propose(chat, "L")) == ([("M", 1, 6000), ("L", 1, 6000)], 12000)
    assert done(chat, propose(chat, (2, 1, "S"))) == ([("M", 1, 6000), ("S", 1, 4800)], 10800)
    assert done(chat, propose(chat, "S")) == ([("S", 1, 4800), ("S", 1, 4800)], 9600)


def test_the_shop_is_asked_for_its_stock_at_confirmation(sale, chat):
    card = propose(chat, "L")
    sale.set_stock("L", 0)
    assert chat.confirm(card).status_code == 409
