"""The chat and the gate, with a shop behind them."""

from django.utils import timezone

from orders.actions.orders import LineRecord, OrderRecord, save_order
from orders.actions.settlements import waive_parcel
from orders.actors import SYSTEM
from orders.models import Order, Voucher
from tests.support.jobs import run_jobs
from tests.support.mock_shop import Reply
from tests.support.scripted import calls, say
from tests.support.shop import EMAIL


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
    shopify.refund(order, "20.00", (order["lines"][0], 1, "20.00", "0"))
    shopify.connect()
    run_jobs()

    assert chat.claim(model, "1001", {1: 2})["state"] == "awaiting_approval"
    assert chat.claim(model, "1001", {2: 1})["state"] == "completed"


def test_no_credit_is_created_on_an_order_that_cannot_be_checked_unless_staff_have(
    woo, chat, model, agent, signed_in
):
    woo.add_order("1001")
    woo.connect()
    run_jobs()
    chat.confirm(chat.propose(model, "1001", {1: 1}), "store_credit")
    waive_parcel(Voucher.objects.get(), actor=SYSTEM)
    woo.meddle = lambda _call, _reply: Reply(503)
    client, page = signed_in(agent), f"/admin/orders/voucher/{Voucher.objects.get().pk}/change/"
    form = {"step": "settle", "seen_cents": 60_00}

    assert "no credit was created" in client.post(page, form, follow=True).text
    assert Voucher.objects.get().state == "issued"
    client.post(page, form | {"is_checked_by_hand": "on"})
    client.post(page, {"step": "cancel", "reason": "While it is being tried.", "seen_state": "settling"})
    assert Voucher.objects.get().state == "settling"


def test_a_sync_keeps_an_imported_orders_spelling_and_its_delivery_date(woo):
    day = timezone.localdate()
    record = OrderRecord("#001002", EMAIL, day, [LineRecord("Lamp", 1, 60_00)], delivered_on=day)
    save_order(record, source="shop", actor=SYSTEM)
    woo.add_order("1002")
    woo.connect()
    run_jobs()
    assert [(each.number, each.delivered_on, bool(each.shop_id)) for each in Order.objects.all()] == [
        ("#001002", day, True)
    ]
