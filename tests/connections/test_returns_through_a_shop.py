"""The chat and the gate, with a shop behind them."""

from tests.support.jobs import run_jobs
from tests.support.mock_shop import Reply
from tests.support.scripted import calls, say


def test_a_lookup_fetches_the_order_and_its_voucher_needs_no_person(shopify, chat, model):
    shopify.add_order("#1001")
    shopify.connect()
    model.will(calls(("lookup_order", {"order_number": "1001"})), say("Here it is."))
    chat.say("Where is order 1001?")

    request = chat.claim(model, "1001", {1: 1})
    assert (request["state"], request["amount"]) == ("completed", "60.00")


def test_a_refund_made_in_the_shop_since_the_proposal_is_not_paid_twice(woo, chat, model):
    order = woo.add_order("1001")
    woo.connect()
    run_jobs()
    proposed = chat.propose(model, "1001", {1: 1})
    woo.refund(order, "20.00")

    assert chat.confirm(proposed).status_code == 409
    assert [(each["state"], each["amount"]) for each in chat.read()["requests"]] == [
        ("expired", "60.00"),
        ("proposed", "40.00"),
    ]


def test_a_return_goes_to_staff_while_the_shop_is_down(woo, chat, model):
    woo.add_order("1001")
    woo.connect()
    run_jobs()
    woo.meddle = lambda _call, _reply: Reply(503)

    assert chat.claim(model, "1001", {1: 1})["state"] == "awaiting_approval"


def test_units_that_shopify_has_refunded_go_to_staff_though_the_order_could_pay_for_them(
    shopify, chat, model
):
    order = shopify.add_order("#1001", ("Lamp", 2, "20.00"), ("Rug", 1, "90.00"))
    shopify.connect()
    run_jobs()
    order["lines"][0]["refundableQuantity"] = 1
    shopify.refund(order, "20.00")

    assert chat.claim(model, "1001", {1: 2})["state"] == "awaiting_approval"
    assert chat.claim(model, "1001", {2: 1})["state"] == "completed"
